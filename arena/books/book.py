"""A file of openings: FEN or EPD lines, or PGN games. It is kept as text, and an opening is read when it is wanted."""

import re
from array import array
from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain, islice
from random import Random
from typing import NamedTuple

from tilefish.arena.pgn_reader import looks_like_pgn, parse_game, split_games
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError
from tilefish.engine.files.lines import in_file, numbered_lines
from tilefish.engine.game import Game, Warn
from tilefish.engine.games import GAMES

MAX_BYTES = 1 << 30
MAX_LINES = 20_000_000
# Reading a position takes far longer than finding it, so a larger book is not checked whole before a run.
CHECKED_POSITIONS = 20_000
CHECKED_GAMES = 2_000
CHECKED_SHAPES = 2_000
WARNINGS_SHOWN = 5
COMMENT_MARKS = ("#", "//", ";", "%")

_COMMENT = re.compile(r"\s(?:#|//).*")
_OPERATION = re.compile(r"\s(?:[a-z]{2,14}|[cv]\d|D\d{1,2})(?=\s|$)")
_COUNTERS = re.compile(r"[\s;](hmvc|fmvn)\s+(\d+)")


class Opening(NamedTuple):
    fen: str
    moves: tuple[str, ...] = ()

    def board(self, game: Game) -> Board:
        board = Board(game, self.fen)
        board.extend(self.moves)
        return board


class Book:
    def __init__(self, path: str, game: Game, plies: int, warn: Warn) -> None:
        self._path, self._game, self._plies, self._warn = path, game, plies, warn
        self._text = bytearray()
        self._starts, self._lines = array("Q", [0]), array("I")
        self._warned: set[int] = set()
        self._odd_ones: dict[tuple[int, int], int] = {}  # a line of each shape, so that a damaged one stands out
        lines = numbered_lines(path, MAX_BYTES, MAX_LINES)
        first = list(islice((entry for entry in lines if not entry[1].startswith(COMMENT_MARKS)), 1))
        self._is_pgn = bool(first) and looks_like_pgn(first[0][1])
        self._index(chain(first, lines))
        if not self._lines:
            raise InputError(f"{path} holds no openings")

    def __len__(self) -> int:
        return len(self._lines)

    def check(self, progress: Callable[[int], None] = lambda done: None) -> int:
        """Reads every opening, and says how many can be played. Raises InputError for a bad one."""
        usable = 0
        for index in range(len(self)):
            usable += self._read(index) is not None
            progress(index + 1)
        if not usable:
            raise InputError(f"every opening in {self._path} is a finished game")
        return usable

    def openings(self, seed: int, wanted: int | None) -> Iterator[Opening]:
        """Endless openings, shuffled by the seed. A bad one among the first `wanted` raises InputError now."""
        checked = max(CHECKED_GAMES if self._is_pgn else CHECKED_POSITIONS, wanted or 0)
        if len(self) <= checked:
            if (usable := self.check()) < (wanted or 0):
                self._warn(f"{self._path} has only {usable:,} openings for {wanted:,} pairs, so they are used again")
        else:
            for index in self._odd_ones.values():
                self._read(index)
            deque(islice(filter(None, map(self._read, self._order(seed))), checked), maxlen=0)
        return self._cycle(seed)

    def _index(self, lines: Iterator[tuple[int, str]]) -> None:
        text, shapes, is_pgn = self._text, self._odd_ones, self._is_pgn
        add_start, add_line = self._starts.append, self._lines.append
        try:
            for number, entry in split_games(lines) if is_pgn else lines:
                if not is_pgn:
                    if entry.startswith(COMMENT_MARKS):
                        continue
                    if len(shapes) < CHECKED_SHAPES:
                        shapes.setdefault((entry.count("/"), entry.count(" ")), len(self._lines))
                text += entry.encode()
                add_start(len(text))
                add_line(number)
        except InputError as error:
            raise in_file(self._path, error) from None

    def _order(self, seed: int) -> Iterator[int]:
        """A Fisher-Yates shuffle that goes only as far as it is asked."""
        rng, moved = Random(f"book {seed}"), dict[int, int]()
        for place in range(len(self)):
            chosen = rng.randrange(place, len(self))
            yield moved.get(chosen, chosen)
            moved[chosen] = moved.pop(place, place)

    def _cycle(self, seed: int) -> Iterator[Opening]:
        while True:
            found_any = False
            for index in self._order(seed):
                try:
                    opening = self._read(index)
                except InputError as error:
                    self._warn_once(self._lines[index], f"{error}; it is skipped")
                    continue
                if opening:
                    found_any = True
                    yield opening
            if not found_any:
                raise InputError(f"every opening in {self._path} is a finished game")

    def _read(self, index: int) -> Opening | None:
        """None for a game that is over."""
        line, text = self._lines[index], self._text[self._starts[index] : self._starts[index + 1]].decode()
        warnings: list[str] = []
        try:
            board = (self._read_pgn if self._is_pgn else self._read_epd)(line, text, warnings.append)
        except InputError as error:
            raise in_file(self._path, error) from None
        is_over = board.result() != "*"
        if is_over:
            warnings = ["the game is finished, so it is skipped"]
        if warnings:
            self._warn_once(line, f"{self._path}, line {line}: {warnings[0]}")
        return None if is_over else Opening(board.root_fen, tuple(board.moves))

    def _warn_once(self, line: int, message: str) -> None:
        if line not in self._warned and len(self._warned) <= WARNINGS_SHOWN:
            self._warned.add(line)
            self._warn(message + " (later warnings are left out)" * (len(self._warned) > WARNINGS_SHOWN))

    def _read_epd(self, line: int, text: str, warn: Warn) -> Board:
        head = " ".join(_COMMENT.sub("", text).partition(";")[0].strip(' \t",').split())
        if head.lower() == "startpos":
            return Board(self._game)
        # A field of a FEN may look like an operation's name, as castling's `kq` does. So the longest reading wins.
        readings = [head, *reversed([head[: found.start()] for found in islice(_OPERATION.finditer(head), 4)])]
        if counters := dict(_COUNTERS.findall(text)):
            readings[1:1] = [f"{fen} {counters.get('hmvc', 0)} {counters.get('fmvn', 1)}" for fen in readings[1:]]
        errors = []
        for fen in readings:
            try:
                return Board(self._game, fen, warn=warn)
            except InputError as error:
                errors.append(error)
        # A complaint about the number of fields most likely comes from a wrong reading.
        cause = next((error for error in reversed(errors) if " fields " not in str(error)), errors[0])
        raise InputError(f"line {line}: {cause}")

    def _read_pgn(self, line: int, text: str, warn: Warn) -> Board:
        record = parse_game(line, text)
        if record.variant in GAMES and record.variant != self._game.name:
            raise InputError(f"line {line}: this is a game of {record.variant}, not {self._game.name}")
        return record.replay(self._game, self._plies, warn)
