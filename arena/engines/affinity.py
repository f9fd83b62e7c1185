"""Keeps each game's engines to cores of their own."""

from collections.abc import Iterator
from contextlib import contextmanager
from queue import SimpleQueue

from tilefish.arena.engines.system import cores_to_share
from tilefish.engine.game import Warn


class CoreShares:
    """An equal share of our cores for each game under way. Where that cannot be, there is a warning and no share."""

    def __init__(self, games: int, warn: Warn) -> None:
        cores = cores_to_share()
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
