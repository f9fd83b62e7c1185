"""Reads and checks a roster's TOML file."""

import re

from tilefish.engine.errors import InputError, quoted
from tilefish.engine.files import StrPath
from tilefish.engine.files.rosters import (
    HEADING,
    Table,
    check_keys,
    choice,
    label,
    roster_table,
    shown,
    tables,
    whole_number,
    within,
)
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

MAX_NAME_LENGTH = 40
CONTROLS = r"[\x00-\x1f\x7f-\x9f\u2028\u2029]"
MAX_BETZA_LENGTH = 40
MAX_BUDGET = 100
MAX_VALUE = 1500  # 15 such pieces still fit the 16 bits of a score
MAX_MOVES = 512  # the length of the compiled code's move lists
KING_MOVES = 8  # steps, castling and escorts together: each needs a neighbouring square of its own or the board's edge


def load_roster(path: StrPath, is_shipped: bool = False) -> Roster:
    with roster_table(path, "gryphon", is_shipped) as table:
        return _read_roster(table)


def _read_roster(table: Table) -> Roster:
    check_keys(table, required=("budget", "faction"), optional=HEADING)
    factions: list[Faction] = []
    for number, entry in enumerate(tables(table["faction"], "faction"), 1):
        with within(label("faction", entry, number)):
            factions.append(_read_faction(entry, factions))
    roster = Roster(tuple(factions), whole_number(table["budget"], "budget", 0, MAX_BUDGET))
    _check_move_bound(roster)
    return roster


def _read_faction(table: Table, earlier: list[Faction]) -> Faction:
    check_keys(table, required=("name", "piece"))
    name = _name(table["name"])
    if any(faction.name.lower() == name.lower() for faction in earlier):
        raise InputError("another faction has this name")
    pieces: list[Piece] = []
    for number, entry in enumerate(tables(table["piece"], "faction.piece"), 1):
        with within(label("piece", entry, number)):
            piece = _read_piece(entry)
            for other in (*pieces, *(other for faction in earlier for other in faction.pieces)):
                if other.letter == piece.letter:
                    raise InputError(f"the letter {piece.letter} already belongs to {other.name}")
                if other in pieces and other.role == piece.role:
                    raise InputError(f"{other.name} already stands in for this faction's {piece.stands_in_for}")
            pieces.append(piece)
    return Faction(name, tuple(pieces))


def _read_piece(table: Table) -> Piece:
    check_keys(table, required=("name", "letter", "stands_in_for", "moves", "values"), optional=("ability",))
    moves, values = table["moves"], table["values"]
    if not (isinstance(moves, list) and 1 <= len(moves) <= MAX_LEVEL):
        raise InputError(f'moves must list the Betza of 1 to {MAX_LEVEL} levels, such as ["WD", "WDmF", "WDF"]')
    if not (isinstance(values, list) and len(values) == len(moves)):
        raise InputError(f"values must list one number for each of the {len(moves)} levels in moves")
    return Piece(
        _name(table["name"]),
        _letter(table["letter"]),
        choice(table["stands_in_for"], "stands_in_for", ROLES),
        tuple(_betza(text, level) for level, text in enumerate(moves, 1)),
        tuple(whole_number(value, "each of values", 1, MAX_VALUE) for value in values),
        choice(table["ability"], "ability", ABILITIES) if "ability" in table else None,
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


def _name(value: object) -> str:
    if not (isinstance(value, str) and 1 <= len(value.strip()) <= MAX_NAME_LENGTH) or re.search(CONTROLS, value):
        raise InputError(f"name must be a line of 1 to {MAX_NAME_LENGTH} characters, not {shown(value)}")
    return value.strip().replace("\N{NO-BREAK SPACE}", " ")  # so that `--side` can name it


def _letter(value: object) -> str:
    if not (isinstance(value, str) and len(value) == 1 and value.isascii() and value.isalpha()):
        raise InputError(f"letter must be one of A to Z, not {shown(value)}")
    if value.upper() in STANDARD_LETTERS:
        raise InputError(f"the letter {value.upper()} belongs to a standard piece")
    return value.upper()


def _betza(value: object, level: int) -> str:
    with within(f"level {level}, {shown(value)}"):
        if not isinstance(value, str) or len(value) > MAX_BETZA_LENGTH:
            raise InputError(f"moves are Betza notation in quotes, of at most {MAX_BETZA_LENGTH} characters")
        reach_of(value.strip())
        return value.strip()
