"""Another program as a stream of lines: nothing it does can block us, fill our memory or outlive us."""

import subprocess
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from time import perf_counter

from tilefish.protocol.client.system import Child, describe_status

LONGEST_LINE = 1 << 20  # the rest of a longer one is dropped
STDERR_BYTES = 2000
STDERR_LINES = 8
LIFE_CHECK_SECONDS = 0.25  # a child of a dead engine may hold its pipes open
QUIT_SECONDS = 1.0

# Hears ">" and each line sent, "<" and each line received, "!" and standard error.
Log = Callable[[str, str], None]


class EngineError(Exception):
    """The message goes on from the engine's name: "exited with status 3"."""


class EngineCrashed(EngineError):
    """The process is gone, or has closed its output."""


class EngineSilent(EngineError):
    """The answer did not come in time."""


def cause_of_death(status: int | None) -> str:
    """An exit status in words that go on from the program's name."""
    return "closed its output" if status is None else describe_status(status)


class Process:
    """One thread reads. Any thread may `send`, `kill` or `close`."""

    def __init__(self, command: Sequence[str], folder: str | None = None, log: Log | None = None) -> None:
        try:
            self._child = Child(command, folder)
        except (OSError, ValueError) as error:
            raise EngineCrashed(f"cannot be started: {error}") from error
        self._popen = self._child.popen
        self.pid = self._popen.pid
        self._log = log
        self._lines: deque[str] = deque()
        self._partial = self._errors = self._unsent = b""
        self._writing, self._reading = threading.Lock(), threading.Lock()
        self._killed = self._input_closed = self._closed = False
        self._last_look: float | None = None
        self.heard_at = 0.0  # by `time.perf_counter`, when the latest output was seen to have come
        self._status_when_killed: int | None = None

    @property
    def alive(self) -> bool:
        """Whether the program has neither exited nor been killed by us."""
        return not self._killed and self._popen.poll() is None

    @property
    def own_status(self) -> int | None:
        """The exit status, if the program has ended other than by our `kill`."""
        return self._status_when_killed if self._killed else self._popen.poll()

    def was_paused(self) -> bool:
        """Whether a signal has stopped or continued the program since this was last asked."""
        return self._child.was_paused()

    def is_paused(self) -> bool:
        """Whether the program, or any that it has started, stands stopped."""
        return self.alive and self._child.is_paused()

    def keep_to(self, cores: Sequence[int]) -> None:
        """The program and its descendants run only on these. With none nothing changes."""
        if cores and self.alive:
            self._child.keep_to(cores)

    def send(self, text: str) -> None:
        """Sends one or more lines, without waiting. If the program is dead, the next read says so."""
        if self._log:
            for line in text.split("\n"):
                self._log(">", line)
        self._write(text.encode(errors="surrogateescape") + b"\n")

    def read_line(self, deadline: float) -> str | None:
        """The next line without its outer blanks, or None once `time.perf_counter` has passed the deadline."""
        while not self._lines:
            left = max(deadline - perf_counter(), 0)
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
            if not self._closed and any(self._child.ready(0)):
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
            self._child.close_input()

    def wait(self, seconds: float) -> int | None:
        """The exit status, or None if the program is still running after that long."""
        with suppress(subprocess.TimeoutExpired):
            return self._popen.wait(seconds)
        return None

    def kill(self) -> None:
        """Ends the program and its children at once. A waiting reader gets `EngineCrashed`."""
        with self._writing:
            if not self._killed:
                self._status_when_killed = self._popen.poll()
                self._killed = True
                self._child.kill()

    def close(self) -> None:
        """Gives the program a moment to end by itself, then kills what is left of its group."""
        try:
            self.close_input()
            self.wait(QUIT_SECONDS)
        finally:
            self.kill()
        self._popen.wait()
        with self._reading:
            if not self._closed:
                self._receive_errors()
                self._closed = True
                self._child.close()

    def _write(self, data: bytes) -> None:
        with self._writing:
            if self._input_closed:
                return
            self._unsent += data
            self._unsent = self._unsent[self._child.write(self._unsent) :]

    def _receive(self, seconds: float) -> bool:
        """Waits for output and takes it in. False if none can come any more."""
        if self._unsent:
            self._write(b"")
            seconds = min(seconds, 0.001)
        has_output, has_errors = self._child.ready(seconds)
        if has_errors:
            self._receive_errors()
        if not has_output:
            return self._popen.poll() is None or self._child.ready(0)[0]
        self.heard_at = perf_counter()
        data = self._child.read_output()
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

    def _receive_errors(self) -> None:
        data = self._child.read_errors()
        self._errors = (self._errors + data[-STDERR_BYTES:])[-STDERR_BYTES:]
        if self._log:
            for line in data.decode(errors="replace").splitlines():
                self._log("!", line)
