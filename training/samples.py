"""Turns games into positions, each with the value that it should have had."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilefish.engine.core.position import Position
from tilefish.engine.errors import InputError
from tilefish.engine.game import Game
from tilefish.engine.network.sampling import features_of, is_quiet
from tilefish.engine.network.tfnet import feature_planes
from tilefish.engine.search.alphabeta.quick import for_side, share_of_point
from tilefish.training.selfplay import SelfPlayGame, is_decided

TD_LAMBDA = 0.88  # how much of a position's target comes from the next position's rather than from its own search
WHITE_POINTS = {"1-0": 1.0, "0-1": 0.0, "1/2-1/2": 0.5}


class Samples(NamedTuple):
    """One row for each position. Scores and targets are the mover's."""

    planes: NDArray[np.uint64]
    side: NDArray[np.uint8]
    hand_score: NDArray[np.int16]
    target: NDArray[np.float32]  # the share of the point


def samples_of(game: Game, games: Iterable[SelfPlayGame]) -> Samples:
    planes, sides, hand_scores = [], [], []
    targets: list[float] = []
    for played in games:
        by_ply = td_targets(game, played)
        for ply, position in enumerate(replay(game, played)):
            if ply in by_ply:
                planes.append(features_of(position))
                sides.append(position.side)
                hand_scores.append(position.static_score())
        targets += by_ply.values()
    return Samples(
        np.frombuffer(b"".join(planes), np.uint64).reshape(len(planes), sum(feature_planes(game))),
        np.array(sides, np.uint8),
        np.array(hand_scores).clip(-30_000, 30_000).astype(np.int16),
        np.array(targets, np.float32),
    )


def joined(parts: Iterable[Samples]) -> Samples:
    return Samples(*map(np.concatenate, zip(*parts, strict=True)))


def replay(game: Game, played: SelfPlayGame) -> Iterator[Position]:
    """The position before each move: one object, which moves on."""
    position = game.read_fen(played.fen, print)
    for move in played.moves:
        yield position
        if not position.play(game.read_move(move.lower()) or 0):
            raise InputError(f"{move} is illegal")


def td_targets(game: Game, played: SelfPlayGame) -> dict[int, float]:
    """The plies worth learning from, in order, with the mover's target by TD(lambda)."""
    steps = [
        (position.side, is_quiet(position, game.read_move(move.lower()) or 0))
        for position, move in zip(replay(game, played), played.moves, strict=True)
    ]
    by_ply = {}
    future = WHITE_POINTS.get(played.result)
    for ply in reversed(range(len(steps))):
        side, quiet = steps[ply]
        known = for_side(share_of_point(played.scores[ply], game.tuning.win_scale), side)
        # What follows a random move says nothing of the position before it.
        explored = ply in played.explored
        future = known if future is None or explored else known + TD_LAMBDA * (future - known)
        if quiet and not explored and not is_decided(known):
            by_ply[ply] = for_side(future, side)
    return dict(reversed(by_ply.items()))
