"""Counts merged branches, one to a thread, with one table for them all."""

from collections import deque
from collections.abc import Generator, Sequence
from contextlib import closing
from queue import SimpleQueue

from tilefish.engine.board import Board
from tilefish.engine.core.position import Position
from tilefish.engine.core.threads import Worker, take_interruptibly
from tilefish.engine.perft.branches import Branch, Frontier, after
from tilefish.engine.perft.counting import Perft, Progress, Stopped

Counts = Generator[tuple[Branch, int], None, None]

LEAST_DEPTH = 5  # of a branch; a shallower one is counted sooner than it is merged and handed out
LEAST_WORK = 10_000
LEAST_GROWTH = 3  # a tree that merging keeps narrower than this is all transpositions, which the table finds sooner
BRANCHES_PER_THREAD = 20  # with fewer, all threads share each branch


def count_branches(root: Position, branches: Sequence[Branch], depth: int, threads: int, hash_mb: int) -> Counts:
    """Each branch with its count to `depth`, as it is finished. Closing the generator stops the threads."""
    counters = threads if len(branches) >= BRANCHES_PER_THREAD * threads else 1
    perft = Perft(threads // counters, hash_mb)
    waiting = deque(branches)
    finished: SimpleQueue[tuple[Branch, int] | Exception] = SimpleQueue()

    def work() -> None:
        try:
            while branch := _take(waiting):
                finished.put((branch, perft.count(after(root, branch.moves), depth)))
        except Stopped:  # by the end of the count, or by an error that another thread tells of
            pass
        except Exception as error:
            finished.put(error)

    workers = []
    try:
        workers += [Worker(work) for _ in range(counters)]
        for _ in branches:
            yield _next_count(finished)
    finally:
        waiting.clear()
        perft.stop()
        for worker in workers:
            worker.join()


def divide(board: Board, depth: int, threads: int, hash_mb: int, progress: Progress) -> dict[int, int]:
    """As `Perft.divide`, with the top plies merged where that saves more than the table does alone."""
    frontier = _paying_frontier(board, depth)
    if frontier is None:
        return Perft(threads, hash_mb).divide(board.position, depth, progress)

    def reported(counts: Counts) -> Counts:
        for done, count in enumerate(counts, 1):
            progress(done, len(frontier.branches))
            yield count

    with closing(count_branches(frontier.root, frontier.branches, depth - frontier.plies, threads, hash_mb)) as counts:
        return frontier.divide(reported(counts))


def _paying_frontier(board: Board, depth: int) -> Frontier | None:
    """The table finds transpositions by itself, so only symmetries are worth the trouble."""
    if depth <= LEAST_DEPTH or not (frontier := Frontier(board)).is_symmetric:
        return None
    while frontier.can_expand and _pays(frontier, depth - frontier.plies - 1):
        before = len(frontier.branches)
        frontier.expand()
        if frontier.plies > 1 and len(frontier.branches) < LEAST_GROWTH * before:
            break
    return frontier if frontier.plies else None


def _pays(frontier: Frontier, depth: int) -> bool:
    # The root's moves are few, and say little about the width of the tree.
    return depth >= LEAST_DEPTH and (frontier.plies == 0 or frontier.work(depth) >= LEAST_WORK)


def _take(waiting: deque[Branch]) -> Branch | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


def _next_count(finished: SimpleQueue[tuple[Branch, int] | Exception]) -> tuple[Branch, int]:
    outcome = take_interruptibly(finished)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
