"""A file of openings: FEN or EPD lines, or PGN games. It is kept as text, and an opening is read when it is wanted."""

import re
from array import array
from collections.abc import Iterator
from itertools import chain, islice
from random import Random
from typing import NamedTuple

from tilefish.arena.lines import in_file, numbered_lines
from tilefish.arena.pgn_reader import NULL_MOVES, looks_like_pgn, parse_game, split_games
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError
from tilefish.engine.game import Game, Warn
from tilefish.engine.games import GAMES

MAX_BYTES = 1 << 30
MAX_LINES = 20_000_000
# Reading a position takes far longer than finding it, so beyond these only the openings that a run needs are checked.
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

    def openings(self, seed: int, wanted: int | None) -> Iterator[Opening]:
        """Endless openings, shuffled by the seed. Raises InputError now, rather than when one is wanted."""
        budget = CHECKED_GAMES if self._is_pgn else CHECKED_POSITIONS
        if len(self) <= max(budget, wanted or 0):
            usable = sum(self._read(index) is not None for index in range(len(self)))
            if not usable:
                raise InputError(f"every opening in {self._path} is a finished game")
            if wanted is not None and usable < wanted:
                self._warn(f"{self._path} has only {usable:,} openings for {wanted:,} pairs, so they are used again")
        else:
            for index in sorted({*self._odd_ones.values(), *islice(self._order(seed), max(budget, wanted or 0))}):
                self._read(index)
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
                    self._warn(f"{error}; skipped")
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
        if warnings and line not in self._warned and len(self._warned) <= WARNINGS_SHOWN:
            self._warned.add(line)
            is_last = len(self._warned) > WARNINGS_SHOWN
            self._warn(f"{self._path}, line {line}: {warnings[0]}" + " (later warnings are left out)" * is_last)
        return None if is_over else Opening(board.root_fen, tuple(board.moves))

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
                return self._board(line, fen, warn)
            except InputError as error:
                errors.append(error)
        # A complaint about the number of fields most likely comes from a wrong reading.
        raise next((error for error in reversed(errors) if " fields " not in str(error)), errors[0])

    def _read_pgn(self, line: int, text: str, warn: Warn) -> Board:
        game = parse_game(line, text)
        variant = game.tags.get("variant", "").lower()
        if variant in GAMES and variant != self._game.name:
            raise InputError(f"line {line}: this is a game of {variant}, not {self._game.name}")
        fen_line = line + text[: max(text.lower().find("[fen"), 0)].count("\n")
        board = self._board(fen_line, game.tags.get("fen") or None, warn)
        for move_line, move in game.moves[: self._plies]:
            if move.lower() in NULL_MOVES or board.result() != "*":
                break
            try:
                board.push(self._game.read_record_move(board, move))
            except InputError as error:
                raise InputError(f"line {move_line}: {error}") from None
        return board

    def _board(self, line: int, fen: str | None, warn: Warn) -> Board:
        try:
            return Board(self._game, fen, warn=warn)
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
