"""Iterative deepening. Further threads run the same search, and help only through the table (Lazy SMP)."""

from collections.abc import Callable, Iterator
from functools import partial

from tilefish.engine.core.memory import Block
from tilefish.engine.core.threads import Worker
from tilefish.engine.search.alphabeta.pvs import AlphaBeta
from tilefish.engine.search.alphabeta.root import PROVEN, Root, plies_to_end
from tilefish.engine.search.alphabeta.transposition import TranspositionTable
from tilefish.engine.search.plan import RawLine, RawResult, SearchPlan

MAX_DEPTH = 100
FULL_WIDTH_PLIES = 5  # a search for a mate proves or refutes those of up to so many plies
LONG_SECONDS = 2.0  # an iteration that begins after so long tells of its progress
STABILITY_SCALES = (1.7, 1.3, 1.1, 1.0, 0.9)  # by the iterations since the best move last changed


class IterativeDeepening:
    """Alpha-beta's table and threads, which last from one search to the next."""

    def __init__(self, block: Block, new_thread: Callable[[], AlphaBeta]) -> None:
        self._table = TranspositionTable(block)
        self._new_thread = new_thread
        self._threads: list[AlphaBeta] = []

    def clear(self) -> None:
        """Forgets what earlier searches learnt."""
        self._table.clear()
        for thread in self._threads:
            thread.clear()

    @property
    def path_dependent(self) -> bool:
        """Whether a stored score may rest on the past of the game that was searched."""
        return any(thread.path_dependent for thread in self._threads)

    def run(self, plan: SearchPlan) -> RawResult:
        """Searches until a limit. Of several threads, the soonest win or else the greatest depth decides."""
        self._table.begin_search()
        self._threads += [self._new_thread() for _ in range(plan.threads - len(self._threads))]
        helpers = [Worker(partial(self._run_helper, plan, number)) for number in range(1, plan.threads)]
        try:
            found = self._run_main_thread(plan)
        finally:
            plan.control.stop()
            helped = [helper.result() for helper in helpers]
        if plan.multipv == 1 and plan.depth is None:
            found = max([found, *helped], key=_vote)
        return found._replace(hashfull=self._table.hashfull())

    def _run_main_thread(self, plan: SearchPlan) -> RawResult:
        root, found = self._begin(plan, 0)
        last_score, last_move, stability = None, None, 0
        for found in self._iterations(plan, root, 0):
            if plan.control.stopped:
                break
            if plan.report:
                plan.report(found._replace(hashfull=self._table.hashfull()))
            score, move = found.lines[0].score, found.lines[0].pv[0]
            stability = stability + 1 if move == last_move else 0
            if plan.soft_limit is not None:
                scale = _time_scale(root, stability, 0 if last_score is None else last_score - score)
                if plan.control.clock_used > plan.soft_limit * scale:
                    break
            last_score, last_move = score, move
            if plan.report_move and plan.control.elapsed >= LONG_SECONDS:
                root.on_move = plan.report_move
                root.on_bound = partial(self._report_bound, plan) if plan.multipv == 1 else None
        return found

    def _report_bound(self, plan: SearchPlan, depth: int, score: int, pv: list[int], is_high: bool) -> None:
        if plan.report:
            line = RawLine(score, pv, is_high, not is_high)
            plan.report(RawResult([line], depth, self._threads[0].seldepth, self._table.hashfull()))

    def _run_helper(self, plan: SearchPlan, number: int) -> RawResult:
        root, found = self._begin(plan, number)
        return [found, *self._iterations(plan._replace(multipv=1), root, number)][-1]

    def _begin(self, plan: SearchPlan, number: int) -> tuple[Root, RawResult]:
        thread = self._threads[number]
        thread.begin(plan.position.clone(), self._table, plan.control, True)
        root = Root(thread, plan.root_moves, plan.seed + number)
        return root, RawResult([RawLine(thread.static_score(), [root.first_move()])], 0, 0, 0)

    def _iterations(self, plan: SearchPlan, root: Root, number: int) -> Iterator[RawResult]:
        thread = self._threads[number]
        for depth, lines in deepen(thread, root, plan):
            yield RawResult(lines, depth, thread.seldepth, 0)


def deepen(thread: AlphaBeta, root: Root, plan: SearchPlan) -> Iterator[tuple[int, list[RawLine]]]:
    """The best lines at each depth. A last, unfinished iteration counts as far as its lines fit with the one before."""
    lines: list[RawLine] = []
    wanted = min(plan.multipv, len(root))
    for depth in range(1, min(max(MAX_DEPTH if plan.depth is None else plan.depth, 1), MAX_DEPTH) + 1):
        thread.full_width = depth <= min(plan.mate_plies or 0, FULL_WIDTH_PLIES)
        found: list[RawLine] = []
        while len(found) < wanted and not thread.aborted:
            guess = lines[len(found)].score if lines else 0
            if line := root.find_line(depth, len(found), guess):
                found.append(RawLine(*line, root.failed_high))
        if not found:
            return
        found.sort(key=lambda line: -line.score)
        first_moves = {line.pv[0] for line in found}
        older = [line for line in lines if line.pv[0] not in first_moves][: wanted - len(found)]
        if older and older[0].score > found[-1].score:
            return
        lines = found + older
        yield depth - bool(older), lines
        if thread.aborted or _is_solved(lines, depth, plan):
            return


def _is_solved(lines: list[RawLine], depth: int, plan: SearchPlan) -> bool:
    best = lines[0].score
    if plan.mate_plies is not None:
        if best >= PROVEN and plies_to_end(best) <= plan.mate_plies:
            return True
        # Reductions hide a longer mate for some iterations, so look well past its length before giving up.
        if depth >= (plan.mate_plies if plan.mate_plies <= FULL_WIDTH_PLIES else 2 * plan.mate_plies + 4):
            return True
    return all(abs(line.score) >= PROVEN and depth >= 2 * plies_to_end(line.score) + 2 for line in lines)


def _time_scale(root: Root, stability: int, score_drop: int) -> float:
    """Scales the soft limit: up if the score fell, and down if the best move took most nodes, or has long stood."""
    if len(root) == 1:
        return 0
    doubt = (1.5 - min(root.best_move_effort, 1.0)) * STABILITY_SCALES[min(stability, len(STABILITY_SCALES) - 1)]
    return 0.8 * doubt * (1 + min(max(score_drop, 0), 80) / 120)


def _vote(found: RawResult) -> tuple[int, int]:
    score = found.lines[0].score
    return score if score >= PROVEN else 0, found.depth
