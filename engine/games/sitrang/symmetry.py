"""Sitrang's positions and moves turned, in a mirror, and with the players exchanged."""

from tilefish.engine.board import Board
from tilefish.engine.symmetry import ALL_ROUND, Symmetries, Symmetry


def map_fen(fen: str, symmetry: Symmetry) -> str:
    """The image of a position."""
    terrain, units, side, stuck, *counters = fen.split()
    units = symmetry.owners(symmetry.field(units))
    stuck = symmetry.squares(stuck[2:] + stuck[:2] if symmetry.colours else stuck)
    return " ".join([symmetry.field(terrain), units, symmetry.side(side), stuck, *counters])


def map_move(board: Board, move: str, symmetry: Symmetry) -> str:
    """The image of a move that is legal on `board`."""
    return symmetry.squares(move)


SYMMETRIES = Symmetries(ALL_ROUND, map_fen, map_move, colour_blind=True)
