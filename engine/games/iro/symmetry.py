"""Iro's positions and moves in a mirror, and with the players exchanged."""

from tilefish.engine.board import Board
from tilefish.engine.symmetry import FACING, Symmetries, Symmetry

FILES = 6


def map_fen(fen: str, symmetry: Symmetry) -> str:
    """The image of a position."""
    colours, pieces, side, *counters = fen.split()
    pieces = symmetry.owners(symmetry.field(pieces))
    return " ".join([symmetry.field(colours), pieces, symmetry.side(side), *counters])


def map_move(board: Board, move: str, symmetry: Symmetry) -> str:
    """The image of a move that is legal on `board`."""
    return symmetry.squares(move, FILES)


SYMMETRIES = Symmetries(FACING, map_fen, map_move)
