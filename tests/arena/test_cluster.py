import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest
from arena_support import courses, heard, is_running, journal, match, started, unruly, wait_for

distributed = pytest.importorskip("distributed")
LOOPBACK = "127.0.0.1"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler's address, and its two workers' processes."""
    scheduler = distributed.LocalCluster(n_workers=0, host=LOOPBACK, dashboard_address=f"{LOOPBACK}:0", processes=True)
    with scheduler, ExitStack() as stack:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address, "--host", LOOPBACK]
        command += ["--nthreads=1", "--no-nanny", "--no-dashboard", f"--dashboard-address={LOOPBACK}:0"]
        folder = tmp_path_factory.mktemp("workers")
        workers = [
            stack.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)) for _ in range(2)
        ]
        for worker in workers:
            stack.callback(worker.kill)
        wait_for(lambda: len(scheduler.scheduler.workers) == 2, 120)
        yield scheduler.scheduler_address, workers


def test_an_engine_that_cannot_start_on_a_worker(cluster):
    result = match(unruly("a"), unruly("bad", "dies-at-start"), "--scheduler", cluster[0])
    assert result.status == 2
    assert "engine 'bad' exited with status 1" in result.err


def test_killing_a_worker_loses_no_game_and_counts_none_twice(cluster, tmp_path):
    address, workers = cluster
    log, folder = tmp_path / "engines.log", tmp_path / "cluster"
    flags = [*unruly("a", f"log={log}"), *unruly("b"), "--nodes=1"]

    def engines_of(worker):
        return {child.pid for child in psutil.Process(worker.pid).children()} & {process for process, _ in heard(log)}

    with started("match", "linkit", flags, "--games=24", "--scheduler", address, "--out", folder) as client:
        wait_for(lambda: len(journal(folder)) >= 4 and all(map(engines_of, workers)))
        os.kill(workers[0].pid, signal.SIGKILL)
        assert len(journal(folder)) < 24
        _, err = client.communicate(timeout=120)
    assert (client.returncode, "Traceback" in err) == (0, False)
    wait_for(lambda: not any(is_running(process) for process, _ in set(heard(log))))
    match(unruly("a"), unruly("b"), "--nodes=1", "--out", tmp_path / "local", games=24)
    assert courses(folder) == courses(tmp_path / "local")
    assert match(flags, "--out", folder, games=26).json["games"] == 26


def test_no_scheduler_at_the_address(monkeypatch):
    monkeypatch.setattr("tilefish.arena.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind((LOOPBACK, 0))
        result = match("--scheduler", f"tcp://{LOOPBACK}:{unused.getsockname()[1]}")
    assert result.status == 2
    assert "no Dask scheduler answers" in result.err
