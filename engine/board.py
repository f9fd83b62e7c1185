"""A game in progress, for Python."""

from __future__ import annotations

import warnings
import weakref
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from tilefish.engine.arguments import check_moves, check_path, check_type, check_whole, wrong_type
from tilefish.engine.core.move_texts import MoveTexts
from tilefish.engine.core.position import Position
from tilefish.engine.errors import FenError, IllegalMoveError, InputError, MalformedMoveError, quoted
from tilefish.engine.files import StrPath
from tilefish.engine.game import Game, Warn
from tilefish.engine.games import find_game, under_roster
from tilefish.engine.notation import SIDES
from tilefish.engine.perft.counting import Perft

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

NULL_MOVE = "0000"
MOST_POSITIONS = 512  # so many boards hold a compiled position at a time


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)


def resolve_game(game: str | Game, roster: StrPath | None) -> Game:
    """The game that a program names, under its roster."""
    roster = None if roster is None else check_path("roster", roster)
    if not isinstance(game, Game):
        return find_game(check_type("game", game, str), roster)
    return game if roster is None else under_roster(game, roster)


@lru_cache(maxsize=16)
def _read_fen(game: Game, fen: str) -> tuple[Position, str, list[str]]:
    """Matches start from one position again and again, and a copy costs far less than reading it."""
    corrections: list[str] = []
    position = game.read_fen(game.start_fen if fen.strip().lower() == "startpos" else fen, corrections.append)
    return position, game.write_fen(position), corrections


@lru_cache(maxsize=16)
def _move_texts(game: Game) -> MoveTexts:
    return MoveTexts(game.write_move)


@lru_cache(maxsize=16)
def _evaluation(game: Game) -> Callable[[Position], int]:
    """It holds the GIL, so threads can share it."""
    from tilefish.engine.network.eval_file import EvalFile

    return EvalFile(None).evaluator(game).score


_holders: deque[weakref.ref[Board]] = deque()


