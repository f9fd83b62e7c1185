"""Plays pairs on a Dask cluster. A task is one whole pair, so Dask may run it again when a worker dies."""

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import Any

from tilefish.arena.pool import Pool
from tilefish.arena.records.record import GameRecord
from tilefish.arena.referee import play_game
from tilefish.arena.schedule import Fixture
from tilefish.arena.settings import Settings
from tilefish.engine.errors import InputError, RunError, quoted
from tilefish.engine.game import Warn

CONNECT_SECONDS = 10
CENSUS_SECONDS = 2
IDLE_SECONDS = 10  # after which a worker ends the engines of a run whose client may be gone
ATTEMPTS = 3  # at a pair whose workers keep dying


class Cluster:
    """The client's side. With no `concurrency`, every thread of every worker plays."""

    def __init__(self, settings: Settings, address: str, concurrency: int | None, warn: Warn) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("--scheduler needs Dask: pip install 'tilefish[cluster]'") from None
        try:
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {quoted(address)}: {error}") from None
        self._settings, self._concurrency, self._warn = settings, concurrency, warn
        self._run = uuid.uuid4().hex
        self._tasks: dict[Any, tuple[list[Fixture], int]] = {}  # each with its pair and its attempt
        self._finished: SimpleQueue[Any] = SimpleQueue()
        self._rescued: list[GameRecord] = []
        self._threads = -1
        self._census = float("-inf")

    @property
    def capacity(self) -> int:
        if time.monotonic() - self._census > CENSUS_SECONDS:
            try:
                threads = sum(self._client.nthreads().values())
            except Exception as error:
                raise RunError(f"the Dask scheduler is gone: {error}") from None
            if self._threads and not threads:
                self._warn("the cluster has no workers; waiting for one")
            self._threads, self._census = threads, time.monotonic()
        # A task plays its two games in turn. Unless told, a second task waits behind each, to hide the network.
        return 2 * (self._concurrency or max(2 * self._threads, 1))

    def check_engines(self) -> None:
        _ = self.capacity  # says so if there is no worker to wait for
        self._result(self._client.submit(check_on_worker, self._run, self._settings, pure=False))

    def submit(self, pair: list[Fixture], attempt: int = 1) -> None:
        task = self._client.submit(play_on_worker, self._run, self._settings, _Sealed(pair), pure=False)
        self._tasks[task] = pair, attempt
        task.add_done_callback(self._finished.put)

    def collect(self, seconds: float) -> list[GameRecord]:
        if self._client.status == "closed" and not self._tasks:
            rescued, self._rescued = self._rescued, []
            return rescued
        try:
            task = self._finished.get(timeout=seconds)
        except Empty:
            return []
        pair, attempt = self._tasks.pop(task)
        if task.status == "error" and type(task.exception()).__name__ == "KilledWorker" and attempt < ATTEMPTS:
            self.submit(pair, attempt + 1)
            return []
        games: list[GameRecord] = self._result(task)
        return games

    def close(self) -> None:
        tasks, self._tasks = list(self._tasks), {}
        try:
            self._rescued = [game for task in tasks if task.status == "finished" for game in task.result(2)]
            self._client.cancel(tasks)
            self._client.run(end_on_worker, self._run, on_error="ignore", callback_timeout=CONNECT_SECONDS)
        except Exception as error:
            self._warn(f"the cluster was not told that the run is over: {error}")
        finally:
            self._client.close()

    def _result(self, task: Any) -> Any:
        try:
            return task.result()
        except (InputError, RunError):
            raise
        except Exception as error:
            raise RunError(f"the cluster failed: {type(error).__name__}: {error}") from None


class _Sealed:
    """Keeps Dask from looking inside: it takes tuples in a task's arguments apart."""

    def __init__(self, pair: list[Fixture]) -> None:
        self.pair = pair


class _Lease:
    """A worker's engines for one run. They outlast a task, since starting them costs more than a fast game."""

    def __init__(self, settings: Settings) -> None:
        from distributed import get_worker

        self.pool = Pool(settings, get_worker().state.nthreads)
        self.users = 0
        self.expiry: threading.Timer | None = None


_leases: dict[str, _Lease] = {}
_leases_lock = threading.Lock()


@contextmanager
def _pool_of(run: str, settings: Settings) -> Iterator[Pool]:
    with _leases_lock:
        lease = _leases[run] = _leases.get(run) or _Lease(settings)
        lease.users += 1
        if lease.expiry:
            lease.expiry.cancel()
    try:
        yield lease.pool
    finally:
        with _leases_lock:
            lease.users -= 1
            if not lease.users:
                lease.expiry = threading.Timer(IDLE_SECONDS, end_on_worker, (run, True))
                lease.expiry.daemon = True
                lease.expiry.start()


def check_on_worker(run: str, settings: Settings) -> None:
    with _pool_of(run, settings) as pool:
        for player in range(len(settings.players)):
            pool.check(player)


def play_on_worker(run: str, settings: Settings, sealed: _Sealed) -> list[GameRecord]:
    with _pool_of(run, settings) as pool:
        return [play_game(pool, fixture) for fixture in sealed.pair]


def end_on_worker(run: str, only_if_idle: bool = False) -> None:
    with _leases_lock:
        if run not in _leases or (only_if_idle and _leases[run].users):
            return
        lease = _leases.pop(run)
    lease.pool.close()
