"""This build beside the one that `--release` names. A ratio above 1 means that this one is faster."""

import json
import math
from statistics import fmean, stdev
from time import perf_counter

import commands
import counters
import pytest
from counters import PLAIN_DEPTHS, STAGES, depth_for
from side_by_side import all_positions, positions, start

from tilefish.engine import GAMES, Board

LEEWAY = 0.02  # of twenty intervals at 95%, one would often miss by chance alone
ROUNDS = 6
# From the start and from a middle game.
TUNED_DEPTHS = {"iro": (4, 4), "linkit": (7, 4), "sitrang": (5, 5), "gryphon": (6, 5), "chess": (6, 5)}
PLAIN_NODES = 5_000_000  # a smaller count is repeated
# The first call is left out, since it loads the evaluation.
TIME_A_CALL = """
import sys, time
from tilefish.engine import Board, search
board, calls = Board(sys.argv[1]), int(sys.argv[2])
search(board, nodes=1)
began = time.perf_counter()
for _ in range(calls):
    search(board, nodes=1)
print(time.perf_counter() - began)
"""

pytestmark = [pytest.mark.needs("release"), pytest.mark.parametrize("game", GAMES)]


@pytest.fixture
def compare(builds, game, size, figure):
    """`run` maps an engine's path to its work and seconds. It starts a new process, whose luck is part of the noise."""

    def measure(column, target, run, rounds=ROUNDS):
        gains, is_same_work = [], True
        for number in range(size(rounds, 2)):
            order = -1 if number % 2 else 1
            (work, seconds), (their_work, their_seconds) = [run(engine) for engine in builds[::order]][::order]
            gains.append(math.log(work / seconds * their_seconds / their_work))
            is_same_work &= work == their_work
        ratio = math.exp(fmean(gains))
        error = ratio * half_interval(gains)
        text = f"{ratio:.2f}x ± {error:.2f}" + ("" if is_same_work else ", other nodes")
        # A gain has to be shown, and so has a loss.
        met = is_same_work and (ratio >= target if target > 1 else ratio + error >= target - LEEWAY)
        cell = game, column, text
        figure(f"beside the release, {column}, {game}", text, target=f"{target:g}x", met=met, cell=cell)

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
            return total(counters.of_engine(client)(fen, depth) for fen, depth in jobs)

    compare("tuned", 1, run, rounds=10)


@pytest.mark.parametrize("stage", STAGES)
def test_plain_perft(game, stage, size, compare, tmp_path):
    """The protocol has no plain perft, so the `tilefish` beside each engine counts it, as a suite that it checks."""
    depth, suite = size(depth_for(PLAIN_DEPTHS, game, stage), 2), tmp_path / "suite.epd"
    counts = {fen: Board(game, fen).perft(depth) for fen in positions(game)[stage]}
    repeats = size(math.ceil(PLAIN_NODES / sum(counts.values())), 1)
    suite.write_text("".join(f"{fen} ;D{depth} {count}\n" for fen, count in counts.items()) * repeats)

    def run(engine):
        command = [engine.with_name("tilefish"), "perft", game, "--suite", suite, "--plain", "--threads=1", "--json"]
        found = json.loads(commands.run(command).output)
        return found["checked"], found["seconds"]

    compare(f"plain, {stage}", 1.5, run)


def test_start_to_readyok(game, compare):
    def run(engine):
        began = perf_counter()
        with start([str(engine), "--game", game]):
            return 1, perf_counter() - began

    compare("start-up", 1, run, rounds=15)


def test_a_call_of_search(game, size, compare):
    calls = size(100, 2)

    def run(engine):
        return calls, float(
            commands.run([engine.with_name("python"), "-P", "-c", TIME_A_CALL, game, str(calls)]).output
        )

    compare("a call", 20, run)
