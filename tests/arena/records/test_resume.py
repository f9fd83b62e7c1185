"""A run's folder survives anything, and is carried on only by the same run."""

import json
import os
import shlex
import shutil
import signal
import sys
import time
from pathlib import Path
from random import Random

import pytest
from arena_support import UNRULY, games_played, heard, is_running, journal, match, started, tilefish, unruly, wait_for
from systems import WINDOWS, needs_signals, not_on_windows, press_ctrl_c, windows_only, wrapper_script

from tilefish.engine import Board
from tilefish.engine.version import VERSION

RELEASED = Path(__file__).parents[2] / "released" / "stored"
PLAYERS = [*unruly("a"), *unruly("b"), "--nodes", "1"]


@pytest.fixture(scope="module")
def whole_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    assert match(PLAYERS, "--out", folder, games=8).status == 0
    return folder


@pytest.fixture
def copy(whole_run, tmp_path):
    return shutil.copytree(whole_run, tmp_path / "run")


def pgn_numbers(folder):
    lines = (folder / "games.pgn").read_text().splitlines()
    return sorted(int(line.split('"')[1]) for line in lines if line.startswith("[GameNumber"))


def test_twenty_kills_change_nothing(tmp_path):
    command = ["match", "linkit", "--engine=name=a", "--engine=name=b", "--nodes=20", "--seed=5", "--concurrency=2"]
    folder, rng = tmp_path / "killed", Random(1)
    for kill in range(20):
        before = len(journal(folder))
        with started(*command, "--games=100000", "--out", folder) as process:
            if kill % 4:  # else while it starts and repairs the folder
                wait_for(lambda: len(journal(folder)) > before)  # noqa: B023
            time.sleep(rng.uniform(0, 0.03 if kill % 4 else 0.4))
            assert process.poll() is None
    games = journal(folder)[-1]["number"] // 2 * 2 + 4
    assert tilefish(*command, "--games", games, "--out", folder).status == 0
    assert tilefish(*command, "--games", games, "--out", tmp_path / "whole").status == 0
    assert games_played(folder) == games_played(tmp_path / "whole")
    assert pgn_numbers(folder) == list(range(1, games + 1))


@pytest.mark.parametrize(
    ("stop", "status"),
    [("SIGINT", 130), pytest.param("SIGTERM", -15, marks=needs_signals), ("SIGKILL", 1 if WINDOWS else -9)],
)
def test_no_engine_or_child_outlives_the_manager(tmp_path, stop, status):
    log, folder = tmp_path / "engines.log", tmp_path / "run"
    players = [unruly(name, "child", "stubborn", "hang", "after=70", f"log={log}") for name in "ab"]

    def searches(process):
        return sum(entry == (process, "go nodes 1") for entry in heard(log))

    arguments = ["match", "linkit", *players, "--nodes=1", "--json", "--out", folder]
    with started(*arguments, process_group=None if WINDOWS else 0) as manager:
        wait_for(lambda: any(searches(process) > 70 for process in {process for process, _ in heard(log)}))
        if WINDOWS:
            press_ctrl_c(manager) if stop == "SIGINT" else manager.kill()
        else:
            os.killpg(manager.pid, signal.Signals[stop])
        out, err = manager.communicate(timeout=60)
    assert manager.returncode == status
    assert "Traceback" not in err
    processes = {process for process, _ in heard(log)}
    processes |= {int(line.split()[1]) for _, line in heard(log) if line.startswith("child")}
    assert len(processes) == 4
    wait_for(lambda: not any(map(is_running, processes)))
    finished = sum(line == "uginewgame" for _, line in heard(log)) // 2 - 1
    assert [game["termination"] for game in journal(folder)] == ["rules"] * finished != []
    summarised = (folder / "standings.csv").read_text().splitlines()[1].split(",")[2]
    assert stop == "SIGKILL" or int(summarised) == finished
    assert stop != "SIGINT" or json.loads(out)["games"] == finished


