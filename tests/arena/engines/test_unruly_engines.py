"""Whatever an engine does, the run survives it or says why it cannot begin."""

import re
import shlex
import sys
import tracemalloc
from contextlib import suppress

import psutil
import pytest
from arena_support import UNRULY, heard, is_running, journal, match, mortal, tilefish, unruly
from systems import WINDOWS, wrapper_script

from tilefish.arena.engines import pool
from tilefish.arena.engines.move_limits import MoveLimits
from tilefish.arena.engines.players import parse_player
from tilefish.arena.run import Run
from tilefish.arena.settings import Adjudication, Settings
from tilefish.engine import Board

NODES = ["--nodes", "1"]


@pytest.mark.parametrize(
    ("faults", "flags", "termination", "reason"),
    [
        (["crash", "after=3"], NODES, "crash", "exited with status 3.*tiles < 50"),
        (["stray-read"], NODES, "crash", r"0xC0000005 \(access violation\)" if WINDOWS else "was ended by signal 11"),
        (["dies-at-new-game"], NODES, "crash", "exited with status 4"),
        (["hang"], [*NODES, "--timeout", "1"], "hang", "sent no 'bestmove' within 1 s"),
        (["hang"], ["--each", "tc=0.1", "--time-margin", "50"], "time", "did not move within 150 ms"),
        (["sleep=2"], ["--movetime", "20"], "time", "did not move within 120 ms"),
        (["illegal=N@2,2"], NODES, "illegal", "illegal move 'N@2,2'"),
        (["illegal=none"], NODES, "illegal", "illegal move 'none'"),
        (["illegal="], NODES, "illegal", "illegal move ''"),
        (["twice"], NODES, "illegal", "answered twice"),
        (["twice"], ["--movetime", "30000"], "illegal", "answered twice"),
        (["echo"], NODES, "illegal", "answered twice"),
        (["echo"], ["--movetime", "30000"], "illegal", "answered twice"),
        (["echo=0000"], NODES, "illegal", "answered twice"),
    ],
)
def test_a_faulty_engine_loses_and_is_restarted(tmp_path, faults, flags, termination, reason):
    bad = unruly("bad", *faults, f"log={tmp_path / 'bad.log'}")
    result = match(bad, unruly("good", words="timemargin=30000"), flags, "--out", tmp_path / "run")
    assert result.status == 0
    assert result.json["terminations"] == {termination: 2}
    assert [player["losses"] for player in result.json["players"]] == [2, 0]
    assert all(re.search(reason, game["reason"]) for game in journal(tmp_path / "run"))
    processes = {process for process, _ in heard(tmp_path / "bad.log")}
    assert len(processes) == 2 + result.json["replays"]
    assert all("the manager" in cause for game in journal(tmp_path / "run") for cause in game.get("replays", ()))
    assert not any(map(is_running, processes))


def test_an_engine_that_keeps_reporting_is_not_silent():
    flags = [*NODES, "--timeout", "1", "--max-plies", "1"]
    assert match(unruly("deep", "ponders=25"), unruly("good"), flags).json["terminations"] == {"adjudication": 2}


def test_an_illegal_setup_loses(tmp_path):
    players = unruly("good") + unruly("bad", "setup=KKKKKKKK")
    result = match(players, NODES, "--setup-mode", "engines", "--out", tmp_path, game="gryphon")
    assert result.json["terminations"] == {"illegal": 2}
    assert result.json["players"][1]["losses"] == 2
    assert "illegal setup 'KKKKKKKK'" in journal(tmp_path)[0]["reason"]


@pytest.mark.parametrize(
    ("player", "message"),
    [
        (["--engine", "name=bad cmd=./nowhere"], "'./nowhere' is not in the current folder"),
        (["--engine", f"name=bad cmd={shlex.quote(UNRULY)}"], "is not executable"),
        (["--engine", "name=bad dir=/no/such"], "is not a folder"),
        (unruly("bad", "dies-at-start"), "exited with status 1; its standard error ends:\n  | cannot find libtiles.so"),
        (unruly("bad", "games=iro chess"), "does not play linkit"),
        (unruly("bad", words="option.Hahs=1"), "has no option 'Hahs'; did you mean 'Hash'?"),
        (unruly("bad", words="option.Hash=65"), "takes a whole number from 1 to 64 for Hash"),
        (unruly("bad", words="option.'book file'=missing"), "refused its settings: no such book"),
    ],
)
def test_an_engine_that_cannot_play_stops_the_run_before_it_begins(tmp_path, player, message):
    result = match(unruly("good"), player, NODES, "--out", tmp_path)
    assert (result.status, result.out) == (2, "")
    assert "engine 'bad'" in result.err
    assert message in result.err
    assert not list(tmp_path.iterdir())


def test_an_engine_that_never_greets(monkeypatch):
    monkeypatch.setattr(pool, "SHORTEST_START_TIMEOUT", 2)
    result = match(unruly("bad", "mute"), unruly("good"), NODES, "--timeout", "1")
    assert result.status == 2
    assert "engine 'bad' sent no 'ugiok' within 2 s; its standard error ends:\n  | waiting for a licence" in result.err


