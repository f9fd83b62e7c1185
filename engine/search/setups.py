"""Chooses a setup without sight of the other player's, by breeding candidates against a range of opposing ones."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice
from math import exp
from random import Random
from statistics import fmean

from tilefish.engine.game import Game
from tilefish.engine.search.job import Job
from tilefish.engine.search.quick import QuickSearch, share_of_point
from tilefish.engine.search.searcher import Searcher

CANDIDATES = 8
OPPONENTS_PER_ROUND = 4
ROUNDS = 16
NODES_PER_TRIAL = 100
DOUBT = 2  # a candidate is taken to have met so many more opponents, and to have done no better than the others
MIXING = 0.01  # a candidate whose share of the point is this much lower is chosen e times less often


@dataclass
class Candidate:
    setup: str
    lead: float = 0  # over the others' mean, summed over the opponents
    opponents: int = 0

    @property
    def merit(self) -> float:
        return self.lead / (self.opponents + DOUBT)


def choose_setup(searcher: Searcher, game: Game, side: int, job: Job) -> str | None:
    """After each round, variations of the better half replace the worse. The seed draws them all."""
    if not game.default_setups:
        return None
    if job.limits.movetime is not None:
        job.control.time_limit = job.limits.movetime / 1000
    rng = Random(f"{searcher.seed} {side}")
    sensible = game.sensible_setups(rng)
    judge = QuickSearch(game.tuning, searcher.network_for(game))
    candidates = [Candidate(setup) for setup in islice(sensible, CANDIDATES)]
    for trial in range(ROUNDS * OPPONENTS_PER_ROUND):
        if trial and trial % OPPONENTS_PER_ROUND == 0:
            parents = sorted(candidates, key=lambda candidate: -candidate.merit)[: CANDIDATES // 2]
            candidates = [Candidate(parent.setup, parent.merit * DOUBT) for parent in parents]
            candidates += [Candidate(game.vary_setup(parent.setup, rng), parent.lead) for parent in candidates]
        opponent = next(sensible) if trial % 2 else game.random_setup(rng)
        shares = [
            prospects(judge, game, side, candidate.setup, opponent)
            for candidate in candidates
            if not job.control.stopped
        ]
        if len(shares) < len(candidates):
            break
        mean = fmean(shares)
        for candidate, share in zip(candidates, shares, strict=True):
            candidate.lead += share - mean
            candidate.opponents += 1
    return rng.choices(candidates, [exp(candidate.merit / MIXING) for candidate in candidates])[0].setup


def prospects(judge: QuickSearch, game: Game, side: int, setup: str, opponent: str) -> float:
    """The share of the point that the player with `setup` may expect."""
    position = game.read_fen(game.join_setups(opponent, setup) if side else game.join_setups(setup, opponent), print)
    judge.clear()
    for_white = share_of_point(judge.best(position, NODES_PER_TRIAL)[0], game.tuning.win_scale)
    return 1 - for_white if side else for_white
