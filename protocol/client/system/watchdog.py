"""Ends the engines' process groups when the program that started them is gone, however it went.

Run as a script, this file is the watchdog: it reads `+GROUP` and `-GROUP` lines until its pipe closes.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

assert sys.platform != "win32"

_lock = threading.Lock()
_watchdog: "subprocess.Popen[bytes] | None" = None
_groups: set[int] = set()


def end_group(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


def watch(group: int) -> None:
    global _watchdog
    with _lock:
        _groups.add(group)
        if _watchdog and _watchdog.poll() is None:
            _tell(f"+{group}\n")
            return
        # In a session of its own, so that a signal to our whole group spares it.
        _watchdog = subprocess.Popen(
            [sys.executable, "-I", "-S", __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )
        _tell("".join(f"+{known}\n" for known in _groups))


def forget(group: int) -> None:
    with _lock:
        _groups.discard(group)
        _tell(f"-{group}\n")


def _tell(lines: str) -> None:
    assert _watchdog
    assert _watchdog.stdin
    with suppress(BrokenPipeError):  # the next `watch` starts another
        _watchdog.stdin.write(lines.encode())


def _guard() -> None:
    groups: set[int] = set()
    for line in sys.stdin:
        (groups.add if line[0] == "+" else groups.discard)(int(line[1:]))
    for group in groups:
        end_group(group)


if __name__ == "__main__":
    _guard()
