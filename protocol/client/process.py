"""Another program as a stream of lines: nothing it does can block us, fill our memory or outlive us."""

import os
import select
import signal
import subprocess
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from time import monotonic

from tilefish.protocol.client import watchdog
from tilefish.protocol.client.scheduling import is_stopped, threads_of

LONGEST_LINE = 1 << 20  # the rest of a longer one is dropped
STDERR_BYTES = 2000
STDERR_LINES = 8
LIFE_CHECK_SECONDS = 0.25  # a child of a dead engine may hold its pipes open
QUIT_SECONDS = 1.0
# The program starts only once the watchdog knows of it; should we die before that, `read` fails.
GATE = ("/bin/sh", "-c", 'read -r go && exec "$@"', "sh")
STOP_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGKILL, signal.SIGTERM)

# Hears ">" and each line sent, "<" and each line received, "!" and standard error.
Log = Callable[[str, str], None]


class EngineError(Exception):
    """The message goes on from the engine's name: "exited with status 3"."""


class EngineCrashed(EngineError):
    """The process is gone, or has closed its output."""


class EngineSilent(EngineError):
    """The answer did not come in time."""


def is_from_outside(status: int | None) -> bool:
    """Whether an exit status tells of a signal that another program sent. A shell adds 128 to its number."""
    return status is not None and (-status in STOP_SIGNALS or status - 128 in STOP_SIGNALS)


def cause_of_death(status: int | None) -> str:
    """An exit status in words that go on from the program's name."""
    if status is None:
        return "closed its output"
    if status < 0:
        return f"was ended by signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"


