"""Monte Carlo tree search: the tree's life from move to move, its threads, and when to stop."""

from collections.abc import Callable
from functools import partial
from math import isqrt

from tilefish.engine.core.memory import Block
from tilefish.engine.core.threads import Worker
from tilefish.engine.search.alphabeta.deepening import deepen
from tilefish.engine.search.alphabeta.pvs import AlphaBeta
from tilefish.engine.search.alphabeta.root import PROVEN, Root
from tilefish.engine.search.alphabeta.transposition import Table
from tilefish.engine.search.mcts.simulation import Simulator
from tilefish.engine.search.mcts.tree import Tree
from tilefish.engine.search.plan import Findings, RawLine, Task

SIMULATIONS_AT_DEPTH_1 = 200  # depth N stands for N * N times as many
LEAF_TABLE_MB = 2
POLISHING_NODES = 300_000
SECONDS_TO_COMPACT_A_BYTE = 8e-10  # nearly twice the usual, since the clock is not read meanwhile
MANY = 1 << 62


class Mcts:
    def __init__(self, block: Block, new_thread: Callable[[], AlphaBeta]) -> None:
        self._tree = Tree(block)
        self._compacting_seconds = block.size * SECONDS_TO_COMPACT_A_BYTE
        self._new_thread = new_thread
        self._threads: list[AlphaBeta] = []
        self._leaf_table = Table(Block(LEAF_TABLE_MB))
        self._root: tuple[str, list[int]] | None = None

    def clear(self) -> None:
        self._root = None
        self._leaf_table.clear()
        for thread in self._threads:
            thread.clear()

    @property
    def met_the_past(self) -> bool:
        return any(thread.met_the_past for thread in self._threads)

    def run(self, task: Task) -> Findings:
        control = task.control
        if task.depth is not None:
            control.node_limit = min(control.node_limit, max(SIMULATIONS_AT_DEPTH_1 * task.depth**2, 1))
        elif task.mate_plies is not None:
            control.node_limit = min(control.node_limit, SIMULATIONS_AT_DEPTH_1 * (10 * task.mate_plies) ** 2)
        if task.usual_seconds is not None:
            control.time_limit = min(control.time_limit, task.usual_seconds if len(task.names) > 1 else 0)
        self._move_root(task)
        lead, *others = self._begin(task)
        lead.plant(task.names)
        if task.multipv > 1:
            lead.try_first(task.multipv)

        next_report = SIMULATIONS_AT_DEPTH_1 * task.threads
        while not (lead.solved or control.stopped):
            if self._tree.full:
                if control.clock_used + self._compacting_seconds > control.time_limit:
                    break
                self._tree.make_room()
            until = min(next_report if task.report else MANY, control.node_limit)
            helpers = [Worker(partial(simulator.run, until)) for simulator in others]
            lead.run(until)
            for helper in helpers:
                helper.result()
            if task.report and control.nodes >= next_report and not control.stopped:
                task.report(self._findings(task, self._lines(lead, task.multipv)))
                next_report += min(3 * next_report, 1_000_000)
        lines = self._lines(lead, task.multipv)
        return self._findings(task, self._polish(task, lines) if lead.solved else lines)

    def _move_root(self, task: Task) -> None:
        """Keeps the subtree of the moves played since the last search, if this is the same game."""
        before, self._root = self._root, task.past
        if before and task.past and not self._tree.full:
            (old_start, old_moves), (start, moves) = before, task.past
            continues = start == old_start and moves[: len(old_moves)] == old_moves and len(moves) > len(old_moves)
            if continues and all(map(self._tree.advance, moves[len(old_moves) :])):
                return
        self._tree.clear()

    def _begin(self, task: Task) -> list[Simulator]:
        self._threads += [self._new_thread() for _ in range(task.threads - len(self._threads))]
        self._leaf_table.begin_search()
        simulators = []
        for thread in self._threads[: task.threads]:
            thread.begin(task.position.clone(), self._leaf_table, task.control, False)
            simulators.append(Simulator(thread, self._tree, task.seed))
        return simulators

    def _lines(self, lead: Simulator, wanted: int) -> list[RawLine]:
        """The move to play comes first. One that looks better, but on too few simulations, is held to its score."""
        (best, names), *others = lead.lines(wanted)
        best = self._threads[0].static_score() if best is None else best
        lines = [RawLine(min(score, best), moves) for score, moves in others if score is not None]
        return [RawLine(best, names), *sorted(lines, key=lambda line: -line.score)]

    def _polish(self, task: Task, lines: list[RawLine]) -> list[RawLine]:
        """The first proof found need be neither the shortest nor the widest; a short alpha-beta looks for a better."""
        thread = self._threads[0]
        thread.node_budget = thread.nodes + POLISHING_NODES
        lost = lines[0].score < 0
        for _, found in deepen(thread, Root(thread, task.names, task.seed), task._replace(depth=None)):
            is_surer = found[0].score <= -PROVEN if lost else found[0].score >= max(lines[0].score, PROVEN)
            if is_surer and len(found) >= len(lines):
                lines = found
        return lines

    def _findings(self, task: Task, lines: list[RawLine]) -> Findings:
        depth = max(isqrt(task.control.nodes // SIMULATIONS_AT_DEPTH_1), 1)
        return Findings(lines, depth, self._threads[0].seldepth, self._tree.fullness())
