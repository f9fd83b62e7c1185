"""Perft suites: a position a line, as `FEN ;D1 count ;D2 count ...`."""

import os
import re
from io import StringIO
from typing import NamedTuple

from tilefish.engine.errors import InputError, check_range, quoted
from tilefish.engine.files import StrPath
from tilefish.engine.files.reading import read_text
from tilefish.engine.game import Game, Warn
from tilefish.engine.perft import MAX_DEPTH

MAX_SUITE_BYTES = 16 << 20

_COUNT = re.compile(r"(?:d|depth|perft)\s*(\d{1,9})(?:\s*[:=]\s*|\s+)(\d{1,3}(?:[,_]\d{3}){1,9}|\d{1,30})", re.I | re.A)
_MEANT_AS_COUNT = re.compile(r"(?:d|depth|perft)\s*\d|[-+]?\d", re.I)
_FIRST_COUNT = re.compile(r"\s(?=D\d+\s+\d+\s*$)")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//).*")


class SuiteEntry(NamedTuple):
    fen: str
    counts: dict[int, int]  # by depth
    line: int


def builtin_suite(game: Game) -> list[SuiteEntry]:
    return read_suite(game.data_file(f"{game.name}.epd"), game)


def read_suite(path: StrPath, game: Game, warn: Warn = lambda message: None) -> list[SuiteEntry]:
    """Every FEN is checked, and given in canonical form. EPD operations other than counts are passed over."""
    entries = []
    for number, text in enumerate(StringIO(read_text(path, MAX_SUITE_BYTES).replace("\xa0", " ")), 1):
        line = _COMMENT.sub("", text.strip("\ufeff\x1a\n")).strip()
        if not line.strip("; \t"):
            continue
        place = f"{os.fspath(path)}, line {number}"
        warnings: list[str] = []
        try:
            entries.append(SuiteEntry(*_read_line(line, game, warnings.append), number))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        for warning in warnings:
            warn(f"{place}: {warning}")
    if not entries:
        raise InputError(f"{os.fspath(path)} holds no positions")
    return entries


def _read_line(line: str, game: Game, warn: Warn) -> tuple[str, dict[int, int]]:
    head, *operations = (part.strip().strip('"') for part in line.split(";"))
    # Strict EPD ends each operation with a semicolon, so the first follows the FEN without one.
    fen, *first = _FIRST_COUNT.split(head, maxsplit=1)
    position = game.read_fen(game.start_fen if fen.lower() == "startpos" else fen, warn)
    counts: dict[int, int] = {}
    for operation in first + operations:
        if found := _COUNT.fullmatch(operation):
            depth = check_range("a depth", int(found[1]), 0, MAX_DEPTH)
            count = int(found[2].replace(",", ""))
            if counts.setdefault(depth, count) != count:
                raise InputError(f"depth {depth} has two different counts")
        elif _MEANT_AS_COUNT.match(operation):
            raise InputError(f"a count is written like 'D2 400', not {quoted(operation)}")
    if not counts:
        raise InputError("the position has no counts; write 'FEN ;D1 20 ;D2 400'")
    return game.write_fen(position), dict(sorted(counts.items()))
