"""What --watch costs a match. The games are the same either way, so the whole command's time is compared."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, nullcontext, suppress
from http.client import HTTPException
from statistics import median
from threading import Event, Thread
from time import perf_counter, sleep
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest
from pages import WATCHERS

from tilefish.arena.records.live import LIVE

MATCH = [sys.executable, "-m", "tilefish.cli", "match", "iro", "--engine=name=a", "--engine=name=b", "--nodes=50000"]
PAUSE_SECONDS = 0.5  # the page's
CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")
QUIET = ["--no-sandbox", "--no-first-run", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def asking(address, folder):
    """Makes the page's requests, as a browser on another machine does through a tunnel."""
    held, has_ended = {"reading": "", "rows": 0, "seen": ""}, Event()

    def ask():
        with suppress(OSError, HTTPException):
            while not has_ended.wait(PAUSE_SECONDS):
                with build_opener(ProxyHandler({})).open(f"{address}state?{urlencode(held)}") as answer:
                    state = json.load(answer)
                held.update(reading=state.get("reading", ""), rows=held["rows"] + len(state.get("rows", ())))
                held["seen"] = state.get("standings", {}).get("stamp", held["seen"])

    Thread(target=ask).start()
    try:
        yield
    finally:
        has_ended.set()


@contextmanager
def chromium(address, folder):
    """It draws without a graphics card, so it needs more of a processor than a desktop's would."""
    command = [
        CHROMIUM,
        "--headless",
        *QUIET,
        f"--user-data-dir={folder}-profile",
        "--remote-debugging-port=0",
        address,
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, process_group=0) as browser:
        try:
            yield
        finally:
            os.killpg(browser.pid, signal.SIGKILL)  # the program may be a script that starts it


def seconds_of(folder, games, concurrency, watcher=None):
    """From the command's start until it prints its result."""
    command = [*MATCH, f"--games={games}", f"--concurrency={concurrency}", f"--out={folder}", "--json"]
    pipe, began = subprocess.PIPE, perf_counter()
    options = {"stdout": pipe, "stderr": pipe, "text": True, "env": os.environ | {"BROWSER": "true"}}
    with subprocess.Popen([*command, *["--watch"] * bool(watcher)], **options) as run:
        with watcher(run.stderr.readline().split()[-1], folder) if watcher else nullcontext():
            while watcher and not (folder / LIVE).exists():
                assert run.poll() is None, "nobody watched"
                sleep(0.1)
            assert run.stdout.read(1) == "{", run.stderr.read()
            seconds = perf_counter() - began
        run.communicate()
    return seconds


@pytest.mark.parametrize(
    ("work", "watcher", "spare_cores"),
    [(WATCHERS[0], asking, 0), (WATCHERS[1], chromium, 1)],
    ids=["requests", "chromium"],
)
def test_watching_a_match(benchmark, tmp_path, size, rounds, figure, work, watcher, spare_cores):
    if watcher is chromium and not CHROMIUM:
        pytest.skip("chromium is not installed")
    concurrency, times = max(os.cpu_count() - spare_cores, 1), []
    games = size(16, 2) * concurrency

    def one_round():
        order = (None, watcher) if len(times) % 2 else (watcher, None)
        taken = {each: seconds_of(tmp_path / f"{len(times)}-{bool(each)}", games, concurrency, each) for each in order}
        times.append((taken[watcher], taken[None]))

    benchmark.pedantic(one_round, rounds=rounds)
    slowdown, plain = median(watched / plain for watched, plain in times) - 1, median(plain for _, plain in times)
    benchmark.extra_info["seconds"] = times
    result = f"{slowdown:+.1%} on a match of {plain:.0f} s"
    figure(f"watching, {work}", result, target="under +5%", met=slowdown < 0.05, cell=(work, "result", result))
