"""Finds the best of many setups by successive halving, in compiled games."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from random import Random

from tilefish.arena.play.waiting import map_interruptibly
from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.network.eval_file import EvalFile
from tilefish.engine.search.alphabeta.quick import QuickSearch
from tilefish.training.selfplay import after_random_plies, white_points

NODES = 500
OPENING_PLIES = 4


def halving_rounds(groups: Mapping[str, Sequence[str]]) -> int:
    return max((len(setups) - 1).bit_length() for setups in groups.values())


def best_setups(
    game: Game,
    groups: Mapping[str, Sequence[str]],
    pool: Executor,
    games: int,
    seed: int,
    on_round: Callable[[int], None] = lambda done: None,
) -> dict[str, str]:
    """The best of each group. In a round a group's setups share so many games, against all the groups' survivors."""
    left = {name: list(setups) for name, setups in groups.items()}
    points: Counter[str] = Counter()
    for number in range(halving_rounds(groups)):
        rng = Random(f"{seed} {number}")
        field = [rng.choice(setups) for _ in range(games) for setups in left.values()]
        for name, setups in left.items():
            if len(setups) > 1:
                opponents = field[: max(games // (2 * len(setups)), 1)]
                scores = map_interruptibly(pool, partial(points_against, game, opponents, rng.random()), setups)
                points.update(dict(zip(setups, scores, strict=True)))
                left[name] = sorted(setups, key=lambda setup: -points[setup])[: (len(setups) + 1) // 2]
        on_round(number + 1)
    return {name: setups[0] for name, setups in left.items()}


def points_against(game: Game, opponents: Sequence[str], seed: float, setup: str) -> int:
    """In half points, from a game with each colour against each opponent."""
    rng, points = Random(seed), 0.0
    players = [QuickSearch(game.tuning, EvalFile(None).evaluator(game))] * 2

    def play(white: str, black: str) -> float:
        start = Board(game, game.join_setups(white, black))
        return white_points(after_random_plies(start, OPENING_PLIES, rng), players, NODES)

    for opponent in opponents:
        points += play(setup, opponent) + 1 - play(opponent, setup)
    return round(2 * points)
