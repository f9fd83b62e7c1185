"""What the referee makes of an engine's time and of its scores."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack

import pytest
from arena_support import journal, match, tilefish, unruly

from tilefish.arena.engines.heartbeat import Heartbeat
from tilefish.arena.engines.move_limits import MoveLimits, TimeControl
from tilefish.arena.play.clocks import Clock
from tilefish.arena.play.stopwatch import Stopwatch
from tilefish.protocol.client.scheduling import IS_TOLD
from tilefish.protocol.client.session import Client

PUNCTUAL = unruly("good", words="timemargin=30000")


def test_an_overrun_is_a_debt_that_increments_and_periods_pay_off():
    clock, allowances = Clock(MoveLimits(TimeControl(1, 0.125, 3))), []
    for seconds in (1.5, 0, 0):
        clock.charge(seconds)
        allowances.append(clock.allowance)
    assert allowances == [-0.375, -0.25, 0.875]


def test_the_margin_bounds_the_debt(tmp_path):
    result = match(unruly("slow", "sleep=0.09"), PUNCTUAL, "--tc=0.5+0.01", "--out", tmp_path, game="iro")
    assert (result.json["terminations"], result.json["players"][0]["losses"]) == ({"time": 2}, 2)
    # Its 0.6 s and increments last for seven moves. A busy machine's stalls may excuse a few more.
    assert all(len(game["moves"]) < 24 for game in journal(tmp_path))


@pytest.mark.parametrize("limit", ["tc=0.01", "movetime=10"])
def test_forgiven_overruns_are_counted(tmp_path, limit):
    players = unruly("late", "sleep=0.15", words=f"{limit} timemargin=30000") + unruly("good", words="tc=100")
    summary = match(players, "--max-plies=4", "--out", tmp_path, game="iro").json
    assert summary["terminations"] == {"adjudication": 2}
    assert summary["overruns"].keys() == {"late"}
    count = summary["overruns"]["late"]
    assert 2 <= count <= 4  # a stall of the manager's may hide one
    assert sum(game.get("overruns", [0, 0])[side] for side, game in enumerate(journal(tmp_path))) == count
    assert tilefish("stats", tmp_path, "--json").json == summary
    assert f"Overruns  {count} forgiven: {count} by late" in tilefish("stats", tmp_path).out


@pytest.mark.skipif(
    not (IS_TOLD and os.path.exists("/proc/self/schedstat")), reason="the system does not tell who waited"
)
def test_waiting_for_a_processor_is_not_the_engine_s_time():
    work = "import time; print('ready', flush=True); input()\nwhile time.process_time() < 0.15: pass\nprint('bestmove')"
    core, heartbeat = {min(os.sched_getaffinity(0))}, Heartbeat()
    with ExitStack() as stack:
        stack.callback(heartbeat.close)
        engine = stack.enter_context(Client([sys.executable, "-S", "-c", work]))
        next(engine.lines("ready", 60))
        os.sched_setaffinity(engine.process.pid, core)
        for _ in range(4):
            rival = stack.enter_context(subprocess.Popen(["sh", "-c", "while :; do :; done"]))
            stack.callback(rival.kill)
            os.sched_setaffinity(rival.pid, core)
        stopwatch = Stopwatch(engine.process, heartbeat)
        stopwatch.start("go")
        seconds = engine.await_move(60).seconds
        assert stopwatch.least_seconds(engine.process.heard_at) < 0.75 * seconds


@pytest.mark.parametrize("bound", ["cp {} upperbound", "cp {} lowerbound", "lowerbound mate {}"])
def test_the_last_exact_score_counts(tmp_path, bound):
    players = [unruly(name, "score=cp 10", f"then={bound.format(cp)}") for name, cp in (("a", 900), ("b", -900))]
    match(*players, "--nodes=1", "--win-score=500", "--win-plies=2", "--max-plies=4", "--out", tmp_path, game="iro")
    assert [game["result"] for game in journal(tmp_path)] == ["1/2-1/2"] * 2
    assert [note[:2] for note in journal(tmp_path)[0]["notes"]] == [[{"cp": 10}, 3]] * 4


def test_a_move_with_only_a_bound_has_no_score(tmp_path):
    match(unruly("a", "score=cp 900 lowerbound"), unruly("b"), "--nodes=1", "--max-plies=1", "--out", tmp_path)
    assert journal(tmp_path)[0]["notes"][0][0] is None


@pytest.mark.parametrize("faults", [["twice"], ["echo"]])
def test_a_second_answer_from_the_game_before_is_neither_played_nor_punished(tmp_path, faults):
    """Every game starts from one position, and `a` moves once in each, so its stale move is legal."""
    flags = ["--nodes=1", "--max-plies=1", "--random-plies=0"]
    match(unruly("a", *faults), unruly("b"), flags, "--out", tmp_path / "stale", games=4, game="iro")
    match(unruly("a"), unruly("b"), flags, "--out", tmp_path / "clean", games=4, game="iro")
    stale, clean = (
        [(game["moves"], game["termination"]) for game in journal(tmp_path / n)] for n in ("stale", "clean")
    )
    assert stale == clean


@pytest.mark.parametrize(
    ("command", "limits"),
    [
        (["match", "iro", unruly("a"), unruly("b")], "nodes=7"),
        (
            ["tournament", "iro", unruly("a"), unruly("b"), unruly("c", words="depth=2")],
            "nodes=7 for a; .* depth=2 for c",
        ),
        (["balance", "iro", unruly("a")], "nodes=7"),
    ],
)
def test_a_summary_names_its_game_and_limits(command, limits):
    out = tilefish(*command, "--games=2", "--nodes=7").out
    assert re.search(rf"^Game +Iro\nLimits +{limits}$", out, re.MULTILINE)
