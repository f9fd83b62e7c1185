"""What a roster's pieces are worth, by logistic regression of self-play's results on the material."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilefish.engine.board import Board
from tilefish.engine.errors import InputError
from tilefish.engine.game import Game
from tilefish.engine.network.eval_file import EvalFile
from tilefish.engine.piece_values import Kind, PieceValues
from tilefish.engine.search.alphabeta.quick import QuickSearch, for_side, share_of_point
from tilefish.training.selfplay import WHITE_POINTS, SelfPlayGame, after_random_plies, play_out

OPENING_PLIES = 4
USUAL_MISTAKE = 200  # of a roster's value; a piece that is seldom seen moves less than its few games say
STEPS = 12
STRIDE = 3  # neighbouring positions say much the same, so only one in so many is kept


class Material(NamedTuple):
    """The quiet positions of one game, from White's side."""

    rows: NDArray[np.float64]  # the lead by the present values; 1; the mover's sign; the lead in each kind of piece
    head_start: NDArray[np.float64]  # the lead in each kind of piece when the game began
    points: float


class Worth(NamedTuple):
    """A value, and half of its 95% interval."""

    value: int
    error: int


def play_for_material(game: Game, nodes: int, games: int, seed: str) -> list[Material]:
    """From random sets, so that a piece is not known by the company that it keeps."""
    rng, search = Random(seed), QuickSearch(game.tuning, EvalFile(None).evaluator(game))
    starts = (Board(game, game.join_setups(game.random_setup(rng), game.random_setup(rng))) for _ in range(games))
    played = (play_out(after_random_plies(start, OPENING_PLIES, rng), search, nodes, rng) for start in starts)
    values = game.piece_values()
    return [material for each in played if len((material := material_of(game, values, each)).rows)]


def material_of(game: Game, values: PieceValues, played: SelfPlayGame) -> Material:
    """A position is quiet if neither the move before it nor the one after it takes a piece."""
    board = Board(game, played.fen)
    worth, levels = {**values.standard, **values.of_roster}, board.levels()

    def lead_in(letters: Iterable[str]) -> dict[Kind, int]:
        lead = dict.fromkeys(worth, 0)
        for letter in letters:
            lead[letter.upper(), levels.get(letter, 1)] += 1 if letter.isupper() else -1
        return lead

    at_first, plies = lead_in(board.pieces().values()), []
    for move in played.moves:
        plies.append((board.position.side, list(board.pieces().values())))
        board.push(move)
    rows = []
    for (_, before), (side, letters), (_, after) in zip(plies, plies[1:], plies[2:], strict=False):
        if len(before) == len(after):
            lead = lead_in(letters)
            total = sum(worth[kind] * count for kind, count in lead.items())
            rows.append([total / game.tuning.win_scale, 1, 1 - 2 * side, *(lead[kind] for kind in values.of_roster)])
    expected = for_side(share_of_point(played.scores[-1], game.tuning.win_scale), plies[-1][0]) if plies else 0.5
    head_start = np.array([at_first[kind] for kind in values.of_roster], np.float64)
    return Material(np.array(rows[::STRIDE], np.float64), head_start, WHITE_POINTS.get(played.result, expected))


def fit_values(game: Game, games: Sequence[Material]) -> dict[Kind, Worth]:
    """By Newton's steps. Each game counts once, and the errors allow for its positions' sharing one result.

    A value is what it costs to lose the piece. To have begun with it tells more, such as the checks that it has given,
    so the head start has terms of its own, which are then dropped.
    """
    present, scale = game.piece_values().of_roster, game.tuning.win_scale
    if len(games) <= len(present):
        raise InputError(f"{len(games)} games cannot measure {len(present)} values; ask for more --games")
    sizes = np.array([len(each.rows) for each in games])
    head_starts = np.repeat([each.head_start for each in games], sizes, axis=0)
    rows = np.hstack([np.concatenate([each.rows for each in games]), head_starts])
    points, weights = np.repeat([each.points for each in games], sizes), np.repeat(1 / sizes, sizes)
    usual = np.eye(rows.shape[1])[0]
    precision = np.diag([1, 1, 1, *[(scale / USUAL_MISTAKE) ** 2] * 2 * len(present)])
    fitted = usual.copy()
    for _ in range(STEPS):
        share = 0.5 + 0.5 * np.tanh(rows @ fitted / 2)
        pulls = np.add.reduceat(rows * (weights * (points - share))[:, None], sizes.cumsum() - sizes)
        inverse = np.linalg.inv(rows.T @ (rows * (weights * share * (1 - share))[:, None]) + precision)
        fitted += inverse @ (pulls.sum(0) - precision @ (fitted - usual))
    if fitted[0] <= 0:
        raise InputError("material decided too few of the games to set the values' scale; ask for more --games")
    errors = 1.96 * np.sqrt(np.diag(inverse @ (pulls.T @ pulls + precision) @ inverse))
    unit, of_pieces = scale / fitted[0], slice(3, 3 + len(present))
    return {
        kind: Worth(round(value + unit * change), round(unit * error))
        for (kind, value), change, error in zip(present.items(), fitted[of_pieces], errors[of_pieces], strict=True)
    }
