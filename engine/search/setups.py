"""Chooses a setup without sight of the other player's, by evolving candidates against a range of opposing ones."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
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
    """After each round, variations of the better half replace the worse. The seed draws them all."""
    if not game.default_setups:
        return None
    trials: Iterable[int] = range(ROUNDS * OPPONENTS_PER_ROUND)
    if request.limits.movetime is not None:
        request.control.time_limit, trials = request.limits.movetime / 1000, count()
    rng = Random(f"{searcher.seed} {side}")
    sensible, repertoire = game.sensible_setups(rng), game.repertoire()

    def strong_setup() -> str:
        return rng.choice(repertoire) if repertoire else next(sensible)

    opponents = [lambda: game.random_setup(rng), sensible.__next__, strong_setup]
    judge = QuickSearch(game.tuning, searcher.evaluator(game))
    candidates = [Candidate(strong_setup()) for _ in range(CANDIDATES)]
    for trial in trials:
        if trial and trial % OPPONENTS_PER_ROUND == 0:
            candidates = _next_generation(game, candidates, rng)
        opponent = opponents[trial % len(opponents)]()
        shares = [
            prospects(judge, game, side, each.setup, opponent) for each in candidates if not request.control.stopped
        ]
        if len(shares) < len(candidates):
            break
        mean = fmean(shares)
        for candidate, share in zip(candidates, shares, strict=True):
            candidate.add(share - mean)
    return rng.choices(candidates, [exp(each.fitness / game.setup_mixing) for each in candidates])[0].setup


def _next_generation(game: Game, candidates: list[Candidate], rng: Random) -> list[Candidate]:
    parents = sorted(candidates, key=lambda candidate: -candidate.fitness)[: CANDIDATES // 2]
    children = [Candidate(game.vary_setup(parent.setup, rng), parent.fitness - HANDICAP) for parent in parents]
    return [Candidate(parent.setup, parent.fitness) for parent in parents] + children


def prospects(judge: QuickSearch, game: Game, side: int, setup: str, opponent: str) -> float:
    """The share of the point that the player with `setup` may expect."""
    position = game.read_fen(game.join_setups(opponent, setup) if side else game.join_setups(setup, opponent), print)
    judge.clear()
    return for_side(share_of_point(judge.best(position, NODES_PER_TRIAL)[0], game.tuning.win_scale), side)
