"""A file of openings: FEN or EPD lines, or PGN games. It is kept as text, and an opening is read when it is wanted."""

from array import array
from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain, islice
from random import Random
from typing import NamedTuple

from tilefish.arena.pgn.reader import LONGEST_TITLE, STANDARD_VARIANTS, looks_like_pgn, parse_game, split_games
from tilefish.engine.board import Board
from tilefish.engine.epd import looks_like_position, read_epd
from tilefish.engine.errors import InputError, quoted
from tilefish.engine.files.lines import in_file, numbered_lines
from tilefish.engine.game import Game, Warn
from tilefish.engine.games import GAMES, UCI_VARIANTS

MAX_BYTES = 1 << 30
MAX_LINES = 20_000_000
# Reading a position takes far longer than finding it, so a larger book is not checked whole before a run.
CHECKED_POSITIONS = 20_000
CHECKED_GAMES = 2_000
CHECKED_SHAPES = 2_000
WARNINGS_SHOWN = 5
COMMENT_MARKS = ("#", "//", ";", "%")


class Opening(NamedTuple):
    """A start position, and the moves that are played from it before the engines take over."""

    fen: str
    moves: tuple[str, ...] = ()

    def board(self, game: Game) -> Board:
        """A new board at the opening's end, with its moves as the history."""
        board = Board(game, self.fen)
        board.extend(self.moves)
        return board


class Book:
    """Making one reads the whole file, and raises InputError if it holds no openings."""

    def __init__(self, path: str, game: Game, plies: int, warn: Warn) -> None:
        self._path, self._game, self._plies, self._warn = path, game, plies, warn
        self._text = bytearray()
        self._starts, self._lines = array("Q", [0]), array("I")
        self._warned: set[int] = set()
        self._odd_ones: dict[tuple[int, int], int] = {}  # a line of each shape, so that a damaged one stands out
        lines = numbered_lines(path, MAX_BYTES, MAX_LINES)
        start = self._start_of(lines)
        self._is_pgn = bool(start) and looks_like_pgn(start[-1][1])
        if start and looks_like_position(start[-1][1]):
            for number, title in start[:-1]:
                self._warn_once(number, f"{path}, line {number}: {quoted(title)} is taken for a title")
            del start[:-1]
        self._index(chain(start, lines))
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
            raise self._nothing_to_play()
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

    @staticmethod
    def _start_of(lines: Iterator[tuple[int, str]]) -> list[tuple[int, str]]:
        """The lines up to the first that shows what kind of book this is."""
        start = []
        for number, line in lines:
            if not line.startswith(COMMENT_MARKS):
                start.append((number, line))
                if looks_like_position(line) or looks_like_pgn(line) or len(start) > LONGEST_TITLE:
                    break
        return start

    def _nothing_to_play(self) -> InputError:
        return InputError(f"every opening in {self._path} is a finished game or of another variant")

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
                raise self._nothing_to_play()

    def _read(self, index: int) -> Opening | None:
        """None for a game that is over, or of another variant."""
        line, text = self._lines[index], self._text[self._starts[index] : self._starts[index + 1]].decode()
        warnings: list[str] = []
        try:
            board = (self._read_pgn if self._is_pgn else self._read_epd)(line, text, warnings.append)
        except InputError as error:
            raise in_file(self._path, error) from None
        if board is not None and board.result() != "*":
            state = f"drawn at ply {board.ply}" if board.ply and board.result() == "1/2-1/2" else "finished"
            board, warnings = None, [f"the game is {state}, so it is skipped"]
        if warnings:
            self._warn_once(line, f"{self._path}, line {line}: {warnings[0]}")
        return None if board is None else Opening(board.root_fen, tuple(board.moves))

    def _warn_once(self, line: int, message: str) -> None:
        if line not in self._warned and len(self._warned) <= WARNINGS_SHOWN:
            self._warned.add(line)
            self._warn(message + " (later warnings are left out)" * (len(self._warned) > WARNINGS_SHOWN))

    def _read_epd(self, line: int, text: str, warn: Warn) -> Board:
        try:
            return read_epd(self._game, text, warn)[0]
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None

    def _read_pgn(self, line: int, text: str, warn: Warn) -> Board | None:
        record, name = parse_game(line, text), self._game.name
        if record.variant in (*STANDARD_VARIANTS, name, UCI_VARIANTS.get(name)):
            if (named := record.named_rules(name)) and named.fingerprint != self._game.fingerprint:
                raise InputError(f"line {line}: this game needs --roster {record.tags['roster'].strip().lower()}")
            return record.replay(self._game, self._plies, warn, past_a_draw=False)
        if record.variant in GAMES:
            raise InputError(f"line {line}: this is a game of {record.variant}, not {name}")
        warn(f"this is another variant, {quoted(record.tags['variant'])}, so it is skipped")
        return None
