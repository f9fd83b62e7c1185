import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from arena_support import games_played, heard, is_running, journal, match, started, unruly, wait_for
from arena_support import tilefish as run_command
from disturbances import engines_of, freeze, send
from events import FIELDS, event
from systems import WINE, behind_launcher, press_ctrl_c

import tilefish.arena
import tilefish.engine
import tilefish.protocol

distributed = pytest.importorskip("distributed")
LOOPBACK = "127.0.0.1"
NO_DASHBOARD = ["--host", LOOPBACK, "--no-dashboard", f"--dashboard-address={LOOPBACK}:0"]
NO_TILEFISH = "sys.modules['tilefish'] = None"
# Under Wine a scheduler may not notice that a killed worker's connection has closed, and would wait five minutes.
SETTINGS = {"DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL": "20s"} if WINE else {}
ENDLESS = ["match", "linkit", "--nodes=1", "--games=100000"]


@contextmanager
def dask(program, folder, *arguments, first="pass"):
    """A scheduler or a worker, which runs the statement `first` before all else."""
    code = f"import sys; {first}; from distributed.cli.dask_{program} import main; main()"
    command = [sys.executable, "-c", code, *NO_DASHBOARD, *arguments]
    with subprocess.Popen(command, cwd=folder, env=os.environ | SETTINGS, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def scheduler_in(folder, first=NO_TILEFISH):
    with dask("scheduler", folder, "--port=0", "--scheduler-file=scheduler.json", first=first) as process:
        file = folder / "scheduler.json"
        wait_for(lambda: file.exists() and file.read_text().endswith("}"), 120)
        process.address = json.loads(file.read_text())["address"]
        process.folder = folder
        yield process


@contextmanager
def worker_of(scheduler, first="pass"):
    with distributed.Client(scheduler.address, set_as_default=False) as client:
        before = client.nthreads().keys()
        with dask("worker", scheduler.folder, scheduler.address, "--nthreads=1", "--no-nanny", first=first) as worker:
            wait_for(lambda: client.nthreads().keys() - before, 120)
            (worker.address,) = client.nthreads().keys() - before
            yield worker
        wait_for(lambda: worker.address not in client.nthreads())


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    """It cannot import Tilefish, and has one worker."""
    with ExitStack() as stack:
        process = stack.enter_context(scheduler_in(tmp_path_factory.mktemp("dask")))
        process.worker = stack.enter_context(worker_of(process))
        yield process


def test_an_engine_that_cannot_start_on_a_worker(scheduler):
    result = match(unruly("a"), unruly("bad", "dies-at-start"), "--scheduler", scheduler.address)
    assert result.status == 2
    assert f"{scheduler.worker.address}, engine 'bad' exited with status 1" in result.err


def test_a_lost_worker_loses_no_game_and_counts_none_twice(scheduler, tmp_path):
    """A shutdown ends the worker's engines first."""
    log, folder = tmp_path / "engines.log", tmp_path / "cluster"
    flags = [*unruly("a", "on-term=1", "sleep=0.01", f"log={log}"), *unruly("b"), "--nodes=1", "--max-plies=30"]

    def playing_on(worker):
        said = set(heard(log))
        return [engine for engine in engines_of(worker) if (engine.pid, "go nodes 1") in said]

    arguments = ["match", "linkit", flags, "--games=12", "--scheduler", scheduler.address, "--out", folder]
    with worker_of(scheduler) as worker, started(*arguments) as client:
        wait_for(lambda: playing_on(worker))
        send(playing_on(worker), signal.SIGTERM)
        time.sleep(1)
        worker.kill()
        _, err = client.communicate(timeout=120)
    assert (client.returncode, "Traceback" in err) == (0, False)
    wait_for(lambda: not any(is_running(process) for process, _ in set(heard(log))))
    match(unruly("a"), unruly("b"), "--nodes=1", "--max-plies=30", "--out", tmp_path / "local", games=12)
    assert games_played(folder) == games_played(tmp_path / "local")
    assert match(flags, "--out", folder, games=14).json["games"] == 14


def test_a_frozen_worker_plays_its_game_again(scheduler, tmp_path):
    log = tmp_path / "log"
    players = unruly("a", "hangs-once=0.7", f"log={log}") + unruly("b")
    flags = ["--games=2", "--max-plies=4", "--tc=20", "--json", "--scheduler", scheduler.address]
    with started("match", "linkit", players, flags) as client:
        wait_for(lambda: any(line == "hanging" for _, line in heard(log)))
        freeze(scheduler.worker, "manager", 1)
        out, err = client.communicate(timeout=120)
    assert json.loads(out)["terminations"] == {"adjudication": 2}
    assert "is played again: the manager was stopped or asleep" in err


def test_a_worker_with_other_files_is_refused_although_it_joins_late(scheduler, tmp_path):
    for package in (tilefish.arena, tilefish.engine, tilefish.protocol):
        copy = tmp_path / Path(*package.__name__.split("."))
        shutil.copytree(package.__path__[0], copy, ignore=lambda *_: ["__pycache__"])
    limits = tmp_path / "tilefish/arena/engines/move_limits.py"
    text = limits.read_text()
    limits.write_text(text + "MAX_SECONDS += 1\n")
    folder = tmp_path / "run"
    with started(*ENDLESS, unruly("a"), unruly("b"), "--scheduler", scheduler.address, "--out", folder) as client:
        wait_for(lambda: journal(folder))
        with worker_of(scheduler, f"sys.path.insert(0, {str(tmp_path)!r})") as worker:
            _, err = client.communicate(timeout=120)
    assert client.returncode == 1
    assert f"error: the Dask worker {worker.address} has another version of Tilefish" in err


def test_a_worker_without_this_tilefish_is_refused_before_the_first_game(scheduler):
    with worker_of(scheduler, NO_TILEFISH) as worker:
        result = match("--scheduler", scheduler.address)
    assert (result.status, result.out) == (2, "")
    assert f"the Dask worker {worker.address} has another version of Tilefish" in result.err


def test_a_worker_whose_search_differs_is_refused(scheduler, monkeypatch):
    monkeypatch.setattr("tilefish.arena.play.worker.SIGNATURE_NODES", 50)
    result = match("--scheduler", scheduler.address)
    assert result.status == 2
    assert "its compiled search differs" in result.err


def test_another_version_of_dask_is_named(scheduler, monkeypatch):
    theirs = distributed.__version__
    monkeypatch.setattr(distributed, "__version__", "2024.8.0")
    result = match("--scheduler", scheduler.address)
    assert result.status == 2
    assert f"has version {theirs} of Dask" in result.err
    assert "pip install distributed==2024.8.0 there" in result.err


def test_ctrl_c_does_not_wait_for_a_silent_scheduler(scheduler, tmp_path):
    with started(*ENDLESS, unruly("a"), unruly("b"), "--scheduler", scheduler.address, "--out", tmp_path) as client:
        wait_for(lambda: journal(tmp_path))
        behind_launcher(scheduler).suspend()
        try:
            time.sleep(2.5)  # so that the client is waiting for an answer
            press_ctrl_c(client)
            out, err = client.communicate(timeout=25)
        finally:
            behind_launcher(scheduler).resume()
    assert (client.returncode, "Traceback" in err) == (130, False)
    assert out.startswith("a against b")


def test_no_scheduler_at_the_address(monkeypatch):
    monkeypatch.setattr("tilefish.arena.play.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind((LOOPBACK, 0))
        result = match("--scheduler", f"tcp://{LOOPBACK}:{unused.getsockname()[1]}")
    assert result.status == 2
    assert "no Dask scheduler answers" in result.err


@pytest.mark.parametrize("form", FIELDS)
def test_an_event_has_the_same_games_on_a_cluster(scheduler, tmp_path, form):
    here = run_command(event(form), "--out", tmp_path / "here").json
    assert run_command(event(form), "--out", tmp_path / "there", "--scheduler", scheduler.address).json == here
    assert games_played(tmp_path / "there") == games_played(tmp_path / "here")


def test_a_tuning_ends_with_the_same_values_on_a_cluster(scheduler):
    command = ["tune", "iro", "options", "--option=Skill Level=0..20", "--engine=option.'Skill Level'=3"]
    command += ["--nodes=100", "--games=20", "--json"]
    assert (
        run_command(command, "--scheduler", scheduler.address).json["options"] == run_command(command).json["options"]
    )
