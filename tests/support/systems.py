"""Where the tests' own doings differ between Windows and POSIX."""

import ctypes
import select
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")
# For `Popen`, if the program is to get `press_ctrl_c`. On Windows that reaches all who share a console.
INTERRUPTIBLE = {"creationflags": subprocess.CREATE_NO_WINDOW} if WINDOWS else {}
PRESS_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""

needs_signals = pytest.mark.skipif(WINDOWS, reason="Windows has no such signal")
windows_only = pytest.mark.skipif(not WINDOWS, reason="it is about Windows")


def not_on_windows(reason):
    return pytest.mark.skipif(WINDOWS, reason=reason)


def heed_signals():
    """A background job ignores Ctrl-C, and nohup SIGHUP. Programs started from here inherit that, but no handler."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if WINDOWS:
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    elif signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: None)


def press_ctrl_c(process):
    if not WINDOWS:
        process.send_signal(signal.SIGINT)
    elif process.poll() is None:
        subprocess.run([sys.executable, "-I", "-S", "-c", PRESS_CTRL_C, str(process.pid)], check=True)


def has_input(pipe, seconds):
    """Whether a read would return within that time."""
    if not WINDOWS:
        return bool(select.select([pipe], [], [], seconds)[0])
    from _winapi import PeekNamedPipe
    from msvcrt import get_osfhandle

    deadline = time.perf_counter() + seconds
    with suppress(BrokenPipeError):
        while not PeekNamedPipe(get_osfhandle(pipe.fileno()), 0)[0]:
            if time.perf_counter() > deadline:
                return False
            time.sleep(0.001)
    return True


def is_console(process):
    """Windows starts such a program beside each that has a console of its own."""
    return WINDOWS and "conhost" in " ".join(process.cmdline()[:1]).lower()


def behind_launcher(process):
    """The Python that a `Popen` of `sys.executable` stands for. In a virtual environment on Windows it is a child."""
    found = psutil.Process(process.pid)
    if WINDOWS and sys.prefix != sys.base_prefix:
        while not (pythons := [child for child in found.children() if not is_console(child)]):
            assert process.poll() is None
            time.sleep(0.01)
        return pythons[0]
    return found


def wrapper_script(path, *command):
    """A program that runs the command with its own arguments added. Returns its file, which on Windows has a suffix."""
    words = list(map(str, command))
    if WINDOWS:
        path = Path(f"{path}.cmd")
        path.write_text(f"@{subprocess.list2cmdline(words)} %*\n", encoding="oem")
    else:
        Path(path).write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        Path(path).chmod(0o755)
    return Path(path)
