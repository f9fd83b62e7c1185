"""Chooses a setup without sight of the other player's: from the game's mix, or else by evolving candidates."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from math import exp
from random import Random
from statistics import fmean

from tilefish.engine.game import Game
from tilefish.engine.search.alphabeta.quick import QuickSearch, for_side, share_of_point
from tilefish.engine.search.limits import SearchRequest
from tilefish.engine.search.manager import SearchManager

CANDIDATES = 8
OPPONENTS_PER_ROUND = 12
ROUNDS = 4  # unless a movetime is given
NODES_PER_TRIAL = 100
INHERITED = 6  # a candidate's earlier rounds, or its parent's, count as so many opponents
HANDICAP = 0.005  # in the share of the point; most variations are for the worse

Trial = tuple[int, str]  # the candidates' side, and the setup that they face


@dataclass
class Candidate:
    """A setup of the population, and its fitness."""

    setup: str
    fitness: float = 0  # its mean lead over the other candidates
    opponents: int = 0

    def add(self, lead: float) -> None:
        """Counts its lead against one more opponent."""
        self.opponents += 1
        self.fitness += (lead - self.fitness) / (self.opponents + INHERITED)


def choose_setup(searcher: SearchManager, game: Game, side: int, request: SearchRequest) -> str | None:
    """A mix takes no time, and a search could only make it easier to reply to."""
    if mix := game.setup_mix():
        return drawn(mix, 1, Random(f"{searcher.seed} {side}"))[0]
    return search_setup(searcher, game, side, request)


def drawn(mix: Mapping[str, float], count: int, rng: Random) -> list[str]:
    return rng.choices(list(mix), list(mix.values()), k=count)


def search_setup(searcher: SearchManager, game: Game, side: int, request: SearchRequest) -> str | None:
    """The seed draws whatever is left to chance."""
    if not game.default_setups:
        return None
    rng = Random(f"{searcher.seed} {side}")
    most_trials: int | None = ROUNDS * OPPONENTS_PER_ROUND
    if request.limits.movetime is not None:
        request.control.time_limit, most_trials = request.limits.movetime / 1000, None
    sensible, repertoire = game.sensible_setups(rng), game.repertoire()

    def strong_setup() -> str:
        return rng.choice(repertoire) if repertoire else next(sensible)

    opponents = cycle([lambda: game.random_setup(rng), sensible.__next__, strong_setup])
    candidates = evolve(
        partial(prospects, QuickSearch(game.tuning, searcher.evaluator(game)), game),
        [strong_setup() for _ in range(CANDIDATES)],
        lambda setup: game.vary_setup(setup, rng),
        ((side, draw()) for draw in islice(opponents, most_trials)),
        lambda: request.control.stopped,
    )
    return rng.choices(candidates, [exp(each.fitness / game.setup_mixing) for each in candidates])[0].setup


def evolve(
    judge: Callable[[int, str, str], float],
    setups: Sequence[str],
    vary: Callable[[str], str],
    trials: Iterable[Trial],
    is_stopped: Callable[[], bool] = lambda: False,
) -> list[Candidate]:
    """The last population. After each round of trials, variations of the better half replace the worse."""
    candidates = list(map(Candidate, setups))
    for number, (side, opponent) in enumerate(trials):
        if number and number % OPPONENTS_PER_ROUND == 0:
            candidates = _next_generation(candidates, vary)
        shares = [judge(side, each.setup, opponent) for each in candidates if not is_stopped()]
        if len(shares) < len(candidates):
            break
        mean = fmean(shares)
        for candidate, share in zip(candidates, shares, strict=True):
            candidate.add(share - mean)
    return candidates


def _next_generation(candidates: list[Candidate], vary: Callable[[str], str]) -> list[Candidate]:
    parents = sorted(candidates, key=lambda candidate: -candidate.fitness)[: len(candidates) // 2]
    children = [Candidate(vary(parent.setup), parent.fitness - HANDICAP) for parent in parents]
    return [Candidate(parent.setup, parent.fitness) for parent in parents] + children


def prospects(judge: QuickSearch, game: Game, side: int, setup: str, opponent: str) -> float:
    """The share of the point that the player with `setup` may expect."""
    position = game.read_fen(game.join_setups(opponent, setup) if side else game.join_setups(setup, opponent), print)
    judge.clear()
    return for_side(share_of_point(judge.best(position, NODES_PER_TRIAL)[0], game.tuning.win_scale), side)
