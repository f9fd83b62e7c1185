"""All that a run says to Dask. Any of it can block for as long as the scheduler is silent, so it has a thread."""

import asyncio
import pickle
import pkgutil
import time
import uuid
import warnings
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

import distributed

from tilefish.arena.game_record import GameRecord
from tilefish.arena.play.referee import replay_note
from tilefish.arena.play.schedule import ScheduledGame
from tilefish.arena.play.worker import BUILD, OtherBuild, PickledCall, Request, end_run, search_signature
from tilefish.arena.settings import Settings
from tilefish.engine.errors import InputError, RunError, quoted

WORKER_POLL_SECONDS = 2
ANSWER_SECONDS = 5  # for a worker, which may be frozen
RETRY_SECONDS = 3  # for a machine that is shutting down to leave the cluster
ATTEMPTS = 3  # at a pair that keeps failing

Event = list[GameRecord] | str | Exception  # a finished request, a warning, or the end of the run


class Dispatcher:
    """`serve` is the thread. `submit` and `finish` are for others, and do not wait."""

    def __init__(self, settings: Settings, address: str, tell: Callable[[Event], None]) -> None:
        self.threads = -1
        self.last_poll = time.monotonic()
        self._address, self._tell = address, tell
        self._check = Request(uuid.uuid4().hex, settings, search_signature(settings.game), None)
        self._inbox: SimpleQueue[Any] = SimpleQueue()  # requests, finished tasks, and None for the end
        self._tasks: dict[Any, tuple[Request, int]] = {}  # each with its attempt
        self._retries: list[tuple[float, Request, int]] = []  # each with the time when it is due
        self._vetted: set[str] = set()
        self._client: Any = None

    def submit(self, pair: list[ScheduledGame] | None) -> None:
        """A pair to play, or None for a check of the engines."""
        self._inbox.put(self._check._replace(pair=pair))

    def finish(self) -> None:
        """Abandons the games under way."""
        self._inbox.put(None)

    def serve(self, connect_seconds: float) -> None:
        """Runs until `finish` or a failure."""
        try:
            self._connect(connect_seconds)
            self._poll_workers()
            while self._take_turn():
                pass
        except (InputError, RunError) as error:
            self._tell(error)
        except Exception as error:
            self._tell(RunError(f"the cluster failed: {type(error).__name__}: {error}"))
        if self._client:
            with suppress(Exception):  # the workers end a run's idle engines by themselves
                self._wind_up()
            self._client.close()

    def _connect(self, seconds: float) -> None:
        warnings.filterwarnings("ignore", category=distributed.versions.VersionMismatchWarning)
        try:
            version = asyncio.run(asyncio.wait_for(_dask_version_at(self._address), seconds))
            if version == distributed.__version__:
                self._client = distributed.Client(self._address, timeout=seconds, set_as_default=False)
                return
        except (OSError, ValueError) as error:
            cause = str(error) or f"nothing within {seconds:g} s"
            raise InputError(f"no Dask scheduler answers at {quoted(self._address)}: {cause}") from None
        raise _other_dask(f"the scheduler at {quoted(self._address)}", version)

    def _take_turn(self) -> bool:
        now = time.monotonic()
        if now - self.last_poll > WORKER_POLL_SECONDS:
            self._poll_workers()
        while self._retries and self._retries[0][0] < now:
            self._submit(*self._retries.pop(0)[1:])
        try:
            item = self._inbox.get(timeout=WORKER_POLL_SECONDS / 4)
        except Empty:
            return True
        if isinstance(item, Request):
            self._submit(item, 1)
        elif item is not None:
            self._receive(item)
        return item is not None

    def _poll_workers(self) -> None:
        try:
            workers = self._client.nthreads()
        except Exception as error:
            raise RunError(f"the Dask scheduler is gone: {error}") from None
        for worker in sorted(self._vetted - workers.keys()):
            self._vetted.remove(worker)
            self._tell(f"the Dask worker {worker} has left; any pair that it had begun is played again")
        with suppress(TimeoutError):  # each request checks its worker too
            self._vet(sorted(workers.keys() - self._vetted))
        if self.threads and not workers:
            self._tell("the cluster has no workers; waiting for one")
        self.threads, self.last_poll = sum(workers.values()), time.monotonic()

    def _vet(self, workers: list[str]) -> None:
        """Asks in a way that needs nothing of ours on the worker, whose Tilefish may be any or none."""
        if not workers:
            return
        for worker, version in self._look_up("distributed:__version__", workers).items():
            if isinstance(version, str) and version != distributed.__version__:
                raise _other_dask(f"the worker {worker}", version)
        for worker, build in self._look_up("tilefish.arena.play.worker:BUILD", workers).items():
            if build == BUILD:
                self._vetted.add(worker)
            elif isinstance(build, str):
                raise OtherBuild.on(worker, f"it has {build}")
            elif isinstance(build, ImportError | AttributeError):
                raise OtherBuild.on(worker, f"it has an older one, or none ({build})")

    def _look_up(self, name: str, workers: list[str]) -> dict[str, Any]:
        options = {"workers": workers, "on_error": "return", "callback_timeout": ANSWER_SECONDS}
        return dict(self._client.run(pkgutil.resolve_name, name, **options))

    def _submit(self, request: Request, attempt: int) -> None:
        task = self._client.submit(pickle.loads, pickle.dumps(PickledCall(request)), key=f"tilefish-{uuid.uuid4().hex}")
        self._tasks[task] = request, attempt
        task.add_done_callback(self._inbox.put)

    def _receive(self, task: Any) -> None:
        try:
            outcome = pickle.loads(task.result(ANSWER_SECONDS))
        except TimeoutError:  # its worker has just been lost, or frozen
            task.add_done_callback(self._inbox.put)
            return
        except Exception as error:
            self._poll_workers()  # which names the cause, if that is the scheduler or a new worker
            self._retry(task, RunError(f"the cluster failed: {type(error).__name__}: {error}"))
            return
        if isinstance(outcome, list):
            del self._tasks[task]
            for game in outcome:
                for cause in game.replays:
                    self._tell(replay_note(game.number, cause))
            self._tell(outcome)
            return
        kind, worker, message = outcome
        if kind == OtherBuild.__name__:
            raise OtherBuild.on(worker, message)
        if self._tasks[task][0].pair is None:
            raise InputError(f"on the Dask worker {worker}, {message}")
        self._retry(task, RunError(f"on the Dask worker {worker}, {message}"))

    def _retry(self, task: Any, failure: RunError) -> None:
        request, attempt = self._tasks.pop(task)
        if attempt == ATTEMPTS:
            raise failure
        for scheduled in request.pair or ():
            self._tell(replay_note(scheduled.number, str(failure)))
        self._retries.append((time.monotonic() + RETRY_SECONDS, request, attempt + 1))

    def _wind_up(self) -> None:
        for task in self._tasks:
            if task.status == "finished" and isinstance(games := pickle.loads(task.result(ANSWER_SECONDS)), list):
                self._tell(games)
        self._client.cancel(list(self._tasks))
        if self._vetted:
            options = {"workers": sorted(self._vetted), "on_error": "ignore", "callback_timeout": ANSWER_SECONDS}
            self._client.run(end_run, self._check.run, **options)


async def _dask_version_at(address: str) -> str:
    """Asked without a client, which may not even start with a scheduler of another version."""
    security = distributed.Security().get_connection_args("client")
    async with distributed.rpc(address, connection_args=security) as scheduler:
        return str((await scheduler.versions())["packages"]["distributed"])


def _other_dask(who: str, version: str) -> InputError:
    ours = distributed.__version__
    return InputError(
        f"{who} has version {version} of Dask, and this machine has {ours}: "
        f"run pip install distributed=={ours} there, and restart it"
    )