class Process:
    """One thread reads. Any thread may `send`, `kill` or `close`."""

    def __init__(self, command: Sequence[str], folder: str | None = None, log: Log | None = None) -> None:
        pipe = subprocess.PIPE
        try:
            self._child = subprocess.Popen(
                [*GATE, *command], stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, cwd=folder, start_new_session=True
            )
        except (OSError, ValueError) as error:
            raise EngineCrashed(f"cannot be started: {error}") from error
        self.pid = self._child.pid
        watchdog.watch(self.pid)
        self._pipes = [pipe for pipe in (self._child.stdin, self._child.stdout, self._child.stderr) if pipe]
        self._stdin, self._stdout, self._stderr = (pipe.fileno() for pipe in self._pipes)
        os.set_blocking(self._stdin, False)
        os.set_blocking(self._stderr, False)
        self._poller = select.poll()
        self._poller.register(self._stdout, select.POLLIN)
        self._poller.register(self._stderr, select.POLLIN)
        self._log = log
        self._lines: deque[str] = deque()
        self._partial = self._errors = self._unsent = b""
        self._writing, self._reading = threading.Lock(), threading.Lock()
        self._killed = self._input_closed = self._closed = False
        self._last_look: float | None = None
        self.heard_at = 0.0  # by `time.monotonic`, when the latest output was seen to have come
        self._status_when_killed: int | None = None
        self._write(b"\n")

    @property
    def alive(self) -> bool:
        """Whether the program has neither exited nor been killed by us."""
        return not self._killed and self._child.poll() is None

    @property
    def own_status(self) -> int | None:
        """The exit status, if the program has ended other than by our `kill`."""
        return self._status_when_killed if self._killed else self._child.poll()

    def was_paused(self) -> bool:
        """Whether a signal has stopped or continued the program since this was last asked."""
        if self._child.returncode is None:
            with suppress(ChildProcessError):  # another thread has seen it end
                pid, status = os.waitpid(self.pid, os.WNOHANG | os.WUNTRACED | os.WCONTINUED)
                if pid and (os.WIFSTOPPED(status) or os.WIFCONTINUED(status)):
                    return True
                if pid:
                    self._child.returncode = os.waitstatus_to_exitcode(status)
        return False

    def is_paused(self) -> bool:
        """Whether the program, or any that it has started, stands stopped."""
        return self.alive and any(map(is_stopped, threads_of(self.pid)))

    def send(self, text: str) -> None:
        """Sends one or more lines, without waiting. If the program is dead, the next read says so."""
        if self._log:
            for line in text.split("\n"):
                self._log(">", line)
        self._write(text.encode(errors="surrogateescape") + b"\n")

    def read_line(self, deadline: float) -> str | None:
        """The next line without its outer blanks, or None once `time.monotonic` has passed the deadline."""
        while not self._lines:
            left = max(deadline - monotonic(), 0)
            if not left:
                # One last look: on a busy machine it may be we who are late.
                if self._last_look == deadline:
                    return None
                self._last_look = deadline
            with self._reading:
                open_still = not self._closed and self._receive(min(left, LIFE_CHECK_SECONDS))
            if not open_still:
                status = self.wait(QUIT_SECONDS)
                self.kill()
                raise EngineCrashed(cause_of_death(status))
        return self._lines.popleft().strip()

    def waiting_lines(self) -> list[str]:
        """The lines that have come and not been read, without waiting for more."""
        with self._reading:
            if not self._closed and self._poller.poll(0):
                self._receive(0)
        lines = list(self._lines)
        self._lines.clear()
        return lines

    def error_output(self) -> str:
        """The end of standard error, to close a message with; empty if there was none."""
        with self._reading:
            if not self._closed:
                self._receive_errors()
        lines = self._errors.decode(errors="replace").strip().splitlines()[-STDERR_LINES:]
        return "\n  | ".join(["; its standard error ends:", *lines]) if lines else ""

    def close_input(self) -> None:
        """The program reads the end of its input. What is unsent, or sent later, is dropped."""
        with self._writing:
            self._input_closed, self._unsent = True, b""
            self._pipes[0].close()

    def wait(self, seconds: float) -> int | None:
        """The exit status, or None if the program is still running after that long."""
        with suppress(subprocess.TimeoutExpired):
            return self._child.wait(seconds)
        return None

    def kill(self) -> None:
        """Ends the program and its children at once. A waiting reader gets `EngineCrashed`."""
        with self._writing:
            if not self._killed:
                self._status_when_killed = self._child.poll()
                self._killed = True
                watchdog.end_group(self.pid)
                watchdog.forget(self.pid)

    def close(self) -> None:
        """Gives the program a moment to end by itself, then kills what is left of its group."""
        try:
            self.close_input()
            self.wait(QUIT_SECONDS)
        finally:
            self.kill()
        self._child.wait()
        with self._reading:
            if not self._closed:
                self._receive_errors()
                self._closed = True
                for pipe in self._pipes:
                    pipe.close()

    def _write(self, data: bytes) -> None:
        with self._writing:
            if self._input_closed:
                return
            self._unsent += data
            try:
                self._unsent = self._unsent[os.write(self._stdin, self._unsent) :]
            except BlockingIOError:
                pass
            except BrokenPipeError:
                self._unsent = b""

    def _receive(self, seconds: float) -> bool:
        """Waits for output and takes it in. False if none can come any more."""
        if self._unsent:
            self._write(b"")
            seconds = min(seconds, 0.001)
        ready = self._poller.poll(seconds * 1000)
        has_output = False
        for descriptor, _ in ready:
            if descriptor == self._stdout:
                has_output = True
            elif not self._receive_errors():
                self._poller.unregister(self._stderr)
        if not has_output:
            return self._child.poll() is None or any(found == self._stdout for found, _ in self._poller.poll(0))
        self.heard_at = monotonic()
        data = os.read(self._stdout, 1 << 16)
        whole, line_feed, rest = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n").rpartition(b"\n")
        if line_feed:
            lines = (self._partial + whole).decode(errors="replace").split("\n")
            self._partial = b""
            self._lines.extend(lines)
            if self._log:
                for line in lines:
                    self._log("<", line.rstrip())
        if len(self._partial) < LONGEST_LINE:
            self._partial += rest
        return bool(data)

    def _receive_errors(self) -> bool:
        try:
            data = os.read(self._stderr, 1 << 16)
        except BlockingIOError:
            return True
        self._errors = (self._errors + data[-STDERR_BYTES:])[-STDERR_BYTES:]
        if self._log:
            for line in data.decode(errors="replace").splitlines():
                self._log("!", line)
        return bool(data)
