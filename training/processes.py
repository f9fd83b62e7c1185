"""Processes for self-play that never outlive the trainer."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.connection import wait

from tilefish.engine.errors import RunError


@contextmanager
def process_pool(cores: int) -> Iterator[Executor]:
    context = multiprocessing.get_context("spawn")
    lifeline, held_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(cores, context, _live_while_open, (lifeline,))
    try:
        yield pool
    except BrokenProcessPool:
        raise RunError("a self-play process died; run the same command again") from None
    finally:
        held_end.close()
        pool.shutdown(cancel_futures=True)


def _live_while_open(lifeline: "multiprocessing.connection.Connection[None, None]") -> None:
    """The process ends when the trainer lets go of the pipe, even by being killed."""

    def watch() -> None:
        wait([lifeline])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
