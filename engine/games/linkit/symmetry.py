"""LinkIt's positions and moves turned about the first tile, in a mirror, and with the players exchanged."""

from tilefish.engine.board import Board
from tilefish.engine.games.linkit.constructs import STEPS, Cell, Tiles, takeits
from tilefish.engine.games.linkit.notation import CENTRE, TAKE, Layout, format_cell, format_fen, parse_cell, parse_fen
from tilefish.engine.games.linkit.shapes import shapes
from tilefish.engine.symmetry import ALL_ROUND, Symmetries, Symmetry

_DIRECTION_OF = {step: direction for direction, step in STEPS.items()}


def map_fen(fen: str, symmetry: Symmetry) -> str:
    """The image of a position."""
    layout = parse_fen(fen)
    tiles: Tiles = {}
    for cell, letter in layout.tiles.items():
        direction = _direction(letter.upper(), symmetry)
        tiles[_cell(cell, symmetry)] = symmetry.owners(direction if letter.isupper() else direction.lower())
    is_take = layout.action == TAKE
    choices = [_take_end(layout, cell, symmetry) if is_take else _cell(cell, symmetry) for cell in layout.choices]
    return format_fen(layout._replace(tiles=tiles, side=layout.side ^ symmetry.colours, choices=choices))


def map_move(board: Board, move: str, symmetry: Symmetry) -> str:
    """The image of a move that is legal on `board`."""
    is_take = move.startswith(TAKE)
    cell = parse_cell(move[1 if is_take else 2 :])
    assert cell
    if is_take:
        return TAKE + format_cell(_take_end(parse_fen(board.fen()), cell, symmetry))
    return _direction(move[0], symmetry) + move[1] + format_cell(_cell(cell, symmetry))


def _cell(cell: Cell, symmetry: Symmetry) -> Cell:
    return symmetry.cell(*cell, 2 * CENTRE[0], 2 * CENTRE[1])


def _direction(direction: str, symmetry: Symmetry) -> str:
    return _DIRECTION_OF[symmetry.cell(*STEPS[direction])]


def _take_end(layout: Layout, end: Cell, symmetry: Symmetry) -> Cell:
    """A TakeIt goes by its west or south end, which in the image may be the other one."""
    return min(_cell(cell, symmetry) for cell in takeits(layout.tiles, layout.side)[end])


SYMMETRIES = Symmetries(ALL_ROUND, map_fen, map_move, colour_blind=True, shapes=shapes)
