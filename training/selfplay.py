"""Games of the engine against itself, turned into positions with the value that each should have had."""

from math import exp
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.network.files import feature_planes
from tilefish.engine.network.sampling import features_of, is_quiet
from tilefish.engine.search.job import Job, Limits
from tilefish.engine.search.results import Score
from tilefish.engine.search.searcher import Searcher

MOST_OPENING_PLIES = 8
MOST_PLIES = 240
SURE = 0.997  # a game ends when either player expects this share of the point
EXPLORING = 0.02  # the share of moves that are random
HINDSIGHT = 0.88  # how much of a position's target comes from the next position's rather than from its own search

WHITE_POINTS = {"1-0": 1.0, "0-1": 0.0, "1/2-1/2": 0.5}


class Samples(NamedTuple):
    """One row for each position. Scores and targets are the mover's."""

    planes: NDArray[np.uint64]
    side: NDArray[np.uint8]
    hand_score: NDArray[np.int16]
    target: NDArray[np.float32]  # the share of the point


class _Step(NamedTuple):
    side: int
    white_share: float
    explored: bool
    planes: bytes | None  # None where the position is not worth learning
    hand_score: int


def play_games(game: Game, network: str | None, nodes: int, count: int, seed: str) -> Samples:
    """The same arguments give the same samples."""
    rng = Random(seed)
    searcher = Searcher(hash_mb=1)
    searcher.load_network(network)
    rows = [row for _ in range(count) for row in _play_game(_opening(game, rng), searcher, nodes, rng)]
    planes = np.frombuffer(b"".join(step.planes or b"" for step, _ in rows), np.uint64)
    return Samples(
        planes.reshape(len(rows), sum(feature_planes(game))),
        np.array([step.side for step, _ in rows], np.uint8),
        np.array([step.hand_score for step, _ in rows]).clip(-30_000, 30_000).astype(np.int16),
        np.array([target for _, target in rows], np.float32),
    )


def _opening(game: Game, rng: Random) -> Board:
    board = Board(game)
    if game.default_setups:
        choices = [lambda: game.random_setup(rng), game.sensible_setups(rng).__next__]
        choices += [lambda: rng.choice(sides)] if (sides := list(game.balance_sides().values())) else []
        draw = rng.choice(choices)
        board = Board(game, game.join_setups(draw(), draw()))
    for _ in range(rng.randint(2, MOST_OPENING_PLIES)):
        if moves := board.legal_moves:
            board.push(rng.choice(moves))
    return board


def _play_game(board: Board, searcher: Searcher, nodes: int, rng: Random) -> list[tuple[_Step, float]]:
    game, position = board.game, board.position
    searcher.clear()
    steps: list[_Step] = []
    while board.result() == "*" and len(steps) < MOST_PLIES:
        found = searcher.run(board, Job(Limits(nodes=nodes)))
        share = _share(found.score, game.tuning.win_scale)
        decided = not 1 - SURE < share < SURE
        explores = not decided and rng.random() < EXPLORING
        usable = not decided and is_quiet(position, game.read_move(found.pv[0].lower()) or 0)
        planes = features_of(position) if usable else None
        steps.append(_Step(position.side, _flip(share, position.side), explores, planes, position.static_score()))
        if decided:
            break
        board.push(rng.choice(board.legal_moves) if explores else found.pv[0])
    return _with_targets(steps, WHITE_POINTS.get(board.result()))


def _with_targets(steps: list[_Step], white_points: float | None) -> list[tuple[_Step, float]]:
    """TD(lambda): what follows a random move says nothing of the position before it."""
    rows = []
    future = white_points
    for step in reversed(steps):
        known = step.white_share
        future = known if future is None or step.explored else known + HINDSIGHT * (future - known)
        if step.planes:
            rows.append((step, _flip(future, step.side)))
    return rows


def _share(score: Score, win_scale: int) -> float:
    if score.cp is None:
        return float(bool(score.mate and score.mate > 0))
    return 1 / (1 + exp(-score.cp / win_scale))


def _flip(share: float, side: int) -> float:
    return 1 - share if side else share
