"""Perft suites: a position a line, as `FEN ;D1 count ;D2 count ...`, and the other layouts of public suites."""

import os
import re
from collections.abc import Iterator
from io import StringIO
from typing import NamedTuple

from tilefish.engine.epd import looks_like_position, read_epd, without_remarks
from tilefish.engine.errors import InputError, check_range, quoted
from tilefish.engine.files import StrPath
from tilefish.engine.files.lines import STRAY
from tilefish.engine.files.reading import read_package_text, read_text
from tilefish.engine.game import Game, Warn
from tilefish.engine.perft.counting import MAX_DEPTH

MAX_SUITE_BYTES = 16 << 20

_COUNT = re.compile(r"(?:d|depth|perft)\s*(\d{1,9})(?:\s*[:=]\s*|\s+)(\d{1,3}(?:[,_]\d{3}){1,9}|\d{1,30})", re.I | re.A)
_MEANT_AS_COUNT = re.compile(r"(?:d|depth|perft)\s*\d|[-+]?\d", re.I)
_NEXT_COUNT = re.compile(r"\s(?=D\d)")
_BLOCK_LINE = re.compile(r"(id|epd|perft)\s+(.*)", re.I)


class SuiteEntry(NamedTuple):
    """One position of a suite, and the line of the file on which it stands."""

    fen: str
    counts: dict[int, int]  # by depth
    line: int


def builtin_suite(game: Game) -> list[SuiteEntry]:
    path = game.data_file(f"{game.name}.epd")
    return _read_entries(path, read_package_text(path), game, lambda message: None)


def read_suite(path: StrPath, game: Game, warn: Warn = lambda message: None) -> list[SuiteEntry]:
    """Every FEN is checked, and given in canonical form. EPD operations other than counts are passed over."""
    return _read_entries(os.fspath(path), read_text(path, MAX_SUITE_BYTES), game, warn)


def _read_entries(path: str, text: str, game: Game, warn: Warn) -> list[SuiteEntry]:
    entries: list[SuiteEntry] = []
    for number, line in _positions(text):
        warnings: list[str] = []
        if not entries and not looks_like_position(line) and not _COUNT.search(line):
            warnings.append(f"{quoted(line)} is taken for a title")
        else:
            try:
                entries.append(SuiteEntry(*_read_line(line, game, warnings.append), number))
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from None
        for warning in warnings:
            warn(f"{path}, line {number}: {warning}")
    if not entries:
        raise InputError(f"{path} holds no positions")
    return entries


def _positions(text: str) -> Iterator[tuple[int, str]]:
    """Each one's line and EPD. A block of `id`, `epd` and `perft` lines is joined."""
    first, parts = 0, list[str]()
    for number, written in enumerate(StringIO(text.replace("\xa0", " ")), 1):
        line = without_remarks(written.strip(STRAY + "\n"))
        found = _BLOCK_LINE.fullmatch(line)
        keyword = found[1].lower() if found else ""
        if keyword == "id" or not line.strip(";, \t"):
            continue
        if keyword == "perft" and parts:
            parts.append(line)
            continue
        if parts:
            yield first, ";".join(parts)
        first, parts = number, [found[2] if found and keyword == "epd" else line]
    if parts:
        yield first, ";".join(parts)


def _with_depths(line: str) -> str:
    """`FEN,20,400` gives the counts from depth 1 on."""
    if ";" in line or _NEXT_COUNT.search(line):
        return line
    cells, counts = line.rstrip(", \t").split(","), []
    while len(cells) > 1 and cells[-1].strip(' \t"').isdecimal():
        counts.append(cells.pop().strip(' \t"'))
    return ",".join(cells) + "".join(f";D{depth} {count}" for depth, count in enumerate(reversed(counts), 1))


def _read_line(line: str, game: Game, warn: Warn) -> tuple[str, dict[int, int]]:
    board, operations = read_epd(game, _with_depths(line), warn)
    counts: dict[int, int] = {}
    for operation in (part for written in operations for part in _NEXT_COUNT.split(written)):
        if found := _COUNT.fullmatch(operation):
            depth = check_range("a depth", int(found[1]), 0, MAX_DEPTH)
            count = int(found[2].replace(",", ""))
            if counts.setdefault(depth, count) != count:
                raise InputError(f"depth {depth} has two different counts")
        elif _MEANT_AS_COUNT.match(operation):
            raise InputError(f"a count is written like 'D2 400', not {quoted(operation)}")
    if not counts:
        raise InputError("the position has no counts; write 'FEN ;D1 20 ;D2 400'")
    return board.fen(), dict(sorted(counts.items()))
