"""Starts the players' engines, and keeps a bounded number of idle ones for their next games."""

import threading
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Self

from tilefish.arena.engines.heartbeat import Heartbeat
from tilefish.arena.engines.players import Player
from tilefish.arena.engines.system import allow_open_files
from tilefish.arena.engines.variants import set_up
from tilefish.engine.errors import InputError, RunError
from tilefish.engine.files.printable import printable_lines
from tilefish.engine.game import Game
from tilefish.protocol.client.process import Log
from tilefish.protocol.client.session import Client, EngineError
from tilefish.protocol.client.system import is_from_outside

SHORTEST_START_TIMEOUT = 5.0  # a short timeout is meant for moves
START_ATTEMPTS = 3
INTERRUPTED_STARTS = 10
SPARE_ENGINES = 6
FILES_PER_ENGINE = 3
OTHER_FILES = 64


class InterruptedStart(InputError):
    """A signal from outside ended or stopped the engine while it started."""


class CannotRestart(RunError):
    """A player's engine has failed to start, time after time, in the middle of a run."""

    def __init__(self, player: str, cause: str) -> None:
        super().__init__(f"after {START_ATTEMPTS} attempts to start it, {cause}")
        self.player = player


def start_engine(
    player: Player,
    game: Game,
    timeout: float,
    log: Log | None = None,
    on_launch: Callable[[Client], None] = lambda engine: None,
) -> Client:
    """An engine that has greeted, taken its options and is ready. Else an InputError that says why not."""
    timeout = max(timeout, SHORTEST_START_TIMEOUT)
    try:
        engine = Client(player.command(), player.protocol or game.protocol, player.folder, log)
    except (InputError, EngineError) as error:
        raise InputError(f"engine {player.name!r}: {error}") from None
    try:
        on_launch(engine)
        engine.greet(timeout)
        set_up(engine, player, game, timeout)
        if complaint := engine.synchronise(timeout):
            raise EngineError(f"refused its settings: {complaint}")
    except BaseException as error:
        was_interrupted = engine.process.was_paused() or is_from_outside(engine.process.own_status)
        engine.kill()
        engine.close()
        if not isinstance(error, EngineError):
            raise
        message = f"engine {player.name!r} {error}{engine.process.error_output()}"
        raise (InterruptedStart if was_interrupted else InputError)(printable_lines(message)) from None
    return engine


class Pool:
    """Shared by the threads that play. At most two engines for each game run, and `SPARE_ENGINES` more."""

    def __init__(
        self,
        game: Game,
        players: Sequence[Player],
        timeout: float,
        concurrency: int,
        log_for: Callable[[str], Log] | None = None,
    ) -> None:
        self._game, self._players, self._timeout = game, players, timeout
        self._capacity = 2 * concurrency + SPARE_ENGINES
        allow_open_files(FILES_PER_ENGINE * self._capacity + OTHER_FILES)
        self._log_for = log_for
        self._lock = threading.Lock()
        self._idle: list[tuple[int, Client]] = []  # with each one's player; the longest idle first
        self._running: set[Client] = set()
        self._starting = 0
        self._aborted = False
        self.heartbeat = Heartbeat()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def check(self, player: int) -> None:
        """Raises InputError unless the player's engine starts."""
        self.give_back(player, self._start_within(player, 1))

    def take(self, player: int) -> Client:
        """A ready engine for the player at that place, idle or new. Raises CannotRestart if none will start."""
        while engine := self._take_idle(player):
            if engine.process.alive:
                return engine
            self.discard(engine)
        try:
            return self._start_within(player, START_ATTEMPTS)
        except InputError as error:
            raise CannotRestart(self._players[player].name, str(error)) from None

    def give_back(self, player: int, engine: Client) -> None:
        """Keeps a sound engine for the player's next game, unless the player wants a restart."""
        if self._players[player].restart:
            self._end(engine)
            return
        with self._lock:
            self._idle.append((player, engine))

    def discard(self, engine: Client) -> None:
        """Kills an engine whose state can no longer be trusted."""
        engine.kill()
        self._end(engine)

    def discard_idle(self) -> None:
        """For when a signal may have reached them too."""
        with self._lock:
            idle, self._idle = self._idle, []
        for _, engine in idle:
            self.discard(engine)

    def check_running(self) -> None:
        """Raises RunError once the pool has been aborted."""
        if self._aborted:
            raise RunError("the run was stopped")

    def abort(self) -> None:
        """Kills the engines that are in use, so that the threads that wait for them return."""
        with self._lock:
            self._aborted = True
            for engine in self._running - {engine for _, engine in self._idle}:
                engine.kill()

    def close(self) -> None:
        """Kills the engines in use, asks the idle ones to quit, and waits for all."""
        self.abort()
        self.heartbeat.close()
        with self._lock:
            idle, self._idle = self._idle, []
            running = list(self._running)
        for _, engine in idle:
            engine.quit()
        for engine in running:
            self._end(engine)

    def _take_idle(self, player: int) -> Client | None:
        with self._lock:
            self.check_running()
            for index, (owner, _) in enumerate(self._idle):
                if owner == player:
                    return self._idle.pop(index)[1]
        return None

    def _start_within(self, player: int, attempts: int) -> Client:
        """A start that a signal or a freeze spoiled is not one of the attempts, unless that keeps happening."""
        excuses = INTERRUPTED_STARTS
        while True:
            began = perf_counter()
            try:
                return self._start(player)
            except InputError as error:
                self.check_running()
                if excuses and (isinstance(error, InterruptedStart) or self.heartbeat.frozen_since(began)):
                    excuses -= 1
                elif not (attempts := attempts - 1):
                    raise

    def _start(self, index: int) -> Client:
        with self._lock:
            self._starting += 1
            is_full = len(self._running) + self._starting > self._capacity
            surplus = self._idle.pop(0)[1] if is_full and self._idle else None
        if surplus:
            self._end(surplus)
        launched: list[Client] = []

        def enlist(engine: Client) -> None:
            with self._lock:
                launched.append(engine)
                self._running.add(engine)
                if self._aborted:
                    engine.kill()

        player = self._players[index]
        log = self._log_for(player.name) if self._log_for else None
        try:
            return start_engine(player, self._game, self._timeout, log, enlist)
        except BaseException:
            with self._lock:
                self._running.difference_update(launched)
            raise
        finally:
            with self._lock:
                self._starting -= 1

    def _end(self, engine: Client) -> None:
        engine.close()
        with self._lock:
            self._running.discard(engine)
