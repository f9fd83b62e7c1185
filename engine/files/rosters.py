"""What all games' roster files share: their heading, and checks of their values that name the cause."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from tilefish.engine.errors import InputError, OtherGamesRoster, quoted, suggestion
from tilefish.engine.files import StrPath
from tilefish.engine.files.reading import read_package_text, read_text
from tilefish.engine.files.toml import parse_toml

FORMAT_VERSION = 1
MAX_FILE_BYTES = 1 << 18
ROSTER_GAMES = ("gryphon", "sitrang")  # a file that names none is for the first
HEADING = ("version", "game")

Table = dict[str, Any]


@contextmanager
def roster_table(path: StrPath, game: str, is_shipped: bool = False) -> Iterator[Table]:
    """The file's TOML, if it is for this game. An InputError within the block gets the file's name."""
    text = read_package_text(path) if is_shipped else read_text(path, MAX_FILE_BYTES)
    with within(os.fspath(path)):
        table = parse_toml(text)
        version = table.get("version", FORMAT_VERSION)
        if type(version) is int and version > FORMAT_VERSION:
            raise InputError(f"this is a version {shown(version)} roster, but Tilefish reads version {FORMAT_VERSION}")
        if type(version) is not int or version != FORMAT_VERSION:
            raise InputError(f"version must be the number {FORMAT_VERSION}, not {shown(version)}")
        if "game" not in table and table.keys() & {"unit", "homeland"}:
            raise InputError('a roster for sitrang must say so before its tables, by the line game = "sitrang"')
        if (named := choice(table.get("game", ROSTER_GAMES[0]), "game", ROSTER_GAMES)) != game:
            reason = "" if "game" in table else ", since it names no game"
            raise OtherGamesRoster(f"this is a roster for {named}, not for {game}{reason}")
        yield table


@contextmanager
def within(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None


def label(what: str, table: Table, number: int) -> str:
    """An entry by its name, or else by its number."""
    name = table.get("name")
    return f"{what} {quoted(name) if name and isinstance(name, str) else number}"


def check_keys(table: Table, required: tuple[str, ...], optional: tuple[str, ...] = ()) -> None:
    known = required + optional
    for key in table:
        if key not in known:
            raise InputError(f"unknown key {quoted(key)} (the keys are {', '.join(known)}){suggestion(key, known)}")
    for key in required:
        if key not in table:
            raise InputError(f"the key {key!r} is missing")


def tables(value: object, header: str) -> list[Table]:
    if not (isinstance(value, list) and value and all(isinstance(entry, dict) for entry in value)):
        raise InputError(f"there must be one or more tables, each headed [[{header}]]")
    return value


def whole_number(value: object, what: str, least: int, most: int) -> int:
    if type(value) is not int or not least <= value <= most:
        raise InputError(f"{what} must be a whole number from {least} to {most}, not {shown(value)}")
    return value


def choice(value: object, what: str, choices: Iterable[str]) -> str:
    """One of `choices`, which the file may give in any letter case."""
    word = " ".join(value.split()).lower() if isinstance(value, str) else ""
    for each in choices:
        if each.lower() == word:
            return each
    raise InputError(f"{what} must be one of {', '.join(choices)}, not {shown(value)}{suggestion(word, choices)}")


def shown(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    if isinstance(value, int) and value.bit_length() > 64:
        return "a huge number"
    return quoted(value) if isinstance(value, str) else quoted(str(value)).strip("'")