@pytest.mark.parametrize("cut", [1, 2, 200, 2500])
def test_half_written_lines_are_played_again(whole_run, copy, cut):
    for name in ("games.jsonl", "games.pgn", "openings.epd"):
        (copy / name).write_bytes((copy / name).read_bytes()[:-cut])
    assert match(PLAYERS, "--out", copy, games=8).json["games"] == 8
    assert games_played(copy) == games_played(whole_run)
    assert pgn_numbers(copy) == list(range(1, 9))
    match(PLAYERS, "--out", copy, games=10)
    assert (copy / "openings.epd").read_text().splitlines()[:-1] == (
        whole_run / "openings.epd"
    ).read_text().splitlines()


def test_more_games_extend_a_run_and_gaps_are_filled(whole_run, tmp_path):
    match(PLAYERS, "--out", tmp_path, games=4)
    lines = (tmp_path / "games.jsonl").read_text().splitlines(keepends=True)
    (tmp_path / "games.jsonl").write_text(lines[3] + lines[0])
    assert match(PLAYERS, "--out", tmp_path, "--concurrency", 2, games=8).json["games"] == 8
    assert games_played(tmp_path) == games_played(whole_run)
    assert (tmp_path / "games.jsonl").read_text().startswith(lines[3] + lines[0])


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--seed", "1"], "--seed was 0 and is now 1"),
        (["--nodes", "2"], "nodes of engine 'a' was 1 and is now 2"),
        (["--each", "option.Hash=2"], "option.Hash of engine 'a' was not set and is now '2'"),
        (["--games", "6"], "already holds game 8, so --games must be at least 8"),
        (["--sprt", "0,5"], "--sprt was not set"),
        (["--max-plies", "5"], "--max-plies"),
    ],
)
def test_a_changed_setting_is_refused_by_name(whole_run, copy, flags, message):
    result = match(PLAYERS, "--out", copy, flags, games=8)
    assert result.status == 2
    assert message in result.err
    assert all(file.read_bytes() == (whole_run / file.name).read_bytes() for file in copy.iterdir())


def test_a_long_difference_is_shortened(copy):
    run = json.loads((copy / "run.json").read_text())
    run["settings"]["engines"][0]["x" * 5000] = 1
    (copy / "run.json").write_text(json.dumps(run))
    result = match(PLAYERS, "--out", copy, games=8)
    assert "xxx...xxx" in result.err
    assert "was 1 and is now not set" in result.err
    assert len(result.err) < 500


@pytest.mark.parametrize("changed", ["engine", "script.py", "book.epd", "roster.toml", "weights"])
def test_a_changed_file_is_refused_by_name(tmp_path, monkeypatch, changed):
    monkeypatch.chdir(tmp_path)
    board = Board("gryphon")
    shutil.copy(UNRULY, "script.py")
    shutil.copy(board.game.data_file("roster.toml"), "roster.toml")
    program = wrapper_script(tmp_path / "engine", sys.executable)
    (tmp_path / "book.epd").write_text(board.fen() + "\n")
    (tmp_path / "weights").write_text("1 2 3\n")
    flags = ["--engine", "name=a cmd='./engine script.py' option.'Book File'=weights", *unruly("b"), "--max-plies=1"]
    flags += ["--nodes=1", "--book=book.epd", "--roster=roster.toml", "--out=run"]
    assert match(flags, game="gryphon").status == 0
    with open(program if changed == "engine" else changed, "a") as file:
        file.write("# rebuilt\n")
    result = match(flags, game="gryphon")
    assert result.status == 2
    label = {"engine": "the program of engine 'a'", "book.epd": "the book", "roster.toml": "the roster"}
    assert label.get(changed, f"the file {changed!r} of engine 'a'") + " has changed" in result.err


def test_a_rebuilt_tilefish_is_refused(tmp_path, monkeypatch):
    flags = ["--nodes=1", "--max-plies=1", "--out", tmp_path]
    assert match(flags).status == 0
    monkeypatch.setattr("tilefish.arena.records.identity.OWN_SUFFIXES", (".py",))
    assert "Tilefish's own engine has changed" in match(flags).err


