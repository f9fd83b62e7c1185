"""Runs a command to its end, and says what it cost."""

import os
import signal
import subprocess
import sys
import threading
from time import perf_counter
from typing import NamedTuple

PATIENCE = 180  # seconds, after which a peer is taken to hang


class Finished(NamedTuple):
    output: str
    seconds: float
    cpu_seconds: float  # with those of its children
    peak_mb: float


def run(command, folder=None, patience=PATIENCE):
    began = perf_counter()
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as child:
        # Not `child.kill`, which may reap the child and so lose its usage.
        alarm = threading.Timer(patience, os.kill, (child.pid, signal.SIGKILL))
        alarm.start()
        try:
            output = child.stdout.read().decode(errors="replace")
            _, status, usage = os.wait4(child.pid, 0)
        finally:
            alarm.cancel()
        seconds, child.returncode = perf_counter() - began, os.waitstatus_to_exitcode(status)
    if child.returncode:
        cause = f"took over {patience} s" if seconds >= patience else f"ended with status {child.returncode}"
        raise ChildProcessError(f"{' '.join(map(str, command))} {cause}\n{output[-1000:]}")
    peak_mb = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Finished(output, seconds, usage.ru_utime + usage.ru_stime, peak_mb)
