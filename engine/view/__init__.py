"""Positions as people see them, through each game's `Drawing`."""

from dataclasses import replace

from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.view import plain
from tilefish.engine.view.model import Drawing, Effect, View
from tilefish.engine.view.text import render

__all__ = ["View", "draw_text", "drawing_of", "view_of"]


def view_of(board: Board) -> View:
    """The position, with what the last move did. A game that is over, also by a draw rule, offers no moves."""
    drawing = drawing_of(board.game)
    view = drawing.describe(board)
    if board.result() != "*":
        view = replace(view, moves=[], threats=[], choices={}, prompt="")
    if not board.ply:
        return view
    before = board.copy()
    move = before.pop()
    effects = drawing.effects or _clicked_cells
    return replace(view, effects=effects(before, move, board) + view.effects)


def draw_text(board: Board, colour: bool = False, flipped: bool = False) -> str:
    """The board, its reserves and its facts, with no line feed at the end. Colour is by ANSI codes."""
    view = view_of(board)
    moved = {cell for effect in view.effects for cell in effect.cells[:1] + effect.cells[-1:]}
    return render(view, colour, flipped, moved if colour else ())


def drawing_of(game: Game) -> Drawing:
    """The one that the game declares; else the functions of a view.py in its folder, and the plain board's."""
    if declared := game.drawing():
        return declared
    module = game.module_beside("view")
    return Drawing(
        getattr(module, "describe", plain.describe),
        getattr(module, "primer", plain.primer)(game),
        getattr(module, "effects", None),
        getattr(module, "setup_kit", None),
    )


def _clicked_cells(before: Board, text: str, after: Board) -> list[Effect]:
    view = drawing_of(before.game).describe(before)
    move = next(move for move in view.moves if move.text == text)
    names = {cell.name for cell in view.cells}
    cells = move.route or tuple(click for click in move.clicks if click in names)
    return [Effect(move.kind, cells)] if cells else []
