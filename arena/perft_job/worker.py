"""A Dask worker's side of a perft job. The scheduler sees only bytes, so it needs no Tilefish."""

import pickle
import time
from typing import Any, NamedTuple

from tilefish.arena.play.leases import Leases
from tilefish.arena.play.worker import BUILD, OtherBuild, check_files_unchanged
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError, RunError
from tilefish.engine.perft.branches import after
from tilefish.engine.perft.counting import Perft

IDLE_SECONDS = 20  # after which a worker frees the table of a job whose client may be gone
SIGNATURE_DEPTH = 4


def rules_signature(board: Board) -> tuple[str, int]:
    """The count stands in for the compiled modules, whose files differ from one compiler to the next."""
    return board.game.fingerprint, board.perft(SIGNATURE_DEPTH)


class Order(NamedTuple):
    """What a job's branches have in common. The board's pickle carries its roster."""

    board: Board
    signature: tuple[str, int]
    depth: int  # below a branch
    hash_mb: int


class Counted(NamedTuple):
    """The nodes below each branch of a batch, and the time for them all."""

    nodes: list[int]
    seconds: float


class Failure(NamedTuple):
    """Why a worker has no count."""

    worker: str
    error: type[Exception]
    message: str


class Batch(NamedTuple):
    """Unpickling it counts its branches, so Dask's task is `pickle.loads`."""

    job: str
    pickled_order: bytes
    lines: list[tuple[int, ...]]

    def __reduce__(self) -> tuple[Any, ...]:
        return count_batch, (BUILD, *self)


def count_batch(build: str, job: str, pickled_order: bytes, lines: list[tuple[int, ...]]) -> bytes:
    """A pickle of `Counted` or of `Failure`. Another build's order is not even read."""
    from distributed import get_worker

    try:
        if build != BUILD:
            raise OtherBuild(f"it has {BUILD}")
        with _tables.use(job, lambda: _Table(pickle.loads(pickled_order))) as table:
            root, depth, start = table.order.board.position, table.order.depth, time.perf_counter()
            nodes = [table.perft.count(after(root, moves), depth) for moves in lines]
            return pickle.dumps(Counted(nodes, time.perf_counter() - start))
    except (InputError, RunError) as error:
        return pickle.dumps(Failure(get_worker().address, type(error), str(error)))


def end_job(job: str) -> None:
    """Stops the job's counts on this worker, and frees its table."""
    _tables.end(job)


class _Table:
    """A worker's table for one job. All its threads share it, and it outlasts their tasks."""

    def __init__(self, order: Order) -> None:
        check_files_unchanged()
        if rules_signature(order.board) != order.signature:
            raise OtherBuild("its compiled rules differ")
        self.order, self.perft = order, Perft(1, order.hash_mb)


_tables = Leases[_Table](IDLE_SECONDS, lambda table: table.perft.stop())
