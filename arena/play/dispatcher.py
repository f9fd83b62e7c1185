"""All that a run says to Dask. Any of it can block for as long as the scheduler is silent, so it has a thread."""

import pickle
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from typing import Any

from tilefish.arena.game_record import GameRecord
from tilefish.arena.play.connection import ANSWER_SECONDS, WORKER_POLL_SECONDS, Connection, cluster_failed
from tilefish.arena.play.referee import replay_note
from tilefish.arena.play.schedule import ScheduledGame
from tilefish.arena.play.worker import OtherBuild, PickledCall, Request, end_run, search_signature
from tilefish.arena.settings import Settings
from tilefish.engine.errors import InputError, RunError

RETRY_SECONDS = 3  # for a machine that is shutting down to leave the cluster
ATTEMPTS = 3  # at a pair that keeps failing

Event = list[GameRecord] | str | Exception  # a finished request, a warning, or the end of the run


class Dispatcher:
    """`serve` is the thread. `check`, `submit` and `finish` are for others, and do not wait."""

    def __init__(self, settings: Settings, address: str, tell: Callable[[Event], None]) -> None:
        self.connection = Connection(address, tell, "any pair that it had begun is played again")
        self._tell = tell
        self._check = Request(uuid.uuid4().hex, settings, search_signature(settings.game))
        self._inbox: SimpleQueue[Any] = SimpleQueue()  # requests, finished tasks, and None for the end
        self._tasks: dict[Any, tuple[Request, int]] = {}  # each with its attempt
        self._retries: list[tuple[float, Request, int]] = []  # each with the time when it is due

    def check(self, places: Sequence[int]) -> None:
        """Has a worker start these players' engines."""
        self._inbox.put(self._check._replace(checked=places))

    def submit(self, pair: list[ScheduledGame]) -> None:
        """A pair to play."""
        self._inbox.put(self._check._replace(pair=pair))

    def finish(self) -> None:
        """Abandons the games under way."""
        self._inbox.put(None)

    def serve(self, connect_seconds: float) -> None:
        """Runs until `finish` or a failure."""
        try:
            self.connection.open(connect_seconds)
            self.connection.poll_workers()
            while self._take_turn():
                pass
        except (InputError, RunError) as error:
            self._tell(error)
        except Exception as error:
            self._tell(cluster_failed(error))
        if self.connection.client:
            with suppress(Exception):  # the workers end a run's idle engines by themselves
                self._wind_up()
            self.connection.client.close()

    def _take_turn(self) -> bool:
        now = time.perf_counter()
        if now - self.connection.last_poll > WORKER_POLL_SECONDS:
            self.connection.poll_workers()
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

    def _submit(self, request: Request, attempt: int) -> None:
        # An engine forfeits only at the last attempt, since the fault may be one worker's.
        settings = replace(request.settings, keep_going=request.settings.keep_going and attempt == ATTEMPTS)
        call = pickle.dumps(PickledCall(request._replace(settings=settings)))
        task = self.connection.client.submit(pickle.loads, call, key=f"tilefish-{uuid.uuid4().hex}")
        self._tasks[task] = request, attempt
        task.add_done_callback(self._inbox.put)

    def _receive(self, task: Any) -> None:
        try:
            outcome = pickle.loads(task.result(ANSWER_SECONDS))
        except TimeoutError:  # its worker has just been lost, or frozen
            task.add_done_callback(self._inbox.put)
            return
        except Exception as error:
            self.connection.poll_workers()  # which names the cause, if that is the scheduler or a new worker
            self._retry(task, cluster_failed(error))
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
        self._retries.append((time.perf_counter() + RETRY_SECONDS, request, attempt + 1))

    def _wind_up(self) -> None:
        for task in self._tasks:
            if task.status == "finished" and isinstance(games := pickle.loads(task.result(ANSWER_SECONDS)), list):
                self._tell(games)
        self.connection.client.cancel(list(self._tasks))
        self.connection.run_on_workers(end_run, self._check.run)
