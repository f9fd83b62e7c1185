"""The positions and moves of chess and Gryphon Chess in a mirror, and with the players exchanged."""

from tilefish.engine.board import Board
from tilefish.engine.symmetry import FACING, Symmetries, Symmetry


def map_fen(fen: str, symmetry: Symmetry) -> str | None:
    """The image of a position; None in a mirror while anybody may castle, since the King starts off the middle."""
    board, side, castling, en_passant, *rest = fen.split()
    if symmetry.left_right and castling != "-":
        return None
    if symmetry.colours:
        rest = [field[::-1] if "+" in field else field.swapcase() for field in rest]  # the checks; the levels
    board, castling = symmetry.owners(symmetry.field(board)), "".join(sorted(symmetry.owners(castling)))
    return " ".join([board, symmetry.side(side), castling, symmetry.squares(en_passant), *rest])


def map_move(board: Board, move: str, symmetry: Symmetry) -> str:
    """The image of a move that is legal on `board`."""
    return symmetry.squares(move)


SYMMETRIES = Symmetries(FACING, map_fen, map_move)