def test_a_run_of_the_release_s_own_engine_carries_on_with_a_warning(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASED / "project", tmp_path / "project"))
    command = shlex.split(json.loads((RELEASED / "answers" / "runs.json").read_text())["own-chess"]["command"])
    earlier = journal("own-chess")
    result = tilefish(command, "--games=6")
    assert f"warning: the run in own-chess was played by Tilefish '0.1.0' and goes on with '{VERSION}'" in result.err
    assert (len(journal("own-chess")), journal("own-chess")[: len(earlier)]) == (6, earlier)
    again = tilefish(command, "--games=6", "--json")
    assert (again.json["games"], "was played by" in again.err) == (6, False)
    monkeypatch.setattr("tilefish.arena.records.identity.OWN_SUFFIXES", (".py",))
    assert "Tilefish's own engine has changed" in tilefish(command, "--games=6").err


def test_another_version_excuses_no_other_file(copy):
    run = json.loads((copy / "run.json").read_text()) | {"tilefish": "0.1.0"}
    run["files"]["the program of engine 'a'"] = "0" * 64
    (copy / "run.json").write_text(json.dumps(run))
    result = match(PLAYERS, "--out", copy, games=8)
    assert (result.status, "the program of engine 'a' has changed" in result.err) == (2, True)


def test_a_second_run_in_the_same_folder_is_refused(tmp_path):
    command = ["match", "linkit", unruly("a", "hang"), unruly("b"), "--nodes=1", "--out", tmp_path]
    with started(*command):
        wait_for((tmp_path / "run.json").exists)
        result = tilefish(*command)
    assert result.status == 2
    assert "is in use by another run" in result.err


@not_on_windows("Windows has no limit on a file's size")
def test_a_full_disk_stops_the_run_and_it_can_be_resumed(whole_run, tmp_path):
    import resource

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))

    with started("match", "linkit", PLAYERS, "--games=8", "--out", tmp_path, preexec_fn=small_disk) as process:
        _, err = process.communicate()
    assert process.returncode == 1
    assert f"error: cannot write {tmp_path}/games." in err
    assert 0 < len(journal(tmp_path)) < 8
    assert match(PLAYERS, "--out", tmp_path, games=8).status == 0
    assert games_played(tmp_path) == games_played(whole_run)
    assert pgn_numbers(tmp_path) == list(range(1, 9))


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("run.json", lambda text: text.replace('"version": 1', '"version": 2'), "has format version 2"),
        ("run.json", lambda text: text[:50], "run.json is damaged"),
        ("games.jsonl", lambda text: text.replace('"number":2', '"number":', 1), "games.jsonl, line 2: it is not"),
        ("games.jsonl", lambda text: text.replace('"number":2', '"number":1', 1), "line 2: game 1 stands twice"),
        ("games.jsonl", lambda text: text.replace("\n", "\r"), "games.jsonl, line 1: it is not"),
        ("games.jsonl", lambda text: text + '{"number": 9}', "line 9: 'white' is missing"),
        ("openings.epd", lambda text: "x" + text, "openings.epd, line 1:"),
    ],
)
def test_a_damaged_folder_is_refused(copy, name, damage, message):
    (copy / name).write_text(damage((copy / name).read_text()))
    result = match(PLAYERS, "--out", copy, games=8)
    assert result.status == 2
    assert message in result.err


@windows_only
def test_a_summary_that_another_program_has_open_does_not_end_the_run(copy):
    with open(copy / "standings.csv"):
        result = match(PLAYERS, "--out", copy, games=10)
    assert (result.status, result.json["games"]) == (0, 10)
    assert result.err.count("standings.csv: another program has it open") == 1


def test_other_peoples_files_are_not_overwritten(tmp_path):
    (tmp_path / "games.pgn").write_text("1. e4 *")
    assert "holds a games.pgn but no run.json" in match(PLAYERS, "--out", tmp_path).err
    assert (tmp_path / "games.pgn").read_text() == "1. e4 *"
