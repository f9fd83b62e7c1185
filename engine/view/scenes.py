"""A whole game as a spectator sees it, ply by ply."""

from collections.abc import Iterator, Sequence

from tilefish.engine.board import Board
from tilefish.engine.view import drawing_of, view_of
from tilefish.engine.view.model import Plies, Scene


def scenes_of(start: Board, moves: Sequence[str]) -> Iterator[Scene]:
    """Before the first move and after each. The board is played on, and stands at the scene that was given last."""

    def plies() -> Plies:
        yield start, ""
        for move in moves:
            start.push(move)
            yield start, start.game.write_move(start.played[-1])

    return (drawing_of(start.game).scenes or scenes_from_views)(plies())


def scenes_from_views(plies: Plies) -> Iterator[Scene]:
    for board, _ in plies:
        view = view_of(board)
        cells, pieces = {cell.name: cell for cell in view.cells}, {piece.place: piece for piece in view.pieces}
        yield Scene(view.columns, view.rows, cells, pieces, view.effects, view.facts)
