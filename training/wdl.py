"""Fits a game's model of wins, draws and losses to self-play, and compares a model with what happened."""

from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilefish.engine.errors import InputError
from tilefish.engine.game import Game
from tilefish.engine.network.eval_file import EvalFile
from tilefish.engine.search.alphabeta.quick import QuickSearch, play_game
from tilefish.engine.search.alphabeta.root import PROVEN
from tilefish.engine.search.wdl import WdlModel
from tilefish.training.selfplay import WHITE_POINTS, varied_opening

MOST_PLIES = 1000
PLIES_APART = 3  # of the positions that are kept; odd, so that both players' are
BAND_EDGES = (0.25, 0.75, 1.5, 3)  # times `win_scale`
STEPS, NUDGE, DAMPING = 60, 1e-5, 1e-4

Floats = NDArray[np.float64]
# A row for each position: the arguments of `WdlModel.chances`, and the points that the mover got.
Outcomes = Floats


class Band(NamedTuple):
    """The positions in which the leader's score is from `least` up to the next band's."""

    least: int
    positions: int
    stated: Floats  # the leader's shares of wins, draws and losses
    happened: Floats


def play_for_outcomes(game: Game, nodes: int, games: int, seed: str) -> Outcomes:
    """Games go on until the end, or a proof of it."""
    rng, search, rows = Random(seed), QuickSearch(game.tuning, EvalFile(None).evaluator(game)), []
    for _ in range(games):
        position = varied_opening(game, rng).position
        search.clear()
        _, scores, _ = play_game(
            (search, search), position, nodes=nodes, exactly=False, most_plies=MOST_PLIES, decisive=PROVEN
        )
        white_points, first = WHITE_POINTS.get(position.result(), 0.5), rng.randrange(PLIES_APART)
        for ply, score in reversed(list(enumerate(scores))):
            position.take_back()
            if abs(score) >= PROVEN:
                white_points = float((score > 0) != position.side)
            elif ply % PLIES_APART == first:
                points = 1 - white_points if position.side else white_points
                rows.append((score / game.tuning.win_scale, len(game.pieces(position)), position.clock, points))
    return np.array(rows).reshape(-1, 4)


def fit_wdl(outcomes: Outcomes) -> WdlModel:
    """The likeliest, by Fisher scoring."""
    if not len(outcomes):
        raise InputError("self-play gave no positions to learn from; ask for more --games")
    numbers, happened = np.array(WdlModel()), _happened(outcomes).ravel()
    unit = np.eye(len(numbers))

    def stated(numbers: Floats) -> Floats:
        return _stated(WdlModel(*numbers), outcomes).ravel()

    for _ in range(STEPS):
        chances = stated(numbers)
        slopes = np.array([stated(numbers + NUDGE * way) - chances for way in unit]) / NUDGE
        weighted = slopes / np.maximum(chances, 1e-6) / len(outcomes)
        step = np.linalg.solve(weighted @ slopes.T + DAMPING * unit, weighted @ (happened - chances))
        numbers += step / max(2 * np.abs(step).max(), 1)
        numbers[WdlModel._fields.index("power")] = np.clip(WdlModel(*numbers).power, 0.5, 2)
    return WdlModel(*numbers.round(2).tolist())


def bands(game: Game, model: WdlModel, outcomes: Outcomes) -> list[Band]:
    """Those that have any position. A model is the same for both players, so each position counts for its leader."""
    outcomes = outcomes.copy()
    behind = outcomes[:, 0] < 0
    outcomes[behind, 0], outcomes[behind, 3] = -outcomes[behind, 0], 1 - outcomes[behind, 3]
    numbers = np.digitize(outcomes[:, 0], BAND_EDGES)
    return [
        Band(round(least * game.tuning.win_scale), len(rows), _stated(model, rows).mean(0), _happened(rows).mean(0))
        for number, least in enumerate((0, *BAND_EDGES))
        if len(rows := outcomes[numbers == number])
    ]


def _stated(model: WdlModel, outcomes: Outcomes) -> Floats:
    win, loss = model.chances(outcomes[:, 0], outcomes[:, 1], outcomes[:, 2], np)
    return np.column_stack([win, 1 - win - loss, loss])


def _happened(outcomes: Outcomes) -> Floats:
    return np.equal(outcomes[:, 3:], [1, 0.5, 0]).astype(np.float64)
