"""Where games are played. `LocalExecutor` plays them on threads, each of which mostly waits for an engine."""

import sys
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from queue import Empty, SimpleQueue
from typing import Protocol

from tilefish.arena.engines.affinity import CoreShares
from tilefish.arena.engines.pool import Pool
from tilefish.arena.game_record import GameInPlay, GameRecord
from tilefish.arena.play.referee import Referee, play_game
from tilefish.arena.play.schedule import ScheduledGame
from tilefish.arena.play.waiting import map_interruptibly
from tilefish.arena.settings import Settings
from tilefish.engine.game import Warn

# How long a report or an opening in the making may keep a game's thread from an answer. Python's usual is 5 ms.
SWITCH_SECONDS = 0.0005


class Executor(Protocol):
    """Plays the games that a run hands it, on this machine or on a cluster."""

    @property
    def capacity(self) -> int:
        """How many games should be under way."""

    def check_engines(self, places: Sequence[int]) -> None:
        """Raises InputError unless these players' engines start."""

    def submit(self, pair: list[ScheduledGame]) -> None:
        """Starts or queues a pair's unplayed games, without waiting."""

    def collect(self, seconds: float) -> list[GameRecord]:
        """Games that have finished, each once. Waits at most that long for one."""

    def in_play(self) -> list[GameInPlay]:
        """The games under way, as far as they are known."""

    def close(self) -> None:
        """Abandons the games under way. Those that had finished can still be collected."""


class LocalExecutor:
    """A thread for each game under way. It owns the pool, and closes it."""

    def __init__(self, settings: Settings, pool: Pool, concurrency: int, warn: Warn, affinity: bool = False) -> None:
        self.capacity = concurrency
        self._settings, self._pool, self._warn = settings, pool, warn
        self._threads = ThreadPoolExecutor(concurrency, "game")
        self._finished: SimpleQueue[Future[GameRecord]] = SimpleQueue()
        self._notes: SimpleQueue[str] = SimpleQueue()
        self._cores = CoreShares(concurrency, warn) if affinity else None
        self._referees: dict[int, Referee] = {}  # by the number of the game in play
        self._closed = False
        self._usual_switch = sys.getswitchinterval()
        sys.setswitchinterval(SWITCH_SECONDS)

    def check_engines(self, places: Sequence[int]) -> None:
        """Raises InputError unless these players' engines start. They stay in the pool for their games."""
        for _ in map_interruptibly(self._threads, self._pool.check, places):
            pass

    def submit(self, pair: list[ScheduledGame]) -> None:
        """The pair's games may be played at the same time, and end in either order."""
        for scheduled in pair:
            self._threads.submit(self._play, scheduled).add_done_callback(self._keep)

    def collect(self, seconds: float) -> list[GameRecord]:
        """At most one game. Warnings, and any error of a game's thread, come out on the caller's."""
        try:
            return [self._finished.get(timeout=seconds).result()]
        except Empty:
            return []
        finally:
            while not self._notes.empty():
                self._warn(self._notes.get())

    def in_play(self) -> list[GameInPlay]:
        """With every move so far."""
        return [referee.so_far() for _, referee in sorted(self._referees.copy().items())]

    def close(self) -> None:
        """Kills the engines of the games under way, and waits for their threads."""
        self._closed = True
        sys.setswitchinterval(self._usual_switch)
        self._pool.abort()
        self._threads.shutdown(cancel_futures=True)
        self._pool.close()

    def _play(self, scheduled: ScheduledGame) -> GameRecord:
        on_start = partial(self._referees.__setitem__, scheduled.number)
        with self._cores.borrowed() if self._cores else nullcontext() as cores:
            try:
                return play_game(self._settings, self._pool, scheduled, self._notes.put, cores, on_start)
            finally:
                self._referees.pop(scheduled.number, None)

    def _keep(self, game: Future[GameRecord]) -> None:
        # An engine that `close` killed has not crashed.
        if not self._closed:
            self._finished.put(game)
