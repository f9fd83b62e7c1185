"""A game in progress, for Python."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from tilefish.engine.arguments import check_type, check_whole, wrong_type
from tilefish.engine.core.position import Position
from tilefish.engine.errors import FenError, IllegalMoveError, MalformedMoveError, quoted
from tilefish.engine.files import StrPath
from tilefish.engine.game import Game, Warn
from tilefish.engine.games import find_game
from tilefish.engine.notation import SIDES
from tilefish.engine.perft.counting import Perft

NULL_MOVE = "0000"


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)


def _resolve(game: str | Game, roster: StrPath | None) -> Game:
    if not (roster is None or isinstance(roster, str | bytes | os.PathLike)):
        raise wrong_type("roster", roster, "a file's path")
    if not isinstance(game, Game):
        return find_game(check_type("game", game, str), roster)
    return game if roster is None else game.with_rules_file(roster)


@lru_cache(maxsize=16)
def _read_fen(game: Game, fen: str) -> tuple[Position, str, list[str]]:
    """Matches start from one position again and again, and a clone costs far less than reading it."""
    corrections: list[str] = []
    position = game.read_fen(game.start_fen if fen.strip().lower() == "startpos" else fen, corrections.append)
    return position, game.write_fen(position), corrections


@lru_cache(maxsize=16)
def _move_writer(game: Game) -> Callable[[int], str]:
    """`legal_moves` and `moves` write the same few moves again and again."""
    return cache(game.write_move)


class Board:
    """A position and the moves that led to it. Moves are their text."""

    def __init__(
        self, game: str | Game, fen: str | None = None, *, roster: StrPath | None = None, warn: Warn = _warn
    ) -> None:
        self.game = _resolve(game, roster)
        fen = "startpos" if fen is None else check_type("fen", fen, str)
        root, self.root_fen, corrections = _read_fen(self.game, fen)
        for message in corrections:
            warn(message)
        self.position = root.clone()
        self.played: list[int] = []  # the moves' codes
        self._text_of = _move_writer(self.game)

    @classmethod
    def from_setups(cls, game: str | Game, white: str, black: str, *, roster: StrPath | None = None) -> Board:
        """The start that two players' setups make. Raises SetupError, which names the player and the rule."""
        rules = _resolve(game, roster)
        return cls(rules, rules.fen_from_setups(check_type("white", white, str), check_type("black", black, str)))

    @property
    def turn(self) -> str:
        """The player to move: "w" or "b"."""
        return SIDES[self.position.side]

    @property
    def legal_moves(self) -> list[str]:
        """Empty once the game is won, but not after a draw by rule."""
        return list(map(self._text_of, self.position.move_codes()))

    @property
    def moves(self) -> list[str]:
        """The moves played since `root_fen`."""
        return list(map(self._text_of, self.played))

    @property
    def ply(self) -> int:
        """How many moves have been played since `root_fen`."""
        return len(self.played)

    def fen(self) -> str:
        """The position, in the game's canonical form."""
        return self.game.write_fen(self.position)

    def result(self) -> str:
        """One of "1-0", "0-1", "1/2-1/2" and, while the game goes on, "*"."""
        return self.position.result()

    def parse_move(self, move: str) -> str:
        """The canonical text of a legal move."""
        code = self._code_of(move)
        if code not in self.position.move_codes():
            raise self._illegal(move)
        return self._text_of(code)

    def push(self, move: str) -> None:
        """Plays a move. Raises MalformedMoveError or IllegalMoveError, and then changes nothing."""
        code = self._code_of(move)
        if not self.position.play(code):
            raise self._illegal(move)
        self.played.append(code)

    def pop(self) -> str:
        """Takes the last move back and returns it."""
        self.position.take_back()
        return self._text_of(self.played.pop())

    def extend(self, moves: Iterable[str]) -> None:
        """Plays all the moves or none. An error names the bad one's ply."""
        if isinstance(moves, str) and moves:
            raise MalformedMoveError(f"moves must be a list of moves, not the one string {quoted(moves)}")
        try:
            listed = iter(moves)
        except TypeError:
            raise wrong_type("moves", moves, "a list of moves") from None
        start = self.ply
        try:
            for move in listed:
                self.push(move if isinstance(move, str) else check_type(f"moves[{self.ply - start}]", move, str))
        except BaseException as error:
            ply = self.ply + 1
            while self.ply > start:
                self.pop()
            if isinstance(error, MalformedMoveError | IllegalMoveError):
                raise type(error)(f"ply {ply}: {error}") from None
            raise

    def after_null_move(self) -> Board:
        """A new board on which the player to move has passed, as analysis GUIs ask for."""
        position = self.position.clone()
        if position.move_codes():
            position.play_null()
        if position.side != self.position.side:
            with suppress(FenError):  # the player is in check
                return Board(self.game, self.game.write_fen(position))
        raise self._illegal(NULL_MOVE)

    def perft(self, depth: int, *, threads: int = 1, hash_mb: int = 0) -> int:
        """The number of sequences of exactly `depth` legal plies."""
        counter = Perft(check_whole("threads", threads), check_whole("hash_mb", hash_mb))
        return counter.count(self.position, check_whole("depth", depth))

    def copy(self) -> Board:
        """An independent board with the same history."""
        twin = Board.__new__(Board)
        vars(twin).update(vars(self), position=self.position.copy(), played=self.played.copy())
        return twin

    __copy__ = copy

    def __reduce__(self) -> tuple[Any, ...]:
        return _replay, (self.game, self.root_fen, self.moves)

    def __repr__(self) -> str:
        return f"Board({self.game.name!r}, {self.fen()!r})"

    def _code_of(self, move: str) -> int:
        if not isinstance(move, str):
            raise wrong_type("move", move, "a str")
        code = self.game.read_move(move.strip().lower()) if move.isascii() else None
        if code is None:
            raise MalformedMoveError(f"{quoted(move)} is not a move in {self.game.name}'s notation")
        return code

    def _illegal(self, move: str) -> IllegalMoveError:
        reason = f"in {self.fen()}" if self.position.move_codes() else "after the end of the game"
        return IllegalMoveError(f"illegal move {quoted(move)} {reason}")


def _replay(game: Game, fen: str, moves: list[str]) -> Board:
    board = Board(game, fen)
    board.extend(moves)
    return board