class Board:
    """A position and the moves that led to it. Moves are their text.

    >>> board = Board("chess")
    >>> board.push("e2e4")
    >>> board.turn, len(board.legal_moves)
    ('b', 20)
    """

    def __init__(
        self, game: str | Game, fen: str | None = None, *, roster: StrPath | None = None, warn: Warn = _warn
    ) -> None:
        self.game = resolve_game(game, roster)
        fen = "startpos" if fen is None else check_type("fen", fen, str)
        self._root, self.root_fen, corrections = _read_fen(self.game, fen)
        for message in corrections:
            warn(message)
        self.played: list[int] = []  # the moves' codes
        self._texts = _move_texts(self.game)

    @classmethod
    def from_setups(cls, game: str | Game, white: str, black: str, *, roster: StrPath | None = None) -> Board:
        """The start that two players' setups make. Raises SetupError, which names the player and the rule.

        >>> Board.from_setups("gryphon", "TLIGKILT", "RNBQKBNR").piece_at("d1")
        'G'
        """
        rules = resolve_game(game, roster)
        return cls(rules, rules.fen_from_setups(check_type("white", white, str), check_type("black", black, str)))

    @cached_property
    def position(self) -> Position:
        """Internal. It may take many kilobytes, so a board gives it up to newer ones and plays its moves again."""
        position = self._root.copy()
        for code in self.played:
            position.play(code)
        self._join_holders()
        return position

    @property
    def turn(self) -> str:
        """The player to move: "w" or "b".

        >>> Board("iro").turn
        'w'
        """
        return SIDES[self.position.side]

    @property
    def legal_moves(self) -> list[str]:
        """Empty once the game is won, but not after a draw by rule.

        >>> Board("linkit").legal_moves
        ['N@50,50', 'E@50,50', 'S@50,50', 'W@50,50']
        """
        return self._texts.legal(self.position)

    @property
    def moves(self) -> list[str]:
        """The moves played since `root_fen`.

        >>> board = Board("chess")
        >>> board.push("E2E4")
        >>> board.moves, board.ply
        (['e2e4'], 1)
        """
        return list(map(self._texts.text, self.played))

    @property
    def ply(self) -> int:
        """How many `moves` there are.

        >>> Board("iro").ply
        0
        """
        return len(self.played)

    @property
    def key(self) -> int:
        """The position's 64-bit Zobrist key. It leaves out the clock and the past.

        >>> board = Board("chess")
        >>> board.extend(["g1f3", "g8f6", "f3g1", "f6g8"])
        >>> board.key == Board("chess").key
        True
        """
        return self.position.key

    def fen(self) -> str:
        """The position, in the game's canonical form.

        >>> Board("linkit").fen()
        '- 50,50 w - -'
        """
        return self.game.write_fen(self.position)

    def result(self) -> str:
        """One of "1-0", "0-1", "1/2-1/2" and, while the game goes on, "*".

        >>> Board("chess", "R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1").result()
        '1-0'
        """
        return self.position.result()

    def ending(self) -> str | None:
        """Why the game is over, in words; None while it goes on.

        >>> Board("chess", "R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1").ending()
        'checkmate'
        """
        return None if self.result() == "*" else self.game.ending(self)

    def evaluate(self) -> int:
        """The mover's score without a search, in hundredths of a pawn or the like; 0 if there is no legal move.

        >>> Board("chess", "4k3/8/8/8/8/8/8/Q3K3 b - - 0 1").evaluate() < -500
        True
        """
        return _evaluation(self.game)(self.position) if self.position.move_codes() else 0

    def pieces(self) -> dict[str, str]:
        """The letter on each filled cell, as in the FEN: White's are upper case.

        >>> Board("chess", "4k3/8/8/8/8/8/8/Q3K3 b - - 0 1").pieces()
        {'a1': 'Q', 'e1': 'K', 'e8': 'k'}
        """
        return self.game.pieces(self.position)

    def piece_at(self, cell: str) -> str | None:
        """The letter on a cell, or None if it is empty. Raises InputError if the game has no such cell.

        >>> Board("sitrang").piece_at("d1"), Board("linkit").piece_at("50,50")
        ('K', None)
        """
        name = self.game.read_cell(check_type("cell", cell, str).strip().lower())
        if name is None:
            raise InputError(f"{quoted(cell)} is not a cell in {self.game.name}")
        return self.pieces().get(name)

    def terrain(self) -> dict[str, str]:
        """The letter of each of Iro's colours, and of each of Sitrang's tiles but grass, by cell.

        >>> Board("iro").terrain()["a1"], Board("sitrang").terrain()["a1"]
        ('g', 'm')
        """
        return self.game.terrain(self.position)

    def reserve(self) -> list[str]:
        """The letters of the pieces in Iro's reserves, White's first.

        >>> Board("iro").reserve()
        ['D', 'J', 'N', 'O', 'd', 'j', 'n', 'o']
        """
        return self.game.reserve(self.position)

    def levels(self) -> dict[str, int]:
        """The level of each of Gryphon's kinds of piece that is above the first, by its letter.

        >>> Board.from_setups("gryphon", "TLIGKILT:G3", "EFOUKOFE:U2").levels()
        {'G': 3, 'u': 2}
        """
        return self.game.levels(self.position)

    def parse_move(self, move: str) -> str:
        """Internal. The canonical text of a legal move."""
        code = self._code_of(move)
        if code not in self.position.move_codes():
            raise self._illegal(move)
        return self._texts.text(code)

    def push(self, move: str) -> None:
        """Plays a move. Raises MalformedMoveError or IllegalMoveError, and then changes nothing.

        >>> Board("iro").push("b2d4")
        """
        code = self._code_of(move)
        if not self.position.play(code):
            raise self._illegal(move)
        self.played.append(code)

    def pop(self) -> str:
        """Takes the last move back and returns it. Raises IndexError if there is none.

        >>> board = Board("iro")
        >>> board.push("b2d4")
        >>> board.pop()
        'b2d4'
        """
        self.position.take_back()
        return self._texts.text(self.played.pop())

    def extend(self, moves: Iterable[str]) -> None:
        """Plays all the moves or none. An error names the bad one's ply.

        >>> Board("chess").extend(["e2e4", "e7e5"])
        """
        listed, start = check_moves("moves", moves), self.ply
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

    def san(self, move: str) -> str:
        """A legal move as PGN has it: in SAN for chess, and else in the game's own notation.

        >>> Board("chess").san("g1f3")
        'Nf3'
        """
        return self.game.write_record_move(self, self.parse_move(move))

    def push_san(self, text: str) -> str:
        """Plays a move that is written as PGN has it, and returns it as `push` takes it.

        >>> Board("chess").push_san("Nf3")
        'g1f3'
        """
        move = self.game.read_record_move(self, check_type("text", text, str).strip())
        self.push(move)
        return move

    def action(self, move: str) -> int:
        """The number of a legal move in the game's action space.

        >>> Board("chess").action("e2e4")
        796
        """
        return self.legal_actions()[self.legal_moves.index(self.parse_move(move))]

    def move(self, action: int) -> str:
        """The legal move with this number. Raises IllegalMoveError if there is none.

        >>> Board("chess").move(796)
        'e2e4'
        """
        action, actions = check_whole("action", action), self.legal_actions()
        if action not in actions:
            raise IllegalMoveError(f"illegal action {action} {self._whereabouts()}")
        return self.legal_moves[actions.index(action)]

    def legal_actions(self) -> list[int]:
        """The numbers of the `legal_moves`, in their order.

        >>> Board("linkit").legal_actions()
        [0, 1, 2, 3]
        """
        from tilefish.engine.learning.encoding import legal_actions

        self.game.spaces()
        return legal_actions(self.position)

    def observation(self) -> NDArray[np.float32]:
        """All that the rules depend on, from the mover's side, as planes of numbers from 0 to 1.

        >>> Board("chess").observation().shape
        (16, 8, 8)
        """
        from tilefish.engine.learning.encoding import observation

        return observation(self.position, self.game.spaces().planes)

    def after_null_move(self) -> Board:
        """Internal. A new board on which the player to move has passed, as analysis GUIs ask for."""
        position = self.position.clone()
        if position.move_codes():
            position.play_null()
        if position.side != self.position.side:
            with suppress(FenError):  # the player is in check
                return Board(self.game, self.game.write_fen(position))
        raise self._illegal(NULL_MOVE)

    def perft(self, depth: int, *, threads: int = 1, hash_mb: int = 0) -> int:
        """The number of sequences of exactly `depth` legal plies.

        >>> Board("chess").perft(3)
        8902
        """
        counter = Perft(check_whole("threads", threads), check_whole("hash_mb", hash_mb))
        return counter.count(self.position, check_whole("depth", depth))

    def svg(self, *, flipped: bool = False, size: int = 400) -> str:
        """A picture, with the last move marked. `size` is its longer side in pixels. A notebook shows it by itself.

        >>> Board("sitrang").svg(flipped=True)[:4]
        '<svg'
        """
        from tilefish.engine.view.svg import draw_svg

        return draw_svg(self, bool(flipped), check_whole("size", size))

    def copy(self) -> Board:
        """An independent board with the same history. Boards pickle too.

        >>> board = Board("chess")
        >>> board.copy().push("e2e4")
        >>> board.moves
        []
        """
        twin = Board.__new__(Board)
        vars(twin).update(vars(self), position=self.position.copy(), played=self.played.copy())
        twin._join_holders()
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> Board:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _replay, (self.game, self.root_fen, self.moves)

    def __repr__(self) -> str:
        return f"Board({self.game.name!r}, {self.fen()!r})"

    def __str__(self) -> str:
        from tilefish.engine.view import draw_text

        return draw_text(self)

    def _repr_svg_(self) -> str:
        return self.svg()

    def _join_holders(self) -> None:
        _holders.append(weakref.ref(self))
        if len(_holders) > MOST_POSITIONS and (oldest := _holders.popleft()()):
            vars(oldest).pop("position", None)

    def _code_of(self, move: str) -> int:
        if not isinstance(move, str):
            raise wrong_type("move", move, "a str")
        if code := self._texts.codes.get(move):
            return code
        code = self.game.read_move(move.strip().lower()) if move.isascii() else None
        if code is None:
            raise MalformedMoveError(f"{quoted(move)} is not a move in {self.game.name}'s notation")
        return code

    def _illegal(self, move: str) -> IllegalMoveError:
        return IllegalMoveError(f"illegal move {quoted(move)} {self._whereabouts()}")

    def _whereabouts(self) -> str:
        return f"in {self.fen()}" if self.position.move_codes() else "after the end of the game"


def _replay(game: Game, fen: str, moves: list[str]) -> Board:
    board = Board(game, fen)
    board.extend(moves)
    return board
