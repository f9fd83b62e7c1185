"""Reads and checks a roster's TOML file."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from tilefish.engine.errors import InputError, quoted, suggestion
from tilefish.engine.files import StrPath
from tilefish.engine.files.reading import read_package_text, read_text
from tilefish.engine.files.toml import parse_toml
from tilefish.engine.games.gryphon.roster import (
    ABILITIES,
    MAX_LEVEL,
    MAX_PIECES,
    ROLES,
    STANDARD_LETTERS,
    Faction,
    Piece,
    Roster,
)
from tilefish.engine.games.gryphon.roster.betza import reach_of

FORMAT_VERSION = 1
MAX_FILE_BYTES = 1 << 18
MAX_NAME_LENGTH = 40
CONTROLS = r"[\x00-\x1f\x7f-\x9f\u2028\u2029]"
MAX_BETZA_LENGTH = 40
MAX_BUDGET = 100
MAX_VALUE = 1500  # 15 such pieces still fit the 16 bits of a score
MAX_MOVES = 512  # the length of the compiled code's move lists
KING_MOVES = 8  # steps, castling and escorts together: each needs a neighbouring square of its own or the board's edge


def load_roster(path: StrPath, is_shipped: bool = False) -> Roster:
    text = read_package_text(path) if is_shipped else read_text(path, MAX_FILE_BYTES)
    with _within(os.fspath(path)):
        return _read_roster(parse_toml(text))


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _read_roster(table: dict[str, Any]) -> Roster:
    version = table.get("version", FORMAT_VERSION)
    if type(version) is int and version > FORMAT_VERSION:
        raise InputError(f"this is a version {_shown(version)} roster, but Tilefish reads version {FORMAT_VERSION}")
    if type(version) is not int or version != FORMAT_VERSION:
        raise InputError(f"version must be the number {FORMAT_VERSION}, not {_shown(version)}")
    _check_keys(table, required=("budget", "faction"), optional=("version",))
    factions: list[Faction] = []
    for number, entry in enumerate(_tables(table["faction"], "faction"), 1):
        with _within(_label("faction", entry, number)):
            factions.append(_read_faction(entry, factions))
    roster = Roster(tuple(factions), _number(table["budget"], "budget", 0, MAX_BUDGET))
    _check_move_bound(roster)
    return roster


def _read_faction(table: dict[str, Any], earlier: list[Faction]) -> Faction:
    _check_keys(table, required=("name", "piece"))
    name = _name(table["name"])
    if any(faction.name.lower() == name.lower() for faction in earlier):
        raise InputError("another faction has this name")
    pieces: list[Piece] = []
    for number, entry in enumerate(_tables(table["piece"], "faction.piece"), 1):
        with _within(_label("piece", entry, number)):
            piece = _read_piece(entry)
            for other in (*pieces, *(other for faction in earlier for other in faction.pieces)):
                if other.letter == piece.letter:
                    raise InputError(f"the letter {piece.letter} already belongs to {other.name}")
                if other in pieces and other.role == piece.role:
                    raise InputError(f"{other.name} already stands in for this faction's {piece.stands_in_for}")
            pieces.append(piece)
    return Faction(name, tuple(pieces))


def _read_piece(table: dict[str, Any]) -> Piece:
    _check_keys(table, required=("name", "letter", "stands_in_for", "moves", "values"), optional=("ability",))
    moves, values = table["moves"], table["values"]
    if not (isinstance(moves, list) and 1 <= len(moves) <= MAX_LEVEL):
        raise InputError(f'moves must list the Betza of 1 to {MAX_LEVEL} levels, such as ["WD", "WDmF", "WDF"]')
    if not (isinstance(values, list) and len(values) == len(moves)):
        raise InputError(f"values must list one number for each of the {len(moves)} levels in moves")
    return Piece(
        _name(table["name"]),
        _letter(table["letter"]),
        _choice(table["stands_in_for"], "stands_in_for", ROLES),
        tuple(_betza(text, level) for level, text in enumerate(moves, 1)),
        tuple(_number(value, "each of values", 1, MAX_VALUE) for value in values),
        _choice(table["ability"], "ability", ABILITIES) if "ability" in table else None,
    )


def _check_move_bound(roster: Roster) -> None:
    """No side has more moves than its King and the most mobile piece on each of the 15 best squares."""
    counts = {
        (piece.name, level, moves): reach_of(moves).destinations()
        for piece in roster.pieces.values()
        for level, moves in enumerate(piece.moves, 1)
    }
    best = sorted(map(max, reach_of("Q").destinations(), *counts.values()), reverse=True)
    bound = sum(best[: MAX_PIECES - 1]) + KING_MOVES
    if bound > MAX_MOVES:
        name, level, moves = max(counts, key=lambda key: max(counts[key]))
        raise InputError(
            f"piece {quoted(name)}: level {level}, {quoted(moves)}: too many moves; "
            f"a side could have up to {bound}, and a move list holds {MAX_MOVES}"
        )


def _label(what: str, table: dict[str, Any], number: int) -> str:
    name = table.get("name")
    return f"{what} {quoted(name) if name and isinstance(name, str) else number}"


def _check_keys(table: dict[str, Any], required: tuple[str, ...], optional: tuple[str, ...] = ()) -> None:
    known = required + optional
    for key in table:
        if key not in known:
            raise InputError(f"unknown key {quoted(key)} (the keys are {', '.join(known)}){suggestion(key, known)}")
    for key in required:
        if key not in table:
            raise InputError(f"the key {key!r} is missing")


def _tables(value: object, header: str) -> list[dict[str, Any]]:
    if not (isinstance(value, list) and value and all(isinstance(entry, dict) for entry in value)):
        raise InputError(f"there must be one or more tables, each headed [[{header}]]")
    return value


def _number(value: object, what: str, least: int, most: int) -> int:
    if type(value) is not int or not least <= value <= most:
        raise InputError(f"{what} must be a whole number from {least} to {most}, not {_shown(value)}")
    return value


def _name(value: object) -> str:
    if not (isinstance(value, str) and 1 <= len(value.strip()) <= MAX_NAME_LENGTH) or re.search(CONTROLS, value):
        raise InputError(f"name must be a line of 1 to {MAX_NAME_LENGTH} characters, not {_shown(value)}")
    return value.strip().replace("\N{NO-BREAK SPACE}", " ")  # so that `--side` can name it


def _letter(value: object) -> str:
    if not (isinstance(value, str) and len(value) == 1 and value.isascii() and value.isalpha()):
        raise InputError(f"letter must be one of A to Z, not {_shown(value)}")
    if value.upper() in STANDARD_LETTERS:
        raise InputError(f"the letter {value.upper()} belongs to a standard piece")
    return value.upper()


def _choice(value: object, what: str, choices: Iterable[str]) -> str:
    word = value.strip().lower() if isinstance(value, str) else ""
    if word not in choices:
        raise InputError(f"{what} must be one of {', '.join(choices)}, not {_shown(value)}{suggestion(word, choices)}")
    return word


def _betza(value: object, level: int) -> str:
    with _within(f"level {level}, {_shown(value)}"):
        if not isinstance(value, str) or len(value) > MAX_BETZA_LENGTH:
            raise InputError(f"moves are Betza notation in quotes, of at most {MAX_BETZA_LENGTH} characters")
        reach_of(value.strip())
        return value.strip()


def _shown(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    if isinstance(value, int) and value.bit_length() > 64:
        return "a huge number"
    return quoted(value) if isinstance(value, str) else quoted(str(value)).strip("'")
