"""MCTS without clock, threads and text, for tuning."""

from tilefish.engine.core.memory import Block
from tilefish.engine.core.position import Position
from tilefish.engine.search.alphabeta.quick import QuickSearch
from tilefish.engine.search.mcts.simulation import Simulator
from tilefish.engine.search.mcts.tree import Tree

TREE_MB = 16


class QuickMcts(QuickSearch):
    """Its nodes are the positions that it visits, not simulations, so that dearer simulations are fewer."""

    _tree: Tree | None = None

    def best(self, position: Position, nodes: int, exactly: bool = True) -> tuple[int, int]:
        """The mover's score, and the best move's code."""
        self._tree = self._tree or Tree(Block(TREE_MB))
        self._tree.clear()
        self.table.begin_search()
        self.thread.begin(position, self.table, self.control, False)
        self.thread.node_budget = nodes
        simulator = Simulator(self.thread, self._tree, 0)
        simulator.expand_root(set(position.move_codes()))
        simulator.run(self.control.nodes + nodes)  # one that ends in a known draw visits no new position
        score, codes = simulator.lines(1)[0]
        return score or 0, codes[0]
