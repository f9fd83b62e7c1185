"""Positions as people see them.

A game's folder may hold a view.py with any of these; plain.py stands in for what it lacks.

    describe(board) -> View
    effects(before, move, after) -> list[Effect]    what a move did, if its clicks do not show it
    setup_kit(game) -> dict                         what the game's setup editor offers, as JSON
    primer(game) -> Sequence[str]                   a few sentences that get a newcomer playing
"""

from dataclasses import replace

from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.view import plain
from tilefish.engine.view.model import Effect, View
from tilefish.engine.view.text import render

__all__ = ["View", "draw_text", "primer_of", "view_of"]


def view_of(board: Board) -> View:
    """The position, with what the last move did. A game that is over, also by a draw rule, offers no moves."""
    view = _describe(board)
    if board.result() != "*":
        view = replace(view, moves=[], threats=[], choices={}, prompt="")
    if not board.ply:
        return view
    before = board.copy()
    move = before.pop()
    effects = getattr(board.game.part("view"), "effects", _clicked_cells)
    return replace(view, effects=effects(before, move, board) + view.effects)


def draw_text(board: Board, colour: bool = False, flipped: bool = False) -> str:
    """The board, its reserves and its facts, with no line feed at the end. Colour is by ANSI codes."""
    view = view_of(board)
    moved = {cell for effect in view.effects for cell in effect.cells[:1] + effect.cells[-1:]}
    return render(view, colour, flipped, moved if colour else ())


def primer_of(game: Game) -> list[str]:
    return list(getattr(game.part("view"), "primer", plain.primer)(game))


def _describe(board: Board) -> View:
    view: View = getattr(board.game.part("view"), "describe", plain.describe)(board)
    return view


def _clicked_cells(before: Board, text: str, after: Board) -> list[Effect]:
    view = _describe(before)
    move = next(move for move in view.moves if move.text == text)
    names = {cell.name for cell in view.cells}
    cells = move.route or tuple(click for click in move.clicks if click in names)
    return [Effect(move.kind, cells)] if cells else []
