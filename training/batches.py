"""Shares batches of self-play out among processes, or over a Dask cluster."""

import pickle
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor, Future
from contextlib import closing
from itertools import islice
from typing import Any, NamedTuple

from tilefish.arena.play.waiting import first_done, submit
from tilefish.engine.errors import InputError, RunError
from tilefish.engine.game import Game, Warn
from tilefish.engine.network.eval_file import EvalFile
from tilefish.engine.network.tfnet import decode_network
from tilefish.training.selfplay import play_games
from tilefish.training.training_folder import encode_batch

BATCHES_PER_THREAD = 2  # under way; each carries a network, so the rest are not sent yet
POLL_SECONDS = 2
RETRIES = 2

Played = Iterator[tuple[int, bytes]]  # each batch's number, and its file's bytes


class Order(NamedTuple):
    """A batch to play. Unpickling it plays it, so a task is `pickle.loads` and a scheduler needs no Tilefish."""

    game: Game
    evaluation: bytes | str | None  # a network, or the EvalFile option's word for the shipped or hand-written one
    nodes: int
    games: int
    seed: str

    def __reduce__(self) -> tuple[Any, ...]:
        return _play, tuple(self)


def play_batches(pool: Executor, threads: Callable[[], int], orders: Mapping[int, Order]) -> Played:
    waiting = iter(orders.items())
    under_way: dict[Future[bytes], int] = {}
    while True:
        for number, order in islice(waiting, max(BATCHES_PER_THREAD * max(threads(), 1) - len(under_way), 0)):
            under_way[submit(pool, pickle.loads, pickle.dumps(order))] = number
        if not under_way:
            return
        for future in first_done(under_way, POLL_SECONDS):
            yield under_way.pop(future), future.result()


def play_on_cluster(address: str, orders: Mapping[int, Order], warn: Warn) -> Played:
    from tilefish.arena.play.cluster import CONNECT_SECONDS
    from tilefish.arena.play.connection import Connection, cluster_failed

    connection = Connection(address, warn, "any batch that it had begun is played again")

    def threads() -> int:
        connection.poll_workers()
        return connection.threads

    connection.open(CONNECT_SECONDS)
    with closing(connection.client):
        try:
            yield from play_batches(connection.client.get_executor(pure=False, retries=RETRIES), threads, orders)
        except (InputError, RunError):
            raise
        except Exception as error:
            raise cluster_failed(error) from None


def _play(game: Game, evaluation: bytes | str | None, nodes: int, games: int, seed: str) -> bytes:
    if isinstance(evaluation, bytes):
        evaluator = decode_network(evaluation).evaluator()
    else:
        evaluator = EvalFile(evaluation).evaluator(game)
    return encode_batch(play_games(game, evaluator, nodes, games, seed))
