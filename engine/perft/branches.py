"""The top plies of a perft tree, merged into branches that can be counted one by one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tilefish.engine.board import Board
from tilefish.engine.core.position import Position
from tilefish.engine.perft.transpositions import is_symmetric, merge_key

MOST_POSITIONS = 1 << 17  # that all plies together may visit, which bounds the time and the memory
BULK_PLIES = 2  # the last plies cost about the same however many moves they hold


class Branch(NamedTuple):
    """One line from the root, which stands for all the lines that were merged with it."""

    moves: tuple[int, ...]
    weights: dict[int, int]  # how many of those lines begin with each move


def after(root: Position, moves: Sequence[int]) -> Position:
    """A new position, at the end of a legal line."""
    position = root.copy()
    for code in moves:
        position.play(code)
    return position


class Frontier:
    """The distinct positions `plies` plies below a root. The same root always gives the same branches."""

    def __init__(self, board: Board, use_symmetries: bool | None = None) -> None:
        """Symmetries are used if the root has one, unless told."""
        self.game, self.root = board.game, board.position.clone()
        self.is_symmetric = is_symmetric(self.game, board.fen()) if use_symmetries is None else use_symmetries
        self.plies = 0
        self.branches = [Branch((), {})]
        self._children = self._visits = len(self.root.move_codes())

    @property
    def can_expand(self) -> bool:
        """Whether there is another ply, and room for it."""
        return self._children > 0 and self._visits <= MOST_POSITIONS

    def work(self, depth: int) -> float:
        """Roughly how many positions a count of one branch to `depth` visits, without a table."""
        return float((self._children / len(self.branches)) ** (depth - BULK_PLIES))

    def expand(self) -> None:
        """Goes one ply deeper."""
        symmetries = self.game.symmetries() if self.is_symmetric else None
        merged: dict[bytes, Branch] = {}
        children = 0
        for parent in self.branches:
            position = after(self.root, parent.moves)
            for code in sorted(position.move_codes()):
                position.play(code)
                key = merge_key(self.game, position, symmetries)
                if key not in merged:
                    merged[key] = Branch((*parent.moves, code), {})
                    children += len(position.move_codes())
                position.take_back()
                weights = merged[key].weights
                for first, lines in (parent.weights or {code: 1}).items():
                    weights[first] = weights.get(first, 0) + lines
        self.branches, self._children = list(merged.values()), children
        self.plies += 1
        self._visits += children

    def divide(self, counts: Iterable[tuple[Branch, int]]) -> dict[int, int]:
        """The count below each of the root's moves, from that below every branch."""
        totals = dict.fromkeys(self.root.move_codes(), 0)
        for branch, count in counts:
            for first, lines in branch.weights.items():
                totals[first] += lines * count
        return totals
