"""Threads for compiled work. It never runs long on the main thread, which must stay free to hear Ctrl-C."""

import os
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

if TYPE_CHECKING:
    from queue import SimpleQueue

T = TypeVar("T")

MAX_THREADS = 256
STACK_BYTES = 16 << 20
WAKING_SECONDS = 0.05
_stack_size_lock = threading.Lock()


class Worker(threading.Thread, Generic[T]):
    """Starts `work` at once, on a stack deep enough for any search."""

    def __init__(self, work: Callable[[], T]) -> None:
        super().__init__(daemon=True)
        self._work = work
        self._error: BaseException | None = None
        with _stack_size_lock:
            usual = threading.stack_size(STACK_BYTES)
            try:
                self.start()
            finally:
                threading.stack_size(usual)

    def run(self) -> None:
        """Keeps the value or the error for `result`."""
        try:
            self._value = self._work()
        except BaseException as error:
            self._error = error

    def result(self) -> T:
        """Waits for the work, and returns its value or raises its error."""
        self.join()
        if self._error:
            raise self._error
        return self._value


def interruptibly(work: Callable[[], T], stop: Callable[[], None]) -> T:
    """The result of `work`. Ctrl-C calls `stop` and is raised once the work has ended."""
    if threading.current_thread() is not threading.main_thread():
        return work()
    # Not an `Event`, which Ctrl-C can leave locked, so that the worker would never end.
    running = threading.Lock()
    running.acquire()

    def work_and_tell() -> T:
        try:
            return work()
        finally:
            running.release()

    worker = None
    try:
        worker = Worker(work_and_tell)
        # A signal may be delivered to another thread, which would not end an endless wait here.
        while not running.acquire(timeout=WAKING_SECONDS):
            pass
    except BaseException:
        stop()
        if worker:
            worker.join()
        raise
    return worker.result()


def take_interruptibly(queue: "SimpleQueue[T]") -> T:
    """The next item. On Windows Ctrl-C does not end a plain `get`."""
    from queue import Empty

    while True:
        try:
            return queue.get(timeout=WAKING_SECONDS)
        except Empty:
            continue


def usable_cores() -> int:
    """The cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
