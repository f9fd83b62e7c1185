"""Iterative deepening. Further threads run the same search, and help only through the table (Lazy SMP)."""

from collections.abc import Callable, Iterator
from functools import partial

from tilefish.engine.core.memory import Block
from tilefish.engine.core.threads import Worker
from tilefish.engine.search.alphabeta.pvs import AlphaBeta
from tilefish.engine.search.alphabeta.root import PROVEN, Root, plies_to_end
from tilefish.engine.search.alphabeta.transposition import Table
from tilefish.engine.search.plan import Findings, RawLine, Task

MAX_DEPTH = 100
FULL_WIDTH_PLIES = 5  # a search for a mate proves or refutes those of up to so many plies


class Deepening:
    def __init__(self, block: Block, new_thread: Callable[[], AlphaBeta]) -> None:
        self._table = Table(block)
        self._new_thread = new_thread
        self._threads: list[AlphaBeta] = []

    def clear(self) -> None:
        self._table.clear()
        for thread in self._threads:
            thread.clear()

    @property
    def met_the_past(self) -> bool:
        return any(thread.met_the_past for thread in self._threads)

    def run(self, task: Task) -> Findings:
        self._table.begin_search()
        self._threads += [self._new_thread() for _ in range(task.threads - len(self._threads))]
        helpers = [Worker(partial(self._help, task, number)) for number in range(1, task.threads)]
        try:
            findings = self._lead(task)
        finally:
            task.control.stop()
            helped = [helper.result() for helper in helpers]
        if task.multipv == 1 and task.depth is None:
            findings = max([findings, *helped], key=_trust)
        return findings._replace(hashfull=self._table.fullness())

    def _lead(self, task: Task) -> Findings:
        root, findings = self._begin(task, 0)
        last_score = None
        for findings in self._findings(task, root, 0):
            if task.control.stopped:
                break
            if task.report:
                task.report(findings._replace(hashfull=self._table.fullness()))
            score = findings.lines[0].score
            if task.usual_seconds is not None:
                patience = _patience(root, 0 if last_score is None else last_score - score)
                if task.control.clock_used > task.usual_seconds * patience:
                    break
            last_score = score
        return findings

    def _help(self, task: Task, number: int) -> Findings:
        root, findings = self._begin(task, number)
        return [findings, *self._findings(task._replace(multipv=1), root, number)][-1]

    def _begin(self, task: Task, number: int) -> tuple[Root, Findings]:
        thread = self._threads[number]
        thread.begin(task.position.clone(), self._table, task.control, True)
        root = Root(thread, task.names, task.seed + number)
        return root, Findings([RawLine(thread.static_score(), [root.first_move()])], 0, 0, 0)

    def _findings(self, task: Task, root: Root, number: int) -> Iterator[Findings]:
        thread = self._threads[number]
        for depth, lines in deepen(thread, root, task):
            yield Findings(lines, depth, thread.seldepth, 0)


def deepen(thread: AlphaBeta, root: Root, task: Task) -> Iterator[tuple[int, list[RawLine]]]:
    """The best lines at each depth. A last, unfinished iteration counts as far as its lines fit with the one before."""
    lines: list[RawLine] = []
    wanted = min(task.multipv, len(root))
    for depth in range(1, min(max(MAX_DEPTH if task.depth is None else task.depth, 1), MAX_DEPTH) + 1):
        thread.full_width = depth <= min(task.mate_plies or 0, FULL_WIDTH_PLIES)
        found: list[RawLine] = []
        while len(found) < wanted and not thread.aborted:
            guess = lines[len(found)].score if lines else 0
            if line := root.find_line(depth, len(found), guess):
                found.append(RawLine(*line, root.failed_high))
        if not found:
            return
        found.sort(key=lambda line: -line.score)
        first_moves = {line.names[0] for line in found}
        older = [line for line in lines if line.names[0] not in first_moves][: wanted - len(found)]
        if older and older[0].score > found[-1].score:
            return
        lines = found + older
        yield depth - bool(older), lines
        if thread.aborted or _is_solved(lines, depth, task):
            return


def _is_solved(lines: list[RawLine], depth: int, task: Task) -> bool:
    best = lines[0].score
    if task.mate_plies is not None:
        if best >= PROVEN and plies_to_end(best) <= task.mate_plies:
            return True
        # Reductions hide a longer mate for some iterations, so look well past its length before giving up.
        if depth >= (task.mate_plies if task.mate_plies <= FULL_WIDTH_PLIES else 2 * task.mate_plies + 4):
            return True
    return all(abs(line.score) >= PROVEN and depth >= 2 * plies_to_end(line.score) + 2 for line in lines)


def _patience(root: Root, score_drop: int) -> float:
    """The share of the usual time after which no further iteration starts."""
    if len(root) == 1:
        return 0
    doubt = 1.5 - min(root.effort_on_best, 1.0)
    return 0.8 * doubt * (1 + min(max(score_drop, 0), 80) / 120)


def _trust(findings: Findings) -> tuple[int, int]:
    score = findings.lines[0].score
    return score if score >= PROVEN else 0, findings.depth
