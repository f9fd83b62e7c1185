"""What the views of games on a grid of files and ranks share."""

from collections.abc import Callable, Sequence
from string import ascii_lowercase

from tilefish.engine.board import Board
from tilefish.engine.errors import FenError
from tilefish.engine.notation import square_name
from tilefish.engine.view.model import Cell, Ground

CHEQUERS = {"dark": Ground("dark square", shade=137), "light": Ground("light square", shade=180)}
DIRECTIONS = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]


def chequer(x: int, y: int) -> str:
    return "light" if (x + y) % 2 else "dark"


def grid(files: int, ranks: int, ground: Callable[[int, int], str]) -> tuple[list[str], list[str], list[Cell]]:
    """A view's columns, rows and cells."""
    cells = [Cell(square_name(x, y), x, y, ground(x, y)) for y in range(ranks) for x in range(files)]
    return list(ascii_lowercase[:files]), [str(y + 1) for y in range(ranks)], cells


def waiting_moves(board: Board, side_field: int, cleared_fields: Sequence[int] = ()) -> list[str]:
    """The moves that the waiting player would have now; none if the rules allow no such position."""
    fields = board.fen().split()
    fields[side_field] = "b" if board.turn == "w" else "w"
    for index in cleared_fields:
        fields[index] = "-"
    try:
        return Board(board.game, " ".join(fields), warn=lambda _: None).legal_moves
    except FenError:
        return []
