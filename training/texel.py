"""Texel tuning: fits the weights of a game's hand-written evaluation to self-play."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilefish.engine.errors import InputError
from tilefish.engine.game import Game
from tilefish.engine.network.eval_file import EvalFile
from tilefish.training.samples import samples_of
from tilefish.training.selfplay import SelfPlayGame, play_games

DIFFERENCE_STEP = 8  # large enough that the evaluation's rounding does not hide a weight's effect
L2_PENALTY = 2e-4  # a weight moves by the win scale only if that lowers the mean squared error by this much
STEPS = 12


class Gradients(NamedTuple):
    """One row for each position."""

    score: NDArray[np.float32]
    by_weight: NDArray[np.float32]  # what one more point of each weight adds to the score
    target: NDArray[np.float32]


class FittedWeights(NamedTuple):
    """In the shape of `Game.weights`, with the mean squared errors on the positions that they were fitted to."""

    weights: Any
    error_before: float
    error_after: float


def play_for_gradients(game: Game, nodes: int, games: int, seed: str) -> Gradients:
    return gradients_of(game, play_games(game, EvalFile(None).evaluator(game), nodes, games, seed))


def gradients_of(game: Game, games: Sequence[SelfPlayGame]) -> Gradients:
    """By finite differences, so that the evaluation need not be written twice: a game is replayed for each weight."""
    tables = [samples_of(variant, games).table for variant in _variants(game)]
    scores = np.stack([table["hand_score"] for table in tables], 1).astype(np.float32)
    return Gradients(scores[:, 0], (scores[:, 1:] - scores[:, :1]) / DIFFERENCE_STEP, tables[0]["target"].copy())


def fit_weights(game: Game, parts: Sequence[Gradients]) -> FittedWeights:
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
        curvature = jacobian.T @ jacobian / len(target) + L2_PENALTY * np.eye(len(change))
        change += np.linalg.solve(curvature, jacobian.T @ (target - share) / len(target) - L2_PENALTY * change)
    numbers = [round(number + scale * step) for number, step in zip(_numbers(game.weights), change, strict=True)]
    return FittedWeights(_with_numbers(game.weights, iter(numbers)), errors[0], errors[-1])


def _variants(game: Game) -> list[Game]:
    numbers = _numbers(game.weights)
    shifted = ([*numbers[:i], number + DIFFERENCE_STEP, *numbers[i + 1 :]] for i, number in enumerate(numbers))
    return [game, *(game.with_weights(_with_numbers(game.weights, iter(changed))) for changed in shifted)]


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
