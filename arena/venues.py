"""Where games are played. `Local` plays them on threads, each of which mostly waits for an engine."""

from concurrent.futures import Future, ThreadPoolExecutor
from queue import Empty, SimpleQueue
from typing import Protocol

from tilefish.arena.pool import Pool
from tilefish.arena.records.record import GameRecord
from tilefish.arena.referee import play_game
from tilefish.arena.schedule import Fixture


class Venue(Protocol):
    @property
    def capacity(self) -> int:
        """How many games should be under way."""

    def check_engines(self) -> None:
        """Raises InputError unless every player's engine starts."""

    def submit(self, pair: list[Fixture]) -> None: ...

    def collect(self, seconds: float) -> list[GameRecord]:
        """Games that have finished, each once. Waits at most that long for one."""

    def close(self) -> None:
        """Abandons the games under way. Those that had finished can still be collected."""


class Local:
    def __init__(self, pool: Pool, concurrency: int) -> None:
        self.capacity = concurrency
        self._pool = pool
        self._threads = ThreadPoolExecutor(concurrency, "game")
        self._finished: SimpleQueue[Future[GameRecord]] = SimpleQueue()
        self._closed = False

    def check_engines(self) -> None:
        for _ in self._threads.map(self._pool.check, range(len(self._pool.settings.players))):
            pass

    def submit(self, pair: list[Fixture]) -> None:
        for fixture in pair:
            self._threads.submit(play_game, self._pool, fixture).add_done_callback(self._keep)

    def collect(self, seconds: float) -> list[GameRecord]:
        try:
            return [self._finished.get(timeout=seconds).result()]
        except Empty:
            return []

    def close(self) -> None:
        self._closed = True
        self._pool.abort()
        self._threads.shutdown(cancel_futures=True)
        self._pool.close()

    def _keep(self, game: Future[GameRecord]) -> None:
        # An engine that `close` killed has not crashed.
        if not self._closed:
            self._finished.put(game)
