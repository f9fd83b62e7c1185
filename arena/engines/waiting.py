"""Waits for work on other threads in slices, since on Windows Ctrl-C does not end a wait."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, wait
from typing import TypeVar

from tilefish.engine.core.threads import WAKING_SECONDS

T = TypeVar("T")
R = TypeVar("R")


def map_interruptibly(threads: Executor, work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """As `threads.map`."""
    futures = deque(threads.submit(work, item) for item in items)
    try:
        while futures:
            if wait([futures[0]], WAKING_SECONDS).done:
                yield futures.popleft().result()
    finally:
        for future in futures:
            future.cancel()
