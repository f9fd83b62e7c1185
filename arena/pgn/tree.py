"""A game's moves with their variations and comments."""

from dataclasses import dataclass, field

from tilefish.engine.board import Board

ROOT = 0


@dataclass
class Node:
    """A move, and the position after it. The root has no move."""

    parent: int = -1
    move: str = ""
    text: str = ""  # as a record has it
    side: int = -1
    number: int = 1
    children: list[int] = field(default_factory=list)  # the first continues this line
    comment: str = ""
    glyphs: list[int] = field(default_factory=list)  # PGN's numeric annotation glyphs
    clock: int | None = None  # the milliseconds that the mover had left


@dataclass
class MoveTree:
    """A node is known by its index, which never changes. The list is flat, so that no depth needs recursion."""

    nodes: list[Node]

    @classmethod
    def starting_at(cls, fen: str) -> "MoveTree":
        """A tree with no moves."""
        return cls([Node(number=first_number(fen))])

    def __getitem__(self, index: int) -> Node:
        return self.nodes[index]

    def path(self, index: int) -> list[int]:
        """The nodes from the first move to this one."""
        path = []
        while index != ROOT:
            path.append(index)
            index = self[index].parent
        return path[::-1]

    def moves(self, index: int) -> list[str]:
        """The moves that lead to the node."""
        return [self[step].move for step in self.path(index)]

    def end(self, index: int = ROOT) -> int:
        """The last node of the line that goes on from this one."""
        while self[index].children:
            index = self[index].children[0]
        return index

    def play(self, board: Board, index: int, move: str) -> int:
        """Makes a move on the board, which stands at the node. Returns the move's node, which is added if it is new."""
        move, parent = board.parse_move(move), self[index]
        child = next((child for child in parent.children if self[child].move == move), None)
        if child is None:
            child, side = len(self.nodes), board.position.side
            text = board.game.write_record_move(board, move)
            self.nodes.append(Node(index, move, text, side, parent.number + (side <= parent.side)))
            parent.children.append(child)
        board.push(move)
        return child

    def make_main_line(self, index: int) -> None:
        """The lines that it displaces become variations."""
        for step in self.path(index):
            siblings = self[self[step].parent].children
            siblings.insert(0, siblings.pop(siblings.index(step)))


def first_number(fen: str) -> int:
    """The number of the first move from a position."""
    counters = [word for word in fen.split()[2:] if word.isdigit()]
    return int(counters[-1]) if len(counters) >= 2 else 1
