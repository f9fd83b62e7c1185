"""A game that a signal, a freeze or a stall has spoiled is played again, and only such a game."""

import ctypes
import json
import os
import shlex
import signal
import subprocess
import sys
import threading
import time

import ctrl_c_anywhere
import psutil
import pytest
from arena_support import UNRULY, heard, journal, match, started, tilefish, unruly, wait_for
from disturbances import FREEZES, disturbed_run, engines_of, freeze, send
from systems import WINDOWS, WINE, needs_signals, windows_only

from tilefish.arena.engines import heartbeat
from tilefish.arena.play import referee

SHORT = ["--games=2", "--max-plies=6", "--json"]


def searching(log):
    """The processes that have been told to search."""
    return [process for process, line in heard(log) if line.startswith("go")]


def outcome_of(manager):
    out, err = manager.communicate(timeout=120)
    assert manager.returncode == 0, err
    return json.loads(out), err


def wrapped(name, *faults):
    """Behind a shell that waits for it."""
    shell = ["cmd", "/c"] if WINDOWS else ["sh", "-c", '"$@"; exit $?', "sh"]
    command = shlex.join([*shell, sys.executable, UNRULY, *faults])
    return ["--engine", shlex.join([f"name={name}", f"cmd={command}"])]


@pytest.mark.parametrize(
    ("player", "faults", "name", "both"),
    [
        (unruly, [], "SIGKILL", False),
        (unruly, [], "SIGINT", False),
        (wrapped, [], "SIGHUP", False),
        (unruly, ["on-term=143"], "SIGTERM", False),
        (unruly, ["on-term=0"], "SIGTERM", False),
        (unruly, ["on-term=1"], "SIGTERM", True),
    ],
)
@needs_signals
def test_a_game_whose_engine_is_ended_from_outside_is_played_again(tmp_path, player, faults, name, both):
    log = tmp_path / "log"
    players = player("a", *faults, "hangs-once", f"log={log}") + player("b", *faults, f"log={log}")
    with started("match", "linkit", players, SHORT, "--nodes=1", "--out", tmp_path / "run") as manager:
        wait_for(lambda: any(line == "hanging" for _, line in heard(log)))
        send(engines_of(manager) if both else [psutil.Process(searching(log)[-1])], signal.Signals[name])
        summary, err = outcome_of(manager)
    assert (summary["terminations"], summary["replays"]) == ({"adjudication": 2}, 1)
    assert "warning: game 1 is played again: engine 'a'" in err
    assert "Replays  1" in tilefish("stats", tmp_path / "run").out


@windows_only
@pytest.mark.parametrize("status", ["C000013A", "C000026B"])
def test_an_engine_that_ctrl_c_or_a_shutdown_ends_gets_the_benefit_of_the_doubt(status):
    summary = match(unruly("ended", f"exit={status}"), unruly("good"), "--nodes=1").json
    assert summary["replays"] == 2 * referee.BENEFITS_OF_DOUBT


@needs_signals
def test_a_crash_just_before_the_manager_is_ended_is_not_kept(tmp_path):
    """Nothing but the signal to the manager tells that this engine did not fail by itself."""
    log, folder = tmp_path / "log", tmp_path / "run"
    players = unruly("a", "on-term=1", "hang", f"log={log}") + unruly("b")
    with started("match", "linkit", players, SHORT, "--nodes=1", "--out", folder) as manager:
        wait_for(lambda: searching(log))
        os.kill(searching(log)[0], signal.SIGTERM)
        wait_for(lambda: len({process for process, _ in heard(log)}) == 2)
        manager.terminate()
        assert manager.wait(60) == -signal.SIGTERM
    assert journal(folder) == []


def test_an_engine_that_always_exits_with_0_loses_in_the_end():
    summary = match(unruly("bad", "crash=0"), unruly("good"), "--nodes=1").json
    assert (summary["terminations"], summary["players"][0]["losses"]) == ({"crash": 2}, 2)
    assert summary["replays"] == 2 * referee.BENEFITS_OF_DOUBT


@pytest.mark.parametrize(("player", "name"), [(unruly, "SIGKILL"), (wrapped, "SIGKILL"), (unruly, "SIGTERM")])
@needs_signals
def test_an_engine_that_alone_is_killed_in_every_game_loses_by_a_crash(player, name):
    result = match(player("greedy", f"signal={name}"), unruly("good"), "--nodes=1")
    assert (result.status, result.json["terminations"], result.json["players"][0]["losses"]) == (0, {"crash": 2}, 2)
    assert result.json["replays"] == 4


