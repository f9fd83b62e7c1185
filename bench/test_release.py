"""This build beside the one that `--release` names. A ratio above 1 means that this one is faster."""

import json
import math
import subprocess
import sys
from pathlib import Path
from shutil import which
from statistics import fmean, stdev
from time import perf_counter

import pytest
from side_by_side import all_positions, perft, search, start

from tilefish.engine import GAMES

TARGETS = {"tuned": 1.0, "plain": 1.0, "search": 1.0, "start-up": 1.0}
LEEWAY = 0.02  # of twenty intervals at 95%, one would often miss by chance alone
ROUNDS = 8
# From the start and from a middle game.
TUNED_DEPTHS = {"iro": (4, 4), "linkit": (7, 4), "sitrang": (5, 5), "gryphon": (6, 5), "chess": (6, 5)}
PLAIN_DEPTHS = {"iro": 3, "linkit": 5, "sitrang": 5, "gryphon": 5, "chess": 5}
SEARCH_DEPTHS = {"iro": 9, "linkit": 9, "sitrang": 13, "gryphon": 14, "chess": 13}

pytestmark = pytest.mark.parametrize("game", GAMES)


@pytest.fixture
def compare(request, game, size, figure):
    """`run` maps an engine's path to its work and seconds. It starts a new process, whose luck is part of the noise."""
    release = request.config.getoption("release") or pytest.skip("give --release")
    engines = [Path(sys.executable).with_name("tilefish-engine"), Path(which(release))]

    def measure(column, run, rounds=ROUNDS):
        gains, is_same_work = [], True
        for number in range(size(rounds, 2)):
            order = -1 if number % 2 else 1
            (work, seconds), (their_work, their_seconds) = [run(engine) for engine in engines[::order]][::order]
            gains.append(math.log(work / seconds * their_seconds / their_work))
            is_same_work &= work == their_work
        ratio, target = math.exp(fmean(gains)), TARGETS[column]
        error = ratio * half_interval(gains)
        text = f"{ratio:.2f}x ± {error:.2f}" + ("" if is_same_work else ", other nodes")
        met = is_same_work and ratio + error >= target - LEEWAY
        figure(f"beside the release, {column}, {game}", text, target=f"{target:g}x", met=met, cell=(game, column, text))

    return measure


def half_interval(samples):
    """Of their mean, at 95%. The series is within 1% of Student's t from five samples on."""
    freedom = len(samples) - 1
    return (1.96 + 2.37 / freedom + 3.2 / freedom**2) * stdev(samples) / math.sqrt(len(samples))


def total(runs):
    return tuple(map(sum, zip(*runs, strict=True)))


def test_tuned_perft(game, size, compare):
    jobs = list(zip(all_positions(game), size(TUNED_DEPTHS[game], (3,)), strict=False))

    def run(engine):
        with start([str(engine), "--game", game]) as client:
            return total(perft(client, fen, depth) for fen, depth in jobs)

    compare("tuned", run)


def test_plain_perft(game, size, compare):
    """The protocol has no plain perft, so the `tilefish` beside each engine counts it."""
    arguments = ["perft", game, str(size(PLAIN_DEPTHS[game], 3)), "--plain", "--threads=1", "--json"]

    def run(engine):
        found = json.loads(subprocess.check_output([engine.with_name("tilefish"), *arguments]))
        return found["nodes"], found["seconds"]

    compare("plain", run)


def test_search_to_a_fixed_depth(game, size, compare):
    limit = f"depth {size(SEARCH_DEPTHS[game], 6)}"

    def run(engine):
        with start([str(engine), "--game", game], EvalFile="none") as client:
            return total(search(client, fen, limit) for fen in all_positions(game))

    compare("search", run)


def test_start_to_readyok(game, compare):
    def run(engine):
        began = perf_counter()
        with start([str(engine), "--game", game]):
            return 1, perf_counter() - began

    compare("start-up", run, rounds=15)
