"""The hand-written evaluation's numbers, as `tilefish tune sitrang evaluation` fitted them."""

from typing import NamedTuple


class Weights(NamedTuple):
    """The hand-written evaluation's numbers."""

    values: tuple[int, ...] = (60, 104, 137, 158, 289, 232, 371, 604, 625)  # in the order of units.py, but for the King
    tempo: int = 6
    attacked_percent: int = 15  # of the value of each enemy unit under attack
    struck_square: int = 3
    shot_square: int = 10
    step_to_king: int = 4  # for each unit, and each step by which it is nearer the enemy King
    struck_beside_king: int = 20
    king_has_no_escape: int = 9
    king_in_fortress: int = 74
    unit_in_fortress: int = 22
    stuck_unit: int = -3
