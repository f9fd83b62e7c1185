"""SPSA: two searches with opposite perturbations play each other, and the parameters move towards the winner's."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from itertools import repeat
from random import Random

from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.network.eval_file import EvalFile
from tilefish.engine.search.alphabeta.quick import QuickSearch, play_game, share_of_point
from tilefish.engine.search.tuning import RANGES, Tuning
from tilefish.training.selfplay import MOST_PLIES, WHITE_POINTS, varied_opening

TUNED = {name: limits for name, limits in RANGES.items() if limits.step}
FIRST_GAIN = 0.03  # of a parameter's step, for each point by which one player leads after a pair of games
PAIRS_PER_ROUND = 16
JUDGE_NODES = 500
LOPSIDED = 0.3  # an opening in which a player expects less than this share of the point is drawn again
OPENING_ATTEMPTS = 20
DECISIVE = 4  # times `win_scale`: such a score ends a game


def tune_search(game: Game, pool: Executor, games: int, nodes: int, seed: int) -> Iterator[tuple[int, Tuning]]:
    """The games played, and the tuning so far, after each round."""
    rng = Random(seed)
    values = [float(getattr(game.tuning, name)) for name in TUNED]
    rounds = -(-games // (2 * PAIRS_PER_ROUND))
    for number in range(rounds):
        deltas = [[rng.choice((-1, 1)) for _ in TUNED] for _ in range(PAIRS_PER_ROUND)]
        players = [[_tuning(game, _moved(values, delta, way)) for way in (1, -1)] for delta in deltas]
        seeds = [rng.random() for _ in deltas]
        gain = FIRST_GAIN * (1 - 0.8 * number / rounds)
        for delta, lead in zip(deltas, pool.map(play_pair, repeat(game), players, repeat(nodes), seeds), strict=True):
            values = _moved(values, delta, gain * lead)
        yield min(2 * PAIRS_PER_ROUND * (number + 1), games), _tuning(game, values)


def play_pair(game: Game, tunings: Sequence[Tuning], nodes: int, seed: float) -> float:
    """The first player's points less one, over both colours of one opening."""
    players = [QuickSearch(tuning, EvalFile(None).evaluator(game), hash_mb=4) for tuning in tunings]
    board = _open_game(game, players[0], Random(seed))
    return _white_points(board, players, nodes) - _white_points(board, players[::-1], nodes)


def _moved(values: Sequence[float], delta: Sequence[int], steps: float) -> list[float]:
    return [
        min(max(value + steps * sign * limits.step, limits.least), limits.most)
        for value, sign, limits in zip(values, delta, TUNED.values(), strict=True)
    ]


def _tuning(game: Game, values: Sequence[float]) -> Tuning:
    return game.tuning._replace(**dict(zip(TUNED, map(round, values), strict=True)))


def _open_game(game: Game, judge: QuickSearch, rng: Random) -> Board:
    for _ in range(OPENING_ATTEMPTS):
        board = varied_opening(game, rng)
        if board.result() == "*":
            share = share_of_point(judge.best(board.position, JUDGE_NODES)[0], game.tuning.win_scale)
            if LOPSIDED < share < 1 - LOPSIDED:
                break
    return board


def _white_points(board: Board, players: Sequence[QuickSearch], nodes: int) -> float:
    position, decisive = board.position.copy(), DECISIVE * board.game.tuning.win_scale
    for player in players:
        player.clear()
    _, scores, _ = play_game(players, position, nodes=nodes, exactly=True, most_plies=MOST_PLIES, decisive=decisive)
    if not scores or abs(scores[-1]) < decisive:
        return WHITE_POINTS.get(position.result(), 0.5)
    position.take_back()
    return float((scores[-1] > 0) != position.side)
