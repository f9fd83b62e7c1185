"""The log of all that engines are sent, and all that they write."""

import threading
import time
from contextlib import suppress
from itertools import count

from tilefish.engine.errors import InputError, RunError
from tilefish.protocol.client.process import Log


class TrafficLog:
    """Appends to a file from any thread. A failure to write is kept for `check`."""

    def __init__(self, path: str) -> None:
        self._path = path
        try:
            self._file = open(path, "a", buffering=1, encoding="utf-8", errors="backslashreplace")  # noqa: SIM115
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None
        self._lock = threading.Lock()
        self._processes = count(1)
        self._start = time.perf_counter()
        self._failure: OSError | None = None

    def for_process(self, name: str) -> Log:
        """A log whose lines carry the name and a number that no other process has."""
        label = f"{name} #{next(self._processes)}"

        def write(direction: str, line: str) -> None:
            with self._lock:
                try:
                    self._file.write(f"{time.perf_counter() - self._start:.4f} {label} {direction} {line}\n")
                except OSError as error:  # the game in hand is not to blame
                    self._failure = error

        return write

    def check(self) -> None:
        """Raises RunError if any line could not be written."""
        if self._failure:
            raise RunError(f"cannot write {self._path}: {self._failure.strerror}")

    def close(self) -> None:
        """Never raises, even on a full disk."""
        with suppress(OSError):
            self._file.close()
