"""SPSA: two searches with opposite perturbations play each other, and the parameters move towards the winner's."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from itertools import repeat
from math import exp, log
from random import Random

from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.network.tfnet import EvalFile
from tilefish.engine.search.alphabeta.quick import QuickSearch, share_of_point
from tilefish.engine.search.tuning import Tuning
from tilefish.training.samples import WHITE_POINTS
from tilefish.training.selfplay import MOST_PLIES, is_decided, varied_opening

TUNED = ("aspiration", "futility", "late_moves", "reduction", "rating_weight", "quiescence_plies", "quiescence_moves")
PERTURBATION = 0.45  # numbers are perturbed, and move, by factors; this is the logarithm of one
FIRST_STEP = 0.02  # for each point by which one player leads after a pair of games
PAIRS_PER_ROUND = 16
JUDGE_NODES = 200
LOPSIDED = 0.25  # an opening in which a player expects less than this share of the point is drawn again
OPENING_ATTEMPTS = 20


def tune_search(game: Game, pool: Executor, games: int, nodes: int, seed: int) -> Iterator[tuple[int, Tuning]]:
    """The games played, and the tuning so far, after each round."""
    rng = Random(seed)
    logs = [log(getattr(game.tuning, name)) for name in TUNED]
    rounds = -(-games // (2 * PAIRS_PER_ROUND))
    for number in range(rounds):
        deltas = [[rng.choice((-1, 1)) for _ in TUNED] for _ in range(PAIRS_PER_ROUND)]
        players = [[_tuning(game, logs, delta, way) for way in (PERTURBATION, -PERTURBATION)] for delta in deltas]
        seeds = [rng.random() for _ in deltas]
        step = FIRST_STEP * (1 - 0.8 * number / rounds)
        for delta, lead in zip(deltas, pool.map(play_pair, repeat(game), players, repeat(nodes), seeds), strict=True):
            logs = [max(value + step * lead * sign, 0) for value, sign in zip(logs, delta, strict=True)]
        yield min(2 * PAIRS_PER_ROUND * (number + 1), games), _tuning(game, logs, deltas[0], 0)


def play_pair(game: Game, tunings: Sequence[Tuning], nodes: int, seed: float) -> float:
    """The first player's points less one, over both colours of one opening."""
    players = [QuickSearch(tuning, EvalFile(None).network_for(game)) for tuning in tunings]
    board = _open_game(game, players[0], Random(seed))
    return _white_points(board, players, nodes) - _white_points(board, players[::-1], nodes)


def _tuning(game: Game, logs: Sequence[float], delta: Sequence[int], way: float) -> Tuning:
    numbers = (round(exp(value + way * sign)) for value, sign in zip(logs, delta, strict=True))
    return game.tuning._replace(**dict(zip(TUNED, numbers, strict=True)))


def _open_game(game: Game, judge: QuickSearch, rng: Random) -> Board:
    for _ in range(OPENING_ATTEMPTS):
        board = varied_opening(game, rng)
        if board.result() == "*":
            share = share_of_point(judge.best(board.position, JUDGE_NODES)[0], game.tuning.win_scale)
            if LOPSIDED < share < 1 - LOPSIDED:
                break
    return board


def _white_points(board: Board, players: Sequence[QuickSearch], nodes: int) -> float:
    position = board.position.clone()
    for player in players:
        player.clear()
    for _ in range(MOST_PLIES):
        if position.result() != "*":
            break
        score, code = players[position.side].best(position, nodes, exactly=True)
        if is_decided(share_of_point(score, board.game.tuning.win_scale)):
            return float((score > 0) != position.side)
        position.play(code)
    return WHITE_POINTS.get(position.result(), 0.5)
