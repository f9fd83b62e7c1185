"""Counts that take the release a minute or more, with a table, by this build and the release."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

import commands
import pytest
from pages import Cell
from side_by_side import all_positions

from tilefish.engine import GAMES

HASH_MB = 1024
MOST_BEYOND_MB = 100
TARGET = 2
PATIENCE = 600
# Which of the game's positions, and the depth. A middle game stands in where no depth from the start takes the
# release 60 to 150 seconds on a Xeon at 2 GHz.
COUNTS = {"iro": (0, 6), "linkit": (3, 6), "sitrang": (0, 8), "gryphon": (1, 7), "chess": (3, 8)}


@pytest.fixture(scope="module")
def runs(request, builds, size):
    """By game, both builds' runs to come. Two go at once, so CPU time is what counts."""

    def command(engine, game):
        place, depth = COUNTS[game]
        options = ["--fen", all_positions(game)[place], f"--hash={HASH_MB}", "--threads=1", "--json"]
        return [engine.with_name("tilefish"), "perft", game, str(size(depth, 4)), *options]

    games = [item.callspec.params["game"] for item in request.session.items if item.path == request.path]
    cores = ThreadPoolExecutor(min(os.cpu_count(), 2))
    yield {
        game: [cores.submit(commands.run, command(engine, game), patience=PATIENCE) for engine in reversed(builds)]
        for game in games
    }
    cores.shutdown(cancel_futures=True)


@pytest.mark.needs("release")
@pytest.mark.parametrize("game", GAMES)
def test_a_deep_count(game, runs, size, figure, cells):
    theirs, ours = (run.result() for run in runs[game])
    count, their_count = (json.loads(run.output)["nodes"] for run in (ours, theirs))
    place, depth = COUNTS[game]
    where = f"middle game {place}" if place else "start"
    ratio, beyond = theirs.cpu_seconds / ours.cpu_seconds, max(ours.peak_mb - HASH_MB, 0)
    found = {
        "count": Cell(f"{where}, depth {size(depth, 4)}: {count:,}", "the release's", count == their_count),
        "CPU time": Cell(f"{ours.cpu_seconds:.1f} s, the release {theirs.cpu_seconds:.1f} s"),
        "speed over the release's": Cell(f"{ratio:.2f}x", f"{TARGET}x", ratio >= TARGET),
        "memory beyond the table": Cell(f"{beyond:.0f} MB", f"{MOST_BEYOND_MB} MB", beyond <= MOST_BEYOND_MB),
    }
    cells |= {(game, column): cell for column, cell in found.items()}
    figure(
        f"beside the release, a deep count, {game}",
        f"{count:,} in {ours.cpu_seconds:.1f} s and {ours.peak_mb:,.0f} MB",
        f"{their_count:,} in {theirs.cpu_seconds:.1f} s",
        f"{ratio:.2f}x",
        f"{TARGET}x, the same count, {HASH_MB + MOST_BEYOND_MB:,} MB",
        all(cell.met for cell in found.values()),
    )
