"""Plays pairs on a Dask cluster. A task is one whole pair, so Dask may run it again when a worker dies."""

import threading
import time
from collections.abc import Sequence
from importlib.util import find_spec
from queue import Empty, SimpleQueue

from tilefish.arena.books.book import Opening
from tilefish.arena.game_record import GameInPlay, GameRecord
from tilefish.arena.play.schedule import ScheduledGame
from tilefish.arena.settings import Settings
from tilefish.engine.errors import InputError, RunError
from tilefish.engine.game import Warn

CONNECT_SECONDS = 10
SILENCE_SECONDS = 20  # of the scheduler, before the user is told
CLOSE_SECONDS = 3
CHECK_POLL_SECONDS = 0.1


def require_dask() -> None:
    """Raises InputError, which says what to install, without importing it."""
    if not find_spec("distributed"):
        raise InputError("--scheduler needs Dask: pip install 'tilefish[cluster]'")


class DaskExecutor:
    """The client's side, which never waits long. With no `concurrency`, every thread of every worker plays."""

    def __init__(self, settings: Settings, address: str, concurrency: int | None, warn: Warn) -> None:
        require_dask()
        from tilefish.arena.play.dispatcher import Dispatcher, Event

        self._settings, self._concurrency, self._warn = settings, concurrency, warn
        self._under_way: dict[int, ScheduledGame] = {}
        self._events: SimpleQueue[Event] = SimpleQueue()
        self._dispatcher = Dispatcher(settings, address, self._events.put)
        self._silence_told = 0.0
        self._is_closed = False
        self._thread = threading.Thread(target=self._dispatcher.serve, args=(CONNECT_SECONDS,), daemon=True)
        self._thread.start()

    @property
    def capacity(self) -> int:
        """In games. Unless `concurrency` is given, a second pair waits for each thread, to hide the network."""
        return 2 * (self._concurrency or max(2 * self._dispatcher.connection.threads, 1))

    def check_engines(self, places: Sequence[int]) -> None:
        """Waits until a worker has started these engines. Raises InputError if it cannot, or is another build."""
        from tilefish.arena.play.worker import OtherBuild

        self._dispatcher.check(places)
        try:
            while self._next_result(CHECK_POLL_SECONDS) is None:
                pass
        except OtherBuild as error:
            raise InputError(str(error)) from None

    def submit(self, pair: list[ScheduledGame]) -> None:
        """Makes one task of the pair, whose games are played in turn."""
        self._under_way |= {scheduled.number: scheduled for scheduled in pair}
        self._dispatcher.submit(pair)

    def collect(self, seconds: float) -> list[GameRecord]:
        """The games of one finished pair, or none. Raises RunError if the cluster has failed."""
        try:
            games = self._next_result(seconds) or []
        except InputError as error:  # of a worker that has joined late
            raise RunError(str(error)) from None
        for game in games:
            del self._under_way[game.number]
        return games

    def in_play(self) -> list[GameInPlay]:
        """Those that have been handed to the cluster, where some wait for a thread."""
        players, usual = self._settings.players, Opening(self._settings.game.start_fen)
        return [
            GameInPlay(number, round, players[white].name, players[black].name, *(opening or usual))
            for number, round, (white, black), opening, _ in self._under_way.values()
        ]

    def close(self) -> None:
        """Cancels the tasks, and waits only a few seconds for a silent scheduler."""
        self._is_closed = True
        self._dispatcher.finish()
        self._thread.join(CLOSE_SECONDS)

    def _next_result(self, seconds: float) -> list[GameRecord] | None:
        while True:
            try:
                event = self._events.get(timeout=seconds)
            except Empty:
                self._tell_of_silence()
                return None
            if isinstance(event, list):
                return event
            if isinstance(event, str):
                self._warn(event)
            elif not self._is_closed:
                raise event

    def _tell_of_silence(self) -> None:
        heard = self._dispatcher.connection.last_poll
        if heard != self._silence_told and time.perf_counter() - heard > SILENCE_SECONDS and not self._is_closed:
            self._silence_told = heard
            self._warn(f"the Dask scheduler has not answered for {SILENCE_SECONDS} s; waiting for it")
