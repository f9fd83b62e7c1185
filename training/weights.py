"""Fits the numbers of a game's hand-written evaluation to self-play."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilefish.engine.errors import InputError
from tilefish.engine.game import Game
from tilefish.training.samples import lessons_of, replay
from tilefish.training.selfplay import Played, play_games

NUDGE = 8  # large enough that the evaluation's rounding does not hide a weight's effect
RELUCTANCE = 2e-4  # a weight moves by the win scale only if that lowers the mean squared error by this much
STEPS = 12


class Slopes(NamedTuple):
    """One row for each position."""

    score: NDArray[np.float32]
    by_weight: NDArray[np.float32]  # what one more point of each weight adds to the score
    target: NDArray[np.float32]


class Fitted(NamedTuple):
    weights: Any
    error_before: float
    error_after: float


def play_for_slopes(game: Game, nodes: int, games: int, seed: str) -> Slopes:
    return slopes_of(game, play_games(game, None, nodes, games, seed))


def slopes_of(game: Game, games: Sequence[Played]) -> Slopes:
    """Replays each game once for each weight, with that weight nudged, so the evaluation need not be written twice."""
    rows, variants = [], _variants(game)
    targets: list[float] = []
    for played in games:
        lessons = lessons_of(game, played)
        scores = [
            [position.static_score() for ply, position in enumerate(replay(variant, played)) if ply in lessons]
            for variant in variants
        ]
        rows.append(np.array(scores, np.float32).T)
        targets += lessons.values()
    table = np.concatenate(rows)
    return Slopes(table[:, 0], (table[:, 1:] - table[:, :1]) / NUDGE, np.array(targets, np.float32))


def fit_weights(game: Game, parts: Sequence[Slopes]) -> Fitted:
    """By Gauss-Newton steps on the squared error in the share of the point."""
    score, by_weight, target = map(np.concatenate, zip(*parts, strict=True))
    if not len(target):
        raise InputError("self-play gave no position to learn from; ask for more --games")
    scale = game.tuning.win_scale
    change = np.zeros(by_weight.shape[1])  # in win scales
    errors = []
    for _ in range(STEPS):
        share = 0.5 + 0.5 * np.tanh((score / scale + by_weight @ change) / 2)
        errors.append(float(np.mean((target - share) ** 2)))
        jacobian = by_weight * (share * (1 - share))[:, None]
        curvature = jacobian.T @ jacobian / len(target) + RELUCTANCE * np.eye(len(change))
        change += np.linalg.solve(curvature, jacobian.T @ (target - share) / len(target) - RELUCTANCE * change)
    numbers = [round(number + scale * step) for number, step in zip(_numbers(game.weights), change, strict=True)]
    return Fitted(_with_numbers(game.weights, iter(numbers)), errors[0], errors[-1])


def _variants(game: Game) -> list[Game]:
    numbers = _numbers(game.weights)
    nudged = ([*numbers[:i], number + NUDGE, *numbers[i + 1 :]] for i, number in enumerate(numbers))
    return [game, *(game.with_weights(_with_numbers(game.weights, iter(changed))) for changed in nudged)]


def _numbers(weights: Any) -> list[int]:
    if isinstance(weights, int):
        return [weights]
    return [
        number for part in (weights.values() if isinstance(weights, dict) else weights) for number in _numbers(part)
    ]


def _with_numbers(weights: Any, numbers: Iterator[int]) -> Any:
    if isinstance(weights, int):
        return next(numbers)
    if isinstance(weights, dict):
        return {name: _with_numbers(part, numbers) for name, part in weights.items()}
    return getattr(weights, "_make", type(weights))([_with_numbers(part, numbers) for part in weights])
