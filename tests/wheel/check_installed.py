"""What an installed wheel must do, on any system. `make check-wheels` and cibuildwheel run it; `make test` does not.

pytest --noconftest tests/wheel/check_installed.py
"""

import json
import shutil
import subprocess
import sysconfig
from importlib.metadata import files
from pathlib import Path

import psutil
import pytest
from arena_support import games_played, is_running, journal, wait_for
from board_server import Server
from systems import INTERRUPTIBLE, heed_signals, press_ctrl_c

import tilefish.engine
from tilefish.engine import GAMES

ROOT = Path(__file__).parents[2]
TILEFISH, ENGINE = (shutil.which(name, path=sysconfig.get_path("scripts")) for name in ("tilefish", "tilefish-engine"))

heed_signals()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    awkward = tmp_path / "Zoë's new folder"
    awkward.mkdir()
    monkeypatch.chdir(awkward)
    return awkward


def run(*arguments):
    done = subprocess.run([TILEFISH, *map(str, arguments)], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def endless_match(game, folder):
    """Between the engine's own program and a copy of it. It has no clock, so its games repeat."""
    shutil.copy(ENGINE, folder)
    players = [f'--engine=name=Zoë cmd="{folder / "tilefish-engine"}"', "--engine=name=own"]
    return ["match", game, *players, "--nodes=200", "--max-plies=40", "--out", folder / "run"]


def test_it_is_the_wheel_and_holds_every_file_of_the_package():
    assert Path(tilefish.engine.__file__).is_relative_to(sysconfig.get_path("platlib"))
    installed = {file.as_posix() for file in files("tilefish")}
    layers = {name.split("/")[1] for name in installed if name.startswith("tilefish/")}
    sources = [path for layer in layers for path in (ROOT / layer).rglob("*.*") if path.is_file()]
    wanted = [path for path in sources if path.suffix not in (".pyx", ".pxd", ".h", ".pyc", ".so", ".pyd")]
    assert "web" in layers
    assert [path for path in wanted if f"tilefish/{path.relative_to(ROOT).as_posix()}" not in installed] == []


def test_it_holds_the_simd_builds():
    names = {file.name.partition(".")[0] for file in files("tilefish")}
    assert ({"sliders_avx2", "sliders_pext"} <= names) == sysconfig.get_platform().endswith(("x86_64", "amd64", "l2"))


@pytest.mark.parametrize("game", GAMES)
def test_the_perft_suite(game):
    run("perft", game, "--suite", "--max-nodes=20000000")


def test_the_protocol(folder):
    run("verify", "linkit", "--protocol", f'--engine=cmd="{ENGINE}"')


def test_the_bench_signature():
    counts = {}
    for row in json.loads(run("bench", "--json"))["searches"]:
        counts.setdefault(row["game"], {})[row["search"]] = row["nodes"]
    assert counts == json.loads((ROOT / "tests/released/bench_signature.json").read_text())


@pytest.mark.parametrize("game", GAMES)
def test_a_match_that_is_killed_leaves_no_engine_and_resumes(game, folder):
    match = endless_match(game, folder)
    with subprocess.Popen([TILEFISH, *match, "--games=100000"]) as manager:
        try:
            wait_for(lambda: journal("run") or manager.poll() is not None, 120)
            started = psutil.Process(manager.pid).children(recursive=True)
        finally:
            manager.kill()
    assert len(started) >= 2
    wait_for(lambda: not any(is_running(process.pid) for process in started))
    before = games_played("run")
    games = len(before) // 2 * 2 + 2
    summary = json.loads(run(*match, f"--games={games}", "--json"))
    assert summary["terminations"].keys() <= {"rules", "adjudication"}
    assert (summary["games"], len(journal("run")), games_played("run")[: len(before)]) == (games, games, before)


def test_ctrl_c_ends_a_match_with_its_summary(folder):
    command = [TILEFISH, *endless_match("iro", folder), "--games=100000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", **INTERRUPTIBLE) as manager:
        try:
            wait_for(lambda: journal("run") or manager.poll() is not None, 120)
            press_ctrl_c(manager)
            summary = manager.communicate(timeout=60)[0]
        finally:
            manager.kill()
    assert (manager.returncode, summary.startswith("Zoë against own")) == (130, True)


def test_the_board(folder):
    with Server(folder / "data") as server:
        assert b"<title>" in server.get("")
        saved = server.show(server.create("chess", moves="e2e4 c7c5"))["saved"]
        assert (saved["head"], saved["turn"]) == (2, 0)
        assert "error" not in server.post("pgn/read?game=chess", b"1. e4 e5 *")
