"""What a Dask worker keeps from one task to the next, and lets go when its client may be gone."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass
class _Lease(Generic[T]):
    held: T
    users: int = 0
    expiry: threading.Timer | None = None


class Leases(Generic[T]):
    """One thing for each name, which all threads share. It is released once nobody has used it for `idle_seconds`."""

    def __init__(self, idle_seconds: float, release: Callable[[T], None]) -> None:
        self._idle_seconds, self._release = idle_seconds, release
        self._leases: dict[str, _Lease[T]] = {}
        self._lock = threading.Lock()

    @contextmanager
    def use(self, name: str, make: Callable[[], T]) -> Iterator[T]:
        """`make` is called if nothing is held under that name."""
        with self._lock:
            lease = self._leases[name] = self._leases.get(name) or _Lease(make())
            lease.users += 1
            if lease.expiry:
                lease.expiry.cancel()
        try:
            yield lease.held
        finally:
            with self._lock:
                lease.users -= 1
                if not lease.users:
                    lease.expiry = threading.Timer(self._idle_seconds, self.end, (name, True))
                    lease.expiry.daemon = True
                    lease.expiry.start()

    def end(self, name: str, only_if_idle: bool = False) -> None:
        """Releases what is held under that name, if anything is."""
        with self._lock:
            if name not in self._leases or (only_if_idle and self._leases[name].users):
                return
            lease = self._leases.pop(name)
        self._release(lease.held)
