"""Counts branches on a Dask cluster. A task is a few whole branches, so Dask may run it again when a worker dies."""

import pickle
import threading
import time
import uuid
from collections import Counter, deque
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from tilefish.arena.perft_job.worker import Batch, Counted, Failure, Order, end_job, rules_signature
from tilefish.arena.play import cluster
from tilefish.arena.play.connection import ANSWER_SECONDS, WORKER_POLL_SECONDS, Connection, cluster_failed
from tilefish.arena.play.worker import OtherBuild
from tilefish.engine.board import Board
from tilefish.engine.core.threads import WAKING_SECONDS
from tilefish.engine.errors import InputError, RunError
from tilefish.engine.game import Warn
from tilefish.engine.perft.branches import Branch
from tilefish.engine.perft.merged import Counts

TASKS_PER_THREAD = 3  # the ones that wait hide the network
TASK_SECONDS = 1  # shorter ones would keep the scheduler busier than the workers
ATTEMPTS = 3  # at a branch that keeps failing


def count_on_cluster(
    address: str, board: Board, branches: Sequence[Branch], depth: int, hash_mb: int, warn: Warn
) -> Counts:
    """Each branch with its count to `depth`, as it is finished. Every worker has a table of `hash_mb`."""
    connection = Connection(address, warn, "any branch that it had begun is counted again")
    connection.open(cluster.CONNECT_SECONDS)
    tasks = _Tasks(connection, Order(board, rules_signature(board), depth, hash_mb), branches)
    try:
        yield from tasks.counts()
    except (InputError, RunError):
        raise
    except Exception as error:
        raise cluster_failed(error) from None
    finally:
        closer = threading.Thread(target=tasks.close, daemon=True)  # Ctrl-C must not wait for a silent scheduler
        closer.start()
        closer.join(cluster.CLOSE_SECONDS)


class _Tasks:
    """Keeps a few tasks under way for each thread of the cluster."""

    def __init__(self, connection: Connection, order: Order, branches: Sequence[Branch]) -> None:
        self._connection = connection
        self._job, self._pickled_order = uuid.uuid4().hex, pickle.dumps(order)
        self._waiting = deque(branches)
        self._under_way: dict[Any, list[Branch]] = {}
        self._batch_size = 1
        self._finished: SimpleQueue[Any] = SimpleQueue()
        self._failures: Counter[tuple[int, ...]] = Counter()

    def counts(self) -> Counts:
        self._connection.poll_workers()
        while self._waiting or self._under_way:
            if time.perf_counter() - self._connection.last_poll > WORKER_POLL_SECONDS:
                self._connection.poll_workers()
            self._top_up()
            try:
                task = self._finished.get(timeout=WAKING_SECONDS)
            except Empty:
                continue
            if counted := self._receive(task):
                fitting = int(TASK_SECONDS * len(counted.nodes) / max(counted.seconds, 1e-6))
                self._batch_size = min(fitting, 2 * self._batch_size) or 1
                yield from zip(self._under_way.pop(task), counted.nodes, strict=True)

    def close(self) -> None:
        with suppress(Exception):  # the workers free an idle table by themselves
            self._connection.client.cancel(list(self._under_way))
            self._connection.run_on_workers(end_job, self._job)
        self._connection.client.close()

    def _top_up(self) -> None:
        wanted = TASKS_PER_THREAD * max(self._connection.threads, 1)
        while self._waiting and len(self._under_way) < wanted:
            size = min(self._batch_size, len(self._waiting) // wanted) or 1  # so that the workers finish together
            self._submit([self._waiting.popleft() for _ in range(size)])

    def _submit(self, branches: list[Branch]) -> None:
        pickled = pickle.dumps(Batch(self._job, self._pickled_order, [branch.moves for branch in branches]))
        task = self._connection.client.submit(pickle.loads, pickled, key=f"tilefish-perft-{uuid.uuid4().hex}")
        self._under_way[task] = branches
        task.add_done_callback(self._finished.put)

    def _receive(self, task: Any) -> Counted | None:
        try:
            outcome: Counted | Failure = pickle.loads(task.result(ANSWER_SECONDS))
        except TimeoutError:  # its worker has just been lost, or frozen
            task.add_done_callback(self._finished.put)
            return None
        except Exception as error:
            self._connection.poll_workers()  # which names the cause, if that is the scheduler or a new worker
            self._retry(self._under_way.pop(task), error)
            return None
        if isinstance(outcome, Counted):
            return outcome
        if outcome.error is OtherBuild:
            raise OtherBuild.on(outcome.worker, outcome.message)
        kind = InputError if issubclass(outcome.error, InputError) else RunError
        raise kind(f"on the Dask worker {outcome.worker}, {outcome.message}")

    def _retry(self, branches: list[Branch], error: Exception) -> None:
        self._failures[branches[0].moves] += 1
        if self._failures[branches[0].moves] == ATTEMPTS:
            raise cluster_failed(error) from None
        self._waiting.extendleft(reversed(branches))
