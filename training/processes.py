"""Processes for self-play that never outlive the trainer."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.connection import wait
from typing import Any

from tilefish.engine.errors import RunError

if sys.platform == "win32":
    MOST_PROCESSES = 61  # as many as a pool can wait for
    ON_CTRL_C = signal.SIG_DFL  # only their end wakes a trainer that is waiting for them
else:
    MOST_PROCESSES = sys.maxsize
    ON_CTRL_C = signal.SIG_IGN


@contextmanager
def process_pool(cores: int) -> Iterator[Executor]:
    context = multiprocessing.get_context("spawn")
    lifeline, held_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(min(cores, MOST_PROCESSES), context, _live_while_open, (lifeline,))
    try:
        yield pool
    except BrokenProcessPool:
        raise RunError("a self-play process died; run the same command again") from None
    finally:
        held_end.close()
        pool.shutdown(cancel_futures=True)


def _live_while_open(lifeline: Any) -> None:
    """The process ends when the trainer lets go of the pipe, even by being killed."""

    def watch() -> None:
        wait([lifeline])
        os._exit(0)

    signal.signal(signal.SIGINT, ON_CTRL_C)
    threading.Thread(target=watch, daemon=True).start()
