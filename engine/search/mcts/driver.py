"""Monte Carlo tree search: the tree's life from move to move, its threads, and when to stop."""

from collections.abc import Callable, Iterable
from functools import partial
from math import isqrt

from tilefish.engine.core.memory import Block
from tilefish.engine.core.threads import Worker
from tilefish.engine.search.alphabeta.deepening import deepen
from tilefish.engine.search.alphabeta.pvs import AlphaBeta
from tilefish.engine.search.alphabeta.root import PROVEN, Root
from tilefish.engine.search.alphabeta.transposition import TranspositionTable
from tilefish.engine.search.mcts.pace import MOST_TIME_SCALE, Pace
from tilefish.engine.search.mcts.simulation import Simulator
from tilefish.engine.search.mcts.tree import Tree
from tilefish.engine.search.plan import RawLine, RawResult, SearchPlan

SIMULATIONS_AT_DEPTH_1 = 200  # depth N stands for N * N times as many
LEAF_TABLE_MB = 2
SHORTENING_NODES = 300_000
SECONDS_TO_COMPACT_A_BYTE = 8e-10  # nearly twice the usual, since the clock is not read meanwhile
MANY = 1 << 62


class Mcts:
    """The tree and its threads, which last from one search to the next."""

    def __init__(self, block: Block, new_thread: Callable[[], AlphaBeta]) -> None:
        self._tree = Tree(block)
        self._compacting_seconds = block.size * SECONDS_TO_COMPACT_A_BYTE
        self._new_thread = new_thread
        self._threads: list[AlphaBeta] = []
        self._leaf_table = TranspositionTable(Block(LEAF_TABLE_MB))
        self._root: tuple[str, list[int]] | None = None

    def clear(self) -> None:
        """Forgets what earlier searches learnt."""
        self._root = None
        self._leaf_table.clear()
        for thread in self._threads:
            thread.clear()

    @property
    def path_dependent(self) -> bool:
        """Whether a stored score may rest on the past of the game that was searched."""
        return any(thread.path_dependent for thread in self._threads)

    def run(self, plan: SearchPlan) -> RawResult:
        """Searches until a limit, or until the root is proven."""
        set_limits(plan, MOST_TIME_SCALE)
        self._reuse_tree(plan)
        lead, *others = self._begin(plan)
        lead.expand_root(plan.root_moves)
        if plan.multipv > 1:
            lead.visit_likeliest(plan.multipv)
        self._simulate(plan, lead, others)
        lines = self._lines(lead, plan.multipv)
        return self._result(plan, lead, self._shorten_proof(plan, lines) if lead.solved else lines)

    def _simulate(self, plan: SearchPlan, lead: Simulator, others: list[Simulator]) -> None:
        """All threads pause for a report, for a look at the clock, and when the pool is full."""
        control, pace = plan.control, None if plan.soft_limit is None else Pace(plan.control, plan.soft_limit)
        next_report = SIMULATIONS_AT_DEPTH_1 * plan.threads
        while not (lead.solved or control.stopped):
            if self._tree.full:
                if control.clock_used + self._compacting_seconds > control.time_limit:
                    break
                self._tree.collect_garbage()
            until = min(next_report if plan.report else MANY, pace.next_look if pace else MANY, control.node_limit)
            helpers = [Worker(partial(simulator.run, until)) for simulator in others]
            lead.run(until)
            for helper in helpers:
                helper.result()
            if pace and pace.is_time_up(*lead.leader()):
                break
            if plan.report and control.nodes >= next_report and not control.stopped:
                plan.report(self._result(plan, lead, self._lines(lead, plan.multipv)))
                next_report += min(3 * next_report, 1_000_000)

    def _reuse_tree(self, plan: SearchPlan) -> None:
        """Keeps the subtree of the moves played since the last search, if this is the same game."""
        before, self._root = self._root, plan.past
        if before and plan.past and not self._tree.full:
            (old_start, old_moves), (start, moves) = before, plan.past
            continues = start == old_start and moves[: len(old_moves)] == old_moves and len(moves) > len(old_moves)
            if continues and all(map(self._tree.advance, moves[len(old_moves) :])):
                return
        self._tree.clear()

    def _begin(self, plan: SearchPlan) -> list[Simulator]:
        self._threads += [self._new_thread() for _ in range(plan.threads - len(self._threads))]
        self._leaf_table.begin_search()
        simulators = []
        for thread in self._threads[: plan.threads]:
            thread.begin(plan.position.clone(), self._leaf_table, plan.control, False)
            simulators.append(Simulator(thread, self._tree, plan.seed))
        return simulators

    def _lines(self, lead: Simulator, wanted: int) -> list[RawLine]:
        (best, codes), *others = lead.lines(wanted)
        return in_order(self._threads[0].static_score() if best is None else best, codes, others)

    def _shorten_proof(self, plan: SearchPlan, lines: list[RawLine]) -> list[RawLine]:
        """The first proof found need be neither the shortest nor the widest; a short alpha-beta looks for a better."""
        thread = self._threads[0]
        thread.node_budget = thread.nodes + SHORTENING_NODES
        lost = lines[0].score < 0
        for _, found in deepen(thread, Root(thread, plan.root_moves, plan.seed), plan._replace(depth=None)):
            is_surer = found[0].score <= -PROVEN if lost else found[0].score >= max(lines[0].score, PROVEN)
            if is_surer and len(found) >= len(lines):
                lines = found
        return lines

    def _result(self, plan: SearchPlan, lead: Simulator, lines: list[RawLine]) -> RawResult:
        beliefs = lead.beliefs() if plan.move_stats else None
        visits, depth = dict.fromkeys(plan.root_moves, 0) | lead.visits(), depth_of(plan.control.nodes)
        return RawResult(lines, depth, self._threads[0].seldepth, self._tree.hashfull(), visits, beliefs)


def depth_of(simulations: int) -> int:
    return max(isqrt(simulations // SIMULATIONS_AT_DEPTH_1), 1)


def in_order(best: int, codes: list[int], others: Iterable[tuple[int | None, list[int]]]) -> list[RawLine]:
    """The move to play comes first. One that looks better, but on too few simulations, is held to its score."""
    lines = [RawLine(min(score, best), moves) for score, moves in others if score is not None]
    return [RawLine(best, codes), *sorted(lines, key=lambda line: -line.score)]


def set_limits(plan: SearchPlan, time_scale: float = 1) -> None:
    """A depth or a mate stands for a number of simulations, and so many times the soft limit is a hard one."""
    control = plan.control
    if plan.depth is not None:
        control.node_limit = min(control.node_limit, max(SIMULATIONS_AT_DEPTH_1 * plan.depth**2, 1))
    elif plan.mate_plies is not None:
        control.node_limit = min(control.node_limit, SIMULATIONS_AT_DEPTH_1 * (10 * plan.mate_plies) ** 2)
    if plan.soft_limit is not None:
        control.time_limit = min(control.time_limit, time_scale * plan.soft_limit * (len(plan.root_moves) > 1))
