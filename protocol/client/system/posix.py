"""A program in a session of its own, which the watchdog ends if we cannot."""

import os
import select
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

from tilefish.protocol.client.scheduling import is_stopped, threads_of
from tilefish.protocol.client.system import watchdog

assert sys.platform != "win32"

CHUNK_BYTES = 1 << 16
# The program starts only once the watchdog knows of it; should we die before that, `read` fails.
GATE = ("/bin/sh", "-c", 'read -r go && exec "$@"', "sh")
STOP_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGKILL, signal.SIGTERM)


def is_from_outside(status: int | None) -> bool:
    """Whether an exit status tells of a signal that another program sent. A shell adds 128 to its number."""
    return status is not None and (-status in STOP_SIGNALS or status - 128 in STOP_SIGNALS)


def describe_status(status: int) -> str:
    if status < 0:
        return f"was ended by signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"


class Child:
    """Only `ready` waits. One thread at a time reads, and one writes."""

    def __init__(self, command: Sequence[str], folder: str | None) -> None:
        pipe = subprocess.PIPE
        self.popen = subprocess.Popen(
            [*GATE, *command], stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, cwd=folder, start_new_session=True
        )
        watchdog.watch(self.popen.pid)
        self._pipes = [pipe for pipe in (self.popen.stdin, self.popen.stdout, self.popen.stderr) if pipe]
        self._stdin, self._stdout, self._stderr = (pipe.fileno() for pipe in self._pipes)
        os.set_blocking(self._stdin, False)
        os.set_blocking(self._stderr, False)
        self._poller = select.poll()
        self._poller.register(self._stdout, select.POLLIN)
        self._poller.register(self._stderr, select.POLLIN)
        self._has_errors = True
        self.write(b"\n")

    def write(self, data: bytes) -> int:
        """How much has been taken. A closed pipe takes all."""
        try:
            return os.write(self._stdin, data)
        except BlockingIOError:
            return 0
        except BrokenPipeError:
            return len(data)

    def ready(self, seconds: float) -> tuple[bool, bool]:
        """Whether the output can be read, and standard error. Waits at most that long for either."""
        found = dict(self._poller.poll(seconds * 1000))
        return self._stdout in found, self._stderr in found

    def read_output(self) -> bytes:
        """Call it when that is ready. Empty at its end."""
        return os.read(self._stdout, CHUNK_BYTES)

    def read_errors(self) -> bytes:
        """What has come, if anything."""
        try:
            data = os.read(self._stderr, CHUNK_BYTES)
        except BlockingIOError:
            return b""
        if not data and self._has_errors:
            self._has_errors = False
            self._poller.unregister(self._stderr)
        return data

    def was_paused(self) -> bool:
        """Whether a signal has stopped or continued the program since this was last asked."""
        if self.popen.returncode is None:
            with suppress(ChildProcessError):  # another thread has seen it end
                pid, status = os.waitpid(self.popen.pid, os.WNOHANG | os.WUNTRACED | os.WCONTINUED)
                if pid and (os.WIFSTOPPED(status) or os.WIFCONTINUED(status)):
                    return True
                if pid:
                    self.popen.returncode = os.waitstatus_to_exitcode(status)
        return False

    def is_paused(self) -> bool:
        """Whether the program, or any that it has started, stands stopped."""
        return any(map(is_stopped, threads_of(self.popen.pid)))

    def keep_to(self, cores: Sequence[int]) -> None:
        """Every thread of the program and its descendants; later ones inherit it. Linux only."""
        for thread in threads_of(self.popen.pid):
            with suppress(OSError):  # it has just ended
                os.sched_setaffinity(int(os.path.basename(thread)), cores)

    def close_input(self) -> None:
        """It may be called again."""
        self._pipes[0].close()

    def kill(self) -> None:
        """With its children. Call it once."""
        watchdog.end_group(self.popen.pid)
        watchdog.forget(self.popen.pid)

    def close(self) -> None:
        """Call it last."""
        for pipe in self._pipes:
            pipe.close()