@needs_signals
def test_engines_that_are_killed_together_never_lose(monkeypatch, tmp_path):
    monkeypatch.setattr(referee, "MAX_REPLAYS_FOR_DEATHS", referee.BENEFITS_OF_DOUBT + 1)
    log, folder = tmp_path / "log", tmp_path / "run"
    players = unruly("a", "signal=SIGKILL", f"takes-along={log}") + unruly("b", f"log={log}")
    result = match(players, "--nodes=1", "--out", folder)
    assert (result.status, journal(folder)) == (1, [])
    assert "error: game 1 was interrupted 4 times, the last because engine 'a' was ended by signal 9" in result.err


@needs_signals
def test_a_game_is_not_played_again_for_ever(monkeypatch, tmp_path):
    monkeypatch.setattr(referee, "MAX_REPLAYS", 2)
    players = unruly("doomed", "signal=SIGSTOP") + unruly("good", words="timemargin=30000")
    result = match(players, "--movetime=10", "--out", tmp_path)
    assert (result.status, journal(tmp_path)) == (1, [])
    assert "error: game 1 was interrupted 3 times, the last because engine 'doomed' was stopped" in result.err


@pytest.mark.parametrize("who", FREEZES)
def test_a_frozen_game_is_played_again(tmp_path, who):
    if WINDOWS and who == "engines":
        pytest.skip("Windows keeps no record that a program was suspended")
    log = tmp_path / "log"
    players = unruly("a", "hangs-once=0.7", f"log={log}") + unruly("b")
    with started("match", "linkit", players, SHORT, "--tc=20", "--out", tmp_path / "run") as manager:
        wait_for(lambda: searching(log))
        freeze(manager, who, 0.8)
        summary, err = outcome_of(manager)
    assert summary["terminations"] == {"adjudication": 2}
    assert summary["replays"] >= 1
    assert "is played again" in err


@pytest.mark.skipif(WINE, reason="Wine does not tell that a process is suspended")
def test_an_engine_that_stands_stopped_behind_a_shell_has_not_hung(tmp_path):
    log = tmp_path / "log"
    players = wrapped("a", "hangs-once", f"log={log}") + unruly("b")
    with started("match", "linkit", players, SHORT, "--nodes=1", "--timeout=2") as manager:
        wait_for(lambda: any(line == "hanging" for _, line in heard(log)))
        psutil.Process(searching(log)[0]).suspend()
        summary, err = outcome_of(manager)
    assert summary["terminations"] == {"adjudication": 2}
    assert "engine 'a' was stopped by a signal" in err


def test_sleep_is_noticed_where_the_monotonic_clock_stands_still(monkeypatch):
    pulse, start, wall = heartbeat.Heartbeat(), time.perf_counter(), time.time
    monkeypatch.setattr(time, "time", lambda: wall() + 3600)
    try:
        assert 3600 <= pulse.frozen_since(start) < 3660
        assert pulse.frozen_since(time.perf_counter() + 60) == 0
    finally:
        pulse.close()


def test_an_answer_that_lay_unread_is_not_late(tmp_path):
    """The engine answers at once, while another thread of the manager keeps the GIL past the move's time."""
    log = tmp_path / "log"

    def keep_the_gil():
        wait_for(lambda: searching(log))
        ctypes.PyDLL("kernel32").Sleep(450) if WINDOWS else ctypes.PyDLL(None).usleep(450_000)

    hog = threading.Thread(target=keep_the_gil)
    hog.start()
    players = unruly("a", "hangs-once=0.1", f"log={log}") + unruly("b")
    result = match(players, "--movetime=300", "--time-margin=0", "--max-plies=2")
    hog.join()
    assert result.json["terminations"] == {"adjudication": 2}


@needs_signals
def test_a_run_that_is_disturbed_at_random_loses_no_game_by_it(tmp_path):
    summary, done = disturbed_run(tmp_path, ["linkit", "--tc=0.5+0.02", "--max-plies=10", "--concurrency=2"], 4, seed=1)
    assert summary["terminations"].keys() <= {"rules", "adjudication"}
    assert done.keys() == {"freeze", "end"}


@pytest.mark.parametrize("wait", ["for_a_thread", "for_an_executor"])
def test_ctrl_c_ends_a_wait_wherever_it_falls(wait):
    ended = subprocess.run([sys.executable, ctrl_c_anywhere.__file__, wait], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    assert int(ended.stdout) > 20