def test_an_engine_that_cannot_be_restarted_stops_the_run(tmp_path):
    result = match(mortal(tmp_path / "once"), unruly("good"), NODES)
    assert (result.status, result.json["games"]) == (1, 1)
    assert "attempts to start it, engine 'once'" in result.err


def test_floods_and_strange_bytes_take_bounded_memory():
    players = unruly("loud", "flood=100") + unruly("wordy", "bestmove=  bestmove \t {} ponder N@1,1  ")
    match(unruly("a"), unruly("b"), NODES)  # so that imports are not measured
    tracemalloc.start()
    try:
        result = match(players, NODES)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert result.json["terminations"] == {"rules": 2}
    assert peak < 20 << 20


def test_a_slow_start_is_not_charged_to_the_clock():
    players = unruly("slow", "slow-ready=0.6") + unruly("good", words="timemargin=30000")
    result = match(players, "--tc", "0.5", "--time-margin", "0", "--max-plies", "1")
    assert result.json["terminations"] == {"adjudication": 2}


def test_clocks_as_an_engine_hears_them(tmp_path):
    (tmp_path / "book.pgn").write_text("1. e4 e5 2. Nf3 Nc6 *")
    players = unruly("a", f"log={tmp_path / 'log'}") + unruly("b")
    flags = ["--each", "proto=ugi", "--tc", "3/100+10", "--book", tmp_path / "book.pgn", "--max-plies", "8"]
    assert match(players, flags, game="chess").status == 0
    searches = [line.split()[1:] for _, line in heard(tmp_path / "log") if line.startswith("go")]
    clocks = [dict(zip(words[::2], map(int, words[1::2]), strict=True)) for words in searches[:4]]
    assert clocks[0] == {"p1time": 100_000, "p2time": 100_000, "p1inc": 10_000, "p2inc": 10_000, "movestogo": 3}
    assert [clock["movestogo"] for clock in clocks] == [3, 2, 1, 3]
    assert [round(clock["p1time"], -4) for clock in clocks] == [100_000, 110_000, 120_000, 230_000]


def test_a_clock_overrun_within_the_margin_is_never_sent_as_negative(tmp_path):
    players = unruly("late", "sleep=0.03", f"log={tmp_path / 'log'}") + unruly("good")
    result = match(players, "--tc", "0.01", "--time-margin", "30000", "--max-plies", "6")
    assert result.json["terminations"] == {"adjudication": 2}
    times = re.findall(r"p[12]time (\S+)", (tmp_path / "log").read_text())
    assert min(map(int, times)) == 1


def test_what_an_engine_is_sent(tmp_path):
    player = unruly("a", f"log={tmp_path / 'log'}", words="option.'Book File'=b option.hash=2 depth=4")
    match(player, unruly("b"), "--nodes", 7, "--max-plies", 2, "--random-plies", 0, game="iro")
    lines = [line for _, line in heard(tmp_path / "log")]
    seeds = [line for line in lines if "Seed" in line]
    assert lines[:10] == [
        "ugi",
        "setoption name Game value iro",
        "setoption name Book File value b",
        "setoption name Hash value 2",
        "isready",
        seeds[0],
        "uginewgame",
        "isready",
        f"position fen {Board('iro').fen()}",
        "go nodes 7 depth 4",
    ]
    assert len(set(seeds)) == 2
    assert lines[-1] == "quit"


def test_idle_engines_are_capped(tmp_path):
    log, most, engines = tmp_path / "log", [], {}

    def count_running(game):
        """A `Process` can tell when its number has gone to another, which is soon on Windows."""
        for number in {number for number, _ in heard(log)} - engines.keys():
            with suppress(psutil.NoSuchProcess):
                engines[number] = psutil.Process(number)
        most.append(sum(engine.is_running() for engine in engines.values()))

    players = tuple(parse_player(unruly(number, f"log={log}")[1]) for number in range(10))
    settings = Settings(
        Board("linkit").game, players, 2, MoveLimits(nodes=1), "gauntlet", adjudication=Adjudication(max_plies=1)
    )
    Run(settings).play(count_running)
    assert len(most) == 18
    assert max(most) == 2 + pool.SPARE_ENGINES


@pytest.mark.parametrize("slash", ["", "/"])
@pytest.mark.parametrize("cmd", ["'my engine'", "'./my engine'", "'./my engine seedless'", "\"'my engine' seedless\""])
def test_cmd_is_looked_for_in_dir(tmp_path, cmd, slash):
    folder = tmp_path / "new build"
    folder.mkdir()
    wrapper_script(folder / "my engine", sys.executable, UNRULY, "log=here")
    result = match("--engine", f"cmd={cmd} dir='{folder}{slash}'", unruly("b"), NODES, "--max-plies", 1)
    assert result.json["games"] == 2
    assert ("Seed" in (folder / "here").read_text()) == ("seedless" not in cmd)


def test_the_log_holds_all_traffic(tmp_path):
    tilefish("match", "linkit", unruly("a", "crash"), unruly("b"), NODES, "--games", 2, "--log", tmp_path / "log")
    text = (tmp_path / "log").read_text()
    for line in ("a #1 > ugi", "b #2 < ugiok", "a #1 ! assertion failed: tiles < 50", "a #3 > go nodes 1"):
        assert f" {line}\n" in text
