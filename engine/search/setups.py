"""Chooses a setup without sight of the other player's, by trying candidates against a range of opposing ones."""

from __future__ import annotations

from itertools import count, islice
from math import tanh
from random import Random

from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.search.job import Job, Limits
from tilefish.engine.search.searcher import Searcher

CANDIDATES = 16
OPPONENTS_PER_ROUND = 6
NODES_PER_TRIAL = 600


def choose_setup(searcher: Searcher, game: Game, side: int, job: Job) -> str | None:
    """Each round drops the worse half of the candidates. The seed draws them, so the choice cannot be predicted."""
    if not game.default_setups:
        return None
    if job.limits.movetime is not None:
        job.control.time_limit = job.limits.movetime / 1000
    rng = Random(f"{searcher.seed} {side}")
    sensible = game.sensible_setups(rng)
    judge = Searcher(hash_mb=1)
    totals = dict.fromkeys(islice(sensible, CANDIDATES), 0.0)
    for trial in count(1):
        opponent = next(sensible) if trial % 2 else game.random_setup(rng)
        scores = {}
        for candidate in totals:
            if job.control.stopped or len(totals) == 1:
                return max(totals, key=totals.__getitem__)
            scores[candidate] = prospects(judge, game, side, candidate, opponent)
        ranked = sorted(totals, key=lambda candidate: -totals[candidate] - scores[candidate])
        kept = ranked if trial % OPPONENTS_PER_ROUND else ranked[: (len(ranked) + 1) // 2]
        totals = {candidate: totals[candidate] + scores[candidate] for candidate in kept}
    raise AssertionError("the rounds end with one candidate")


def prospects(judge: Searcher, game: Game, side: int, setup: str, opponent: str, nodes: int = NODES_PER_TRIAL) -> float:
    """From -1 to 1, for the player with `setup`."""
    board = Board(game, game.join_setups(opponent, setup) if side else game.join_setups(setup, opponent))
    cp, mate = judge.run(board, Job(Limits(nodes=nodes))).score
    for_white = tanh(cp / (2 * game.tuning.win_scale)) if cp is not None else 1 if mate and mate > 0 else -1
    return -for_white if side else for_white
