"""Reflections and rotations under which a game's rules stay the same."""

import re
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from tilefish.engine.board import Board
from tilefish.engine.notation import SIDES, square_name

_SQUARE = re.compile(r"([a-h])([1-8])")
_RUN = re.compile(r"\d+")
_GAP = re.compile(" +")


class Symmetry(NamedTuple):
    """What changes places. The default changes nothing."""

    left_right: bool = False
    top_bottom: bool = False
    axes: bool = False
    colours: bool = False

    def cell(self, x: int, y: int, last_x: int = 0, last_y: int = 0) -> tuple[int, int]:
        """The image of a cell on a board from 0 to `last_x` and `last_y`; without those, of a direction."""
        x, y = last_x - x if self.left_right else x, last_y - y if self.top_bottom else y
        return (y, x) if self.axes else (x, y)

    def squares(self, text: str, files: int = 8) -> str:
        """The text with each square's name replaced by its image's."""
        return _SQUARE.sub(lambda at: square_name(*self.cell(ord(at[1]) - 97, int(at[2]) - 1, files - 1, 7)), text)

    def field(self, field: str) -> str:
        """The image of a FEN's board field, whose letters keep their case."""
        rows = _RUN.sub(lambda run: " " * int(run[0]), field).split("/")
        rows = [row[::-1] if self.left_right else row for row in (rows[::-1] if self.top_bottom else rows)]
        if self.axes:  # about a1-h8, where the rows run from the top down
            rows = ["".join(column) for column in zip(*rows[::-1], strict=True)][::-1]
        return _GAP.sub(lambda gap: str(len(gap[0])), "/".join(rows))

    def setup(self, token: str) -> str:
        """The image of a setup that is board fields with colons between them."""
        return ":".join(map(self.field, token.split(":")))

    def owners(self, letters: str) -> str:
        """The image of letters whose case says who owns them."""
        return letters.swapcase() if self.colours else letters

    def side(self, side: str) -> str:
        """The image of "w" or "b"."""
        return SIDES[SIDES.index(side) ^ self.colours]


class Symmetries(NamedTuple):
    """A game's symmetries, and how they act on its text."""

    group: tuple[Symmetry, ...]  # the identity first
    map_fen: Callable[[str, Symmetry], str | None]  # None where this position lacks the symmetry
    map_move: Callable[[Board, str, Symmetry], str]
    colour_blind: bool = False  # exchanging the players keeps the rules by itself too
    shapes: Callable[[str], list[str]] | None = None  # a FEN's images as texts that ignore shifts too, for perft


# For games in which the players face each other.
FACING = tuple(Symmetry(mirror, swap, False, swap) for mirror, swap in product((False, True), repeat=2))
# For games without a forward direction: White gets the four rotations and Black the four reflections.
ALL_ROUND = tuple(Symmetry(x, y, axes, x ^ y ^ axes) for axes, x, y in product((False, True), repeat=3))
