"""A search for XBoard, and its thinking output."""

from collections.abc import Callable

from tilefish.engine.board import Board
from tilefish.engine.search.limits import Limits, SearchRequest
from tilefish.engine.search.manager import SearchManager
from tilefish.engine.search.results import Line, Score, SearchResult
from tilefish.protocol.task_queue import Task

MATE = 100_000
LONGEST_PV = 30  # plies; XBoard cuts its input into lines of 512 bytes
BOUND_MARKS = {None: "", "lower": "!", "upper": "?"}

Listener = Callable[["ThinkingTask", SearchResult], None]


class ThinkingTask(Task):
    """Searches a copy of the board. Its listeners are called on the worker's thread."""

    interruptible = True

    def __init__(
        self,
        searcher: SearchManager,
        board: Board,
        limits: Limits,
        report: Listener,
        done: Listener,
        failed: Callable[["ThinkingTask"], None],
    ) -> None:
        self.request = SearchRequest(limits)
        self.endless = not limits.bounded
        copy = board.copy()

        def think() -> None:
            try:
                done(self, searcher.run(copy, self.request, lambda result: report(self, result)))
            except Exception:
                failed(self)
                raise

        super().__init__(think)

    def stop(self) -> None:
        """`done` is still called, with the best that was found so far."""
        super().stop()
        self.request.stop()


def thinking_lines(result: SearchResult) -> list[str]:
    effort = f"{int(result.seconds * 100)} {result.nodes}"
    lines = (line for line in result.lines if line.pv)
    return [f"{result.depth} {_number(line.score)} {effort} {_moves(line)}" for line in lines]


def _moves(line: Line) -> str:
    bound = line.bound
    if not bound and line.score.mate and len(line.pv) > LONGEST_PV:
        bound = "lower" if line.score.mate > 0 else "upper"
    return " ".join(line.pv[:LONGEST_PV]) + BOUND_MARKS[bound]


def _number(score: Score) -> int:
    if score.mate is None:
        return score.cp or 0
    return score.mate + (MATE if score.mate > 0 else -MATE)
