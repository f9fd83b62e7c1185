"""Grows a repertoire of setups by best replies, and mixes it by the equilibrium of its results (double oracle)."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import chain, islice
from random import Random
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from tilefish.arena.play.waiting import map_interruptibly
from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.network.eval_file import EvalFile
from tilefish.engine.search.alphabeta.quick import QuickSearch
from tilefish.engine.search.setups import CANDIDATES, drawn, evolve, prospects
from tilefish.training.selfplay import white_points

Mix = Mapping[str, float]

FIRST_SETUPS = 6  # where there is no repertoire to go on from
REPLIES_A_ROUND = 2
MOST_SETUPS = 32  # then the least used make room, so that a round's games do not grow without end
PAIRS_OF_GAMES = 4  # between any two setups
TRIALS = 600  # of an evolution
FINAL_PAIRS = 25  # among the evolutions' winners, for each unit of effort
SOFTNESS = 0.025  # a setup that scores so much less against the mix is drawn e times less often
LEAST_SHARE = 0.004


def grow_repertoire(game: Game, pool: Executor, games: int, nodes: int, seed: int) -> Iterator[tuple[int, Mix]]:
    """The games played, and the mix so far, after each round. A setup and its mirror image count as one."""
    rng = Random(seed)
    newcomers: Sequence[str] = game.repertoire() or list(islice(game.sensible_setups(rng), FIRST_SETUPS))
    setups: list[str] = []
    leads: dict[tuple[str, str], float] = {}
    played = 0
    while True:
        known = len(setups)
        setups = list(dict.fromkeys([*setups, *(min(each, game.mirror_setup(each)) for each in newcomers)]))
        opponents = [setups[:place] * PAIRS_OF_GAMES for place in range(known, len(setups))]
        for place, scores in enumerate(_rows_of_scores(game, pool, setups[known:], opponents, nodes, rng), known):
            for first, other in enumerate(setups[:place]):
                leads[setups[place], other] = fmean(scores[first::place]) - 0.5
                leads[other, setups[place]] = -leads[setups[place], other]
        # A round whose replies were all known counts too, so that a game with few setups comes to an end.
        played += 2 * PAIRS_OF_GAMES * max(sum(range(known, len(setups))), len(setups))
        found = equilibrium(np.array([[leads.get((own, other), 0) for other in setups] for own in setups]))
        shares = Counter(dict(zip(setups, found, strict=True)))
        mix = _with_mirrors(game, shares)
        yield min(played, games), mix
        if played >= games:
            return
        setups = [setup for setup, _ in shares.most_common(MOST_SETUPS - REPLIES_A_ROUND)]
        newcomers = _evolved_replies(game, mix, pool, REPLIES_A_ROUND, rng)


def equilibrium(leads: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each strategy's share, given the row's lead over the column. It is the logit equilibrium, since the exact one
    would stake all on the luck in a few games; and it is found by mirror descent."""
    step, logits = 0.08, np.zeros(len(leads))
    for _ in range(round(12 / (step * SOFTNESS))):
        shares: NDArray[np.float64] = np.exp(logits) / np.exp(logits).sum()
        logits = (logits + step * leads @ shares) / (1 + step * SOFTNESS)
    return shares


def best_reply(game: Game, mix: Mix, pool: Executor, nodes: int, effort: int, seed: int) -> str:
    """With so many times the trials that the repertoire gave a reply, and games to choose among the evolutions."""
    rng = Random(seed)
    left = list(dict.fromkeys(_evolved_replies(game, mix, pool, effort, rng)))
    points: dict[str, float] = dict.fromkeys(left, 0)
    while len(left) > 1:
        opponents = drawn(mix, FINAL_PAIRS * effort // len(left), rng)
        rows = _rows_of_scores(game, pool, left, [opponents] * len(left), nodes, rng)
        for setup, scores in zip(left, rows, strict=True):
            points[setup] += sum(scores)
        left = sorted(left, key=points.__getitem__)[len(left) // 2 :]
    return left[0]


def _rows_of_scores(
    game: Game, pool: Executor, setups: list[str], opponents: list[list[str]], nodes: int, rng: Random
) -> Iterator[list[float]]:
    """For each setup, against its own list of opponents."""
    seeds = [rng.random() for _ in setups]
    return map_interruptibly(pool, partial(scores_against, game), setups, opponents, [nodes] * len(setups), seeds)


def _evolved_replies(game: Game, mix: Mix, pool: Executor, count: int, rng: Random) -> list[str]:
    return list(map_interruptibly(pool, partial(evolved_reply, game, mix), [rng.random() for _ in range(count)]))


def evolved_reply(game: Game, mix: Mix, seed: float) -> str:
    """What does best against the mix by short searches. Half of the evolutions begin from the mix itself."""
    rng, listed = Random(seed), list(chain(*game.faction_setups().values()))
    first = drawn(mix, CANDIDATES, rng) if rng.random() < 0.5 else list(islice(game.sensible_setups(rng), CANDIDATES))
    candidates = evolve(
        partial(prospects, QuickSearch(game.tuning, EvalFile(None).evaluator(game)), game),
        first,
        lambda setup: rng.choice(listed) if listed else game.vary_setup(setup, rng),
        ((number % 2, opponent) for number, opponent in enumerate(drawn(mix, TRIALS, rng))),
    )
    return max(candidates, key=lambda candidate: candidate.fitness).setup


def scores_against(game: Game, setup: str, opponents: Sequence[str], nodes: int, seed: float) -> list[float]:
    """For each opponent or its mirror image, from a game with each colour. The nodes vary, so that the games do."""
    rng = Random(seed)
    players = [QuickSearch(game.tuning, EvalFile(None).evaluator(game)) for _ in range(2)]

    def play(white: str, black: str) -> float:
        board = Board(game, game.join_setups(white, rng.choice([black, game.mirror_setup(black)])))
        return white_points(board, players, round(nodes * rng.uniform(0.7, 1.3)))

    return [(play(setup, opponent) + 1 - play(opponent, setup)) / 2 for opponent in opponents]


def repertoire_text(mix: Mix) -> str:
    return "\n".join(f"{setup} {share:.2%}" for setup, share in mix.items())


def _with_mirrors(game: Game, shares: Counter[str]) -> Mix:
    kept = {setup: share for setup, share in shares.most_common() if share >= LEAST_SHARE}
    mix: dict[str, float] = {}
    for setup, share in kept.items():
        for image in (setup, game.mirror_setup(setup)):
            mix[image] = mix.get(image, 0) + share / sum(kept.values()) / 2
    return mix
