"""An executor's calls, made safe for Ctrl-C.

A future's lock is taken in Python, so a `KeyboardInterrupt` can leave it locked, and its executor never shuts down.
Waits come in slices, since the signal is heard only between them.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from math import inf
from time import perf_counter
from typing import Any, TypeVar

from tilefish.arena.play.signals import signals_put_off
from tilefish.engine.core.threads import WAKING_SECONDS

R = TypeVar("R")


def submit(pool: Executor, work: Callable[..., R], *arguments: Any) -> Future[R]:
    with signals_put_off():
        return pool.submit(work, *arguments)


def first_done(futures: Collection[Future[R]], seconds: float = inf) -> set[Future[R]]:
    """Empty if none is done in time."""
    done: set[Future[R]] = set()
    deadline = perf_counter() + seconds
    while not done and perf_counter() < deadline:
        with signals_put_off():
            done = wait(futures, WAKING_SECONDS, FIRST_COMPLETED).done
    return done


def result_of(future: Future[R]) -> R:
    return first_done([future]).pop().result()


def map_interruptibly(pool: Executor, work: Callable[..., R], *arguments: Iterable[Any]) -> Iterator[R]:
    """As `pool.map`."""
    futures = deque(submit(pool, work, *each) for each in zip(*arguments, strict=True))
    try:
        while futures:
            yield result_of(futures[0])
            futures.popleft()
    finally:
        with signals_put_off():
            for future in futures:
                future.cancel()
