"""Which moves of one game lost much of the mover's expected score."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import tanh
from typing import NamedTuple

from tilefish.arena.outcomes import WHITE_POINTS
from tilefish.arena.records.played_games import PlayedGame
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError
from tilefish.engine.search.results import Score

KINDS = {"blunder": 0.3, "mistake": 0.15, "inaccuracy": 0.075}  # the least that each loses
PHASES = ("opening", "middle", "end")
SECOND_LOOK = 4  # times the effort, for a move that seems to be at fault
LINE_PLIES = 8

# The mover's score and the best line, by so many times the usual effort.
Analyse = Callable[[Board, int], tuple[Score, list[str]]]


@dataclass(frozen=True)
class Mistake:
    """A move, and how much of the mover's expected score it lost. `ply` counts from 1, and `fen` is before the move.

    >>> Mistake(3, "g2g4", "e2e4", 0.45, "blunder", ["e2e4", "d7d5"], "Fool", "opening", "startpos").loss
    0.45
    """

    ply: int
    move: str
    better: str
    loss: float
    kind: str
    line: list[str]
    player: str
    phase: str
    fen: str


class _Verdict(NamedTuple):
    white_share: float
    line: list[str]


class Judgement(NamedTuple):
    """White's expected score after so many plies, and what was wrong with the last of them."""

    ply: int
    white_share: float
    mistake: Mistake | None


def find_mistakes(game: PlayedGame, player: str | None, analyse: Analyse) -> list[Mistake]:
    """Those of the player, or of both."""
    return [each.mistake for each in judge_plies(game, player, analyse) if each.mistake][::-1]


def judge_plies(game: PlayedGame, player: str | None, analyse: Analyse) -> Iterator[Judgement]:
    """It goes from the last move back to the start, so that the engine's table knows what came."""
    board = game.board()
    after = _judge(board, analyse, 1)
    for ply in range(len(game.moves), 0, -1):
        move, found = board.pop(), None
        before, mover = _judge(board, analyse, 1), game.white if board.turn == "w" else game.black
        is_own_choice = game.comments[ply - 1 : ply] != ["book"] and player in (None, mover)
        if is_own_choice and _loss(board, move, before, after) >= min(KINDS.values()):
            board.push(move)
            after = _judge(board, analyse, SECOND_LOOK)
            board.pop()
            before = _judge(board, analyse, SECOND_LOOK)
            loss = round(_loss(board, move, before, after), 3)
            if kind := next((kind for kind, least in KINDS.items() if loss >= least), None):
                phase = PHASES[min(len(PHASES) * (ply - 1) // board.game.usual_plies, len(PHASES) - 1)]
                found = Mistake(ply, move, before.line[0], loss, kind, before.line, mover, phase, board.fen())
        yield Judgement(ply, after.white_share, found)
        after = before
    yield Judgement(0, after.white_share, None)


def _loss(board: Board, move: str, before: _Verdict, after: _Verdict) -> float:
    """The engine's own choice loses nothing, whatever it sees a ply later."""
    if before.line[:1] in ([], [move]):
        return 0
    return (before.white_share - after.white_share) * (1 if board.turn == "w" else -1)


def _judge(board: Board, analyse: Analyse, effort: int) -> _Verdict:
    """People may play on in a position that the rules call drawn; nothing is lost there."""
    if board.result() != "*":
        return _Verdict(WHITE_POINTS[board.result()] / 2, [])
    score, line = analyse(board, effort)
    share = float(score.mate > 0) if score.mate is not None else _share(score.cp or 0, board.game.tuning.win_scale)
    return _Verdict(share if board.turn == "w" else 1 - share, _playable(board, line[:LINE_PLIES]))


def _share(cp: int, win_scale: int) -> float:
    return (1 + tanh(cp / (2 * win_scale))) / 2


def _playable(board: Board, line: list[str]) -> list[str]:
    """As far as it is legal."""
    ahead = board.copy()
    for move in line:
        try:
            ahead.push(move)
        except InputError:
            break
    return ahead.moves[board.ply :]
