"""The hand-written evaluation's numbers, as `tilefish tune iro evaluation` fitted them."""

from typing import NamedTuple


class Weights(NamedTuple):
    """The hand-written evaluation's numbers."""

    piece: int = 194
    closeness: tuple[int, ...] = (78, 25, 11, -1)  # for a piece 1 to 4 moves from the goal, were the board empty
    reached_square: int = 4  # for each square that a piece would reach on an empty board
    tempo: int = 23
    covered_square: int = 10
    contested_entry: int = -4  # an entry is a square from which a piece that gets there threatens the goal
    free_entry: int = 30
    uncovered_launch: int = -9
    loose_piece: int = 19
