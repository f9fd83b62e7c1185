"""The mutation benchmark: with no flags, `verify` finds each fault planted in a slow engine, and passes the right one.

`-k linkit` runs one game, and `-k` with a fault's name runs that fault.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
from slow_engine.planting import MODULES, all_faults, engine_words

TILEFISH = Path(sys.executable).with_name("tilefish")


def verify(game, fault=None):
    """The exit status, the report and the seconds taken. `--json` changes only how the report is written."""
    command = [TILEFISH, "verify", game, "--engine", engine_words(game, fault), "--json"]
    started = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode in (0, 1), done.stderr
    return done.returncode, json.loads(done.stdout), time.perf_counter() - started


@pytest.fixture(scope="module")
def tried():
    """For each fault that was tried, the seconds in which it was found, or None."""
    return {}


@pytest.mark.parametrize("game", MODULES)
def test_the_right_engine_passes(game, figure):
    status, report, seconds = verify(game)
    assert (status, report["ok"]) == (0, True), report
    figure(f"verify, {game}, the right slow engine", f"{report['positions']:,} positions in {seconds:.0f} s")


@pytest.mark.parametrize("fault", all_faults(), ids=str)
def test_a_planted_fault_is_found(fault, tried):
    tried[fault] = None
    status, report, seconds = verify(fault.game, fault)
    assert status == 1, f"missed: {fault.wrong_rule} It shows at: position fen {fault.fen} moves {fault.moves}"
    assert report["kind"] not in ("crash", "hang"), report
    tried[fault] = seconds


@pytest.mark.parametrize("game", MODULES)
def test_the_count_found(game, tried, figure):
    outcomes = [seconds for fault, seconds in tried.items() if fault.game == game]
    if not outcomes:
        pytest.skip("none of this game's faults was tried")
    found = [seconds for seconds in outcomes if seconds is not None]
    times = f", in {sum(found):.0f} s, the slowest in {max(found):.1f} s" if found else ""
    ours = f"{len(found)} of {len(outcomes)} found{times}"
    figure(f"verify, {game}, planted faults", ours, target="all", met=len(found) == len(outcomes))
