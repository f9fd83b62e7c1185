"""Keeps each game's engines to cores of their own."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue

from tilefish.engine.game import Warn
from tilefish.protocol.client.scheduling import threads_of


class CoreShares:
    """An equal share of our cores for each game under way. Where that cannot be, there is a warning and no share."""

    def __init__(self, games: int, warn: Warn) -> None:
        cores = sorted(os.sched_getaffinity(0), key=_physical_core) if hasattr(os, "sched_setaffinity") else []
        size = len(cores) // games
        if not size:
            cause = f"{games:,} games at once cannot each have one of {len(cores)} cores"
            warn(f"--affinity is left out: {cause if cores else 'this system cannot keep a program to a core'}")
        self._free: SimpleQueue[list[int]] = SimpleQueue()
        for game in range(games):
            self._free.put(cores[game * size : (game + 1) * size])

    @contextmanager
    def borrowed(self) -> Iterator[list[int]]:
        """A share that no other game has meanwhile."""
        cores = self._free.get()
        try:
            yield cores
        finally:
            self._free.put(cores)


def keep_to(pid: int, cores: list[int]) -> None:
    """Every thread of the process and its descendants; later ones inherit it. With no cores nothing changes."""
    for thread in threads_of(pid) if cores else ():
        with suppress(OSError):  # it has just ended
            os.sched_setaffinity(int(os.path.basename(thread)), cores)


def _physical_core(core: int) -> int:
    """The first of those that share its hardware, so that they go to one game."""
    with suppress(OSError, ValueError):
        siblings = Path(f"/sys/devices/system/cpu/cpu{core}/topology/thread_siblings_list").read_text()
        return int(siblings.replace("-", ",").split(",")[0])
    return core
