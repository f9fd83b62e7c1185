"""Where the terminal, the shell and the desktop differ between Windows and POSIX."""

import errno
import os
import signal
import sys
from collections.abc import Iterable
from io import TextIOWrapper
from typing import Any

if sys.platform == "win32":
    from subprocess import CREATE_NEW_PROCESS_GROUP, list2cmdline

    NO_XBOARD = "XBoard does not run on Windows; try 'tilefish serve', or WinBoard as docs/guis.md sets it up"
    CLOSING_SIGNALS = (signal.SIGTERM,)
    # For `Popen`: a program that hears no Ctrl-C of ours.
    APART: dict[str, Any] = {"creationflags": CREATE_NEW_PROCESS_GROUP}
    DETACHED = APART

    def prepare_terminal() -> None:
        """Pipes and files get UTF-8, as the console does. Ctrl-Break, all that another program can send, is Ctrl-C."""
        encoding = None if os.environ.get("PYTHONIOENCODING") else "utf-8"
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            if isinstance(stream, TextIOWrapper):
                stream.reconfigure(encoding=encoding, errors="backslashreplace")
        signal.signal(signal.SIGBREAK, signal.default_int_handler)

    def is_closed_pipe(error: OSError) -> bool:
        """A write to one is an invalid argument here; so is a bad file name, but that error has the name."""
        return error.errno == errno.EPIPE or (error.errno == errno.EINVAL and error.filename is None)

    def has_desktop() -> bool:
        return True

    def command_line(words: Iterable[str]) -> str:
        """As it would be typed."""
        return list2cmdline(words)

else:
    NO_XBOARD = "XBoard is not installed; on Debian and Ubuntu: sudo apt install xboard"
    CLOSING_SIGNALS = (signal.SIGHUP, signal.SIGTERM)
    # For `Popen`: a program that hears no Ctrl-C of ours, and one that outlives the terminal too.
    APART: dict[str, Any] = {"process_group": 0}
    DETACHED: dict[str, Any] = {"start_new_session": True}

    def prepare_terminal() -> None:
        """A name that the terminal cannot show must not cost a run its summary."""
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")

    def is_closed_pipe(error: OSError) -> bool:
        return error.errno == errno.EPIPE

    def has_desktop() -> bool:
        return sys.platform == "darwin" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))

    def command_line(words: Iterable[str]) -> str:
        """As it would be typed."""
        from shlex import join

        return join(words)
