"""The fixed benchmark. Its node counts change only when a search or an evaluation does."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

from tilefish.engine.board import Board
from tilefish.engine.games import GAMES
from tilefish.engine.search.searcher import search

DEPTHS = {"alphabeta": 10, "mcts": 8}
OPENING_PLIES = (0, 6, 12, 18)


class BenchmarkRow(NamedTuple):
    """One search's work on all of one game's positions."""

    game: str
    algorithm: str
    nodes: int
    seconds: float


def benchmark_boards(game: str) -> list[Board]:
    """The start position, and middle games that follow from it."""
    board, rng, boards = Board(game), Random(0), []
    opening = iter(board.game.bench_opening.split())
    for ply in range(max(OPENING_PLIES) + 1):
        if board.result() != "*":
            break
        if ply in OPENING_PLIES:
            boards.append(board.copy())
        board.push(next(opening, None) or rng.choice(board.legal_moves))
    return boards


def run_benchmark(games: Iterable[str] = GAMES) -> Iterator[BenchmarkRow]:
    """Each row as it is finished."""
    for game in games:
        boards = benchmark_boards(game)
        for algorithm, depth in DEPTHS.items():
            results = [search(board, depth=depth, algorithm=algorithm) for board in boards]
            yield BenchmarkRow(game, algorithm, sum(r.nodes for r in results), sum(r.seconds for r in results))
