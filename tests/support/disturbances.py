"""Signals and freezes a real run, with its engines, as shutdowns, Ctrl-Z and sleep do."""

import signal
import time
from collections import Counter
from contextlib import ExitStack, suppress
from random import Random

import psutil
from arena_support import journal, started, tilefish, wait_for
from systems import behind_launcher, heed_signals, is_console

FREEZES = ("all", "manager", "engines", "engines first", "manager first")
ENDS = ("engines", "one engine", "engines first", "manager first")
STOP_SIGNALS = ("SIGTERM", "SIGHUP", "SIGINT", "SIGKILL")


def engines_of(manager):
    """All its descendants but the watchdog, and Windows' consoles."""
    found = []
    for child in behind_launcher(manager).children(recursive=True):
        with suppress(psutil.Error):
            is_helper = "-S" in child.cmdline() or is_console(child)
            found += [child] * (child.status() != psutil.STATUS_ZOMBIE and not is_helper)
    return found


def each(processes, deed):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            deed(process)


def send(processes, number):
    each(processes, lambda process: process.send_signal(number))


def in_order(manager, who):
    """The processes to signal first, and those to signal a little later."""
    engines, itself = engines_of(manager), [behind_launcher(manager)]
    return {
        "all": (itself + engines, []),
        "manager": (itself, []),
        "engines": (engines, []),
        "one engine": (engines[-1:], []),
        "engines first": (engines, itself),
        "manager first": (itself, engines),
    }[who]


def freeze(manager, who, seconds, gap=0.1):
    first, second = in_order(manager, who)
    try:
        each(first, psutil.Process.suspend)
        time.sleep(gap)
        each(second, psutil.Process.suspend)
        time.sleep(seconds)
    finally:
        each(first, psutil.Process.resume)
        time.sleep(gap)
        each(second, psutil.Process.resume)


def await_games_under_way(manager, folder):
    """So that whatever the last disturbance did to two games at once is in the journal."""
    wanted = set(range(1, max((game["number"] for game in journal(folder)), default=0) + 3))

    def are_in():
        assert manager.poll() is None, manager.stderr.read()
        time.sleep(0.05)
        return wanted <= {game["number"] for game in journal(folder)}

    wait_for(are_in, 120)


def disturbed_run(folder, arguments, times, seed):
    """Resumes the run whenever it has been ended, and finishes it. Returns its summary, and what was done to it."""
    rng, done = Random(seed), Counter()
    command = ["match", *arguments, "--out", folder, "--json"]
    kinds = [("freeze", who) for who in FREEZES] + [("end", who) for who in ENDS]
    plan = [kind for _ in range(times) for kind in rng.sample(kinds, len(kinds))][:times]
    with ExitStack() as stack:
        manager = None
        for deed, who in plan:
            if manager is None:
                manager = stack.enter_context(started(*command, "--games=100000", preexec_fn=heed_signals))
            await_games_under_way(manager, folder)
            time.sleep(rng.uniform(0, 0.5))
            done[deed] += 1
            if deed == "freeze":
                freeze(manager, who, rng.choice([0.2, 0.4, 1, 2]), rng.uniform(0, 0.3))
                continue
            (first, second), number = in_order(manager, who), signal.Signals[rng.choice(STOP_SIGNALS)]
            send(first, number)
            if who.endswith("first"):
                time.sleep(rng.choice([0, 0.05, 1.5]))
                send(second, number)
                assert "Traceback" not in manager.communicate(timeout=60)[1]
                manager = None
        if manager:
            await_games_under_way(manager, folder)
            manager.terminate()
            manager.communicate(timeout=60)
    return tilefish(*command, "--games", journal(folder)[-1]["number"] // 2 * 2 + 2).json, done
