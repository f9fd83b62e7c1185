"""Iro as people see it."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, cast

from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.games.iro import notation, setups
from tilefish.engine.games.iro.position import IroPosition
from tilefish.engine.notation import SIDES, SQUARE_NAMES, SQUARES
from tilefish.engine.view.grid import DIRECTIONS, grid, waiting_moves
from tilefish.engine.view.model import Cell, Drawing, Effect, Ground, Move, Piece, Plies, Scene, View
from tilefish.engine.view.sketch import (
    COUNTERS,
    Palette,
    PositionEditor,
    Sketch,
    board_field,
    counter_fields,
    counter_settings,
)

PRIMER = (
    "Win by ending a move on your opponent's back rank.",
    "A piece takes up to three steps, in any directions. Each step spends one of its three colours, "
    "which must be the colour of the square that it enters.",
    "It may pass through your own pieces. A step onto an enemy captures it and ends the move.",
    "Instead of moving, you may swap a piece on the board for one from your reserve.",
)
GROUNDS = {
    "b": Ground("blue", "b", 74),
    "g": Ground("green", "g", 71),
    "r": Ground("red", "r", 167),
    "y": Ground("yellow", "y", 221),
}
INKS = {"b": 39, "g": 40, "r": 203, "y": 226}


def describe(board: Board) -> View:
    layout = notation.parse_fen(board.fen())
    return View(
        *_grid(layout),
        GROUNDS,
        list(_pieces(layout).values()),
        _moves(layout, layout.side, board.legal_moves),
        _moves(layout, 1 - layout.side, [move for move in waiting_moves(board, 2) if "@" not in move]),
        prompt="Move a piece, or swap it with one from your reserve.",
        inks=INKS,
    )


def scenes(plies: Plies) -> Iterator[Scene]:
    before = None
    for board, move in plies:
        layout = cast(IroPosition, board.position).layout()
        if before is None:
            columns, rows, squares = _grid(layout)
            cells = {cell.name: cell for cell in squares}
        yield Scene(columns, rows, cells, _pieces(layout), [_effect(before, move)] if before else [])
        before = layout


def _grid(layout: notation.Layout) -> tuple[list[str], list[str], list[Cell]]:
    return grid(notation.FILES, notation.RANKS, lambda x, y: layout.colours[8 * y + x])


def _pieces(layout: notation.Layout) -> dict[str, Piece]:
    squares = {letter: square for square, letter in layout.pieces.items()}
    pieces = (_placed(letter, squares.get(letter)) for letter in notation.LETTERS + notation.LETTERS.lower())
    return {piece.place: piece for piece in pieces}


@cache
def _placed(letter: str, square: int | None) -> Piece:
    side, letter = int(letter.islower()), letter.upper()
    return _piece(letter, side, _slot(letter, side) if square is None else SQUARE_NAMES[square])


def _effect(layout: notation.Layout, text: str) -> Effect:
    origin, target = text[:2], text[2:]
    if "@" in origin:
        return Effect("swap", (target,))
    route = _routes(layout, SQUARES[origin], SQUARES[target])[SQUARES[target]]
    return Effect(
        "capture" if SQUARES[target] in layout.pieces else "move", tuple(SQUARE_NAMES[step] for step in route)
    )


def setup_kit(game: Game) -> dict[str, Any]:
    return {
        "files": notation.FILES,
        "ranks": notation.RANKS,
        "grounds": GROUNDS,
        "pieces": [_piece(letter, 0, letter) for letter in notation.LETTERS],
        "tiles": [[SQUARE_NAMES[corner + step] for step in setups.CLOCKWISE] for corner in setups.TILE_CORNERS],
    }


def _slot(letter: str, side: int) -> str:
    return f"{SIDES[side]}-{letter}"


def _piece(letter: str, side: int, place: str) -> Piece:
    colours = notation.PIECE_COLOURS[letter]
    first, second, third = (GROUNDS[colour].name for colour in colours)
    words = f"Takes up to three steps, onto {first}, {second} and {third}, in any order and any directions."
    if place not in SQUARES:
        words += " It is in the reserve, and can be swapped for any piece of its side."
    return Piece(
        place, side, letter, f"{letter} ({first}, {second}, {third})", words, f":{colours}", {"colours": colours}
    )


def _moves(layout: notation.Layout, side: int, texts: list[str]) -> list[Move]:
    routes = {square: _routes(layout, square) for square in notation.squares_of(layout, side)}
    moves = []
    for text in texts:
        origin, target = text[:2], text[2:]
        if "@" in origin:
            slot = _slot(origin[0], side)
            moves += [Move(text, (slot, target), "swap"), Move(text, (target, slot), "swap")]
        else:
            kind = "capture" if SQUARES[target] in layout.pieces else "move"
            route = tuple(SQUARE_NAMES[square] for square in routes[SQUARES[origin]][SQUARES[target]])
            moves.append(Move(text, (origin, target), kind, route))
    return moves


def _routes(layout: notation.Layout, start: int, goal: int | None = None) -> dict[int, list[int]]:
    """A shortest path to each square that the piece can enter, to show why it can. It stops at the goal."""
    letter = layout.pieces[start]
    routes: dict[int, list[int]] = {}
    paths = [([start], notation.PIECE_COLOURS[letter.upper()])]
    for path, unspent in paths:
        if goal in routes:
            break
        # The two files beside the board have no colour, so a step cannot wrap round its edge.
        for square in (path[-1] + 8 * up + right for right, up in DIRECTIONS):
            if (colour := layout.colours.get(square)) and colour in unspent:
                routes.setdefault(square, [*path, square])
                if layout.pieces.get(square, letter).islower() == letter.islower():
                    paths.append(([*path, square], unspent.replace(colour, "", 1)))
    return routes


def reword(message: str) -> str:
    """Spells out the colours that a broken rule gives by their letters."""

    def spelt(found: re.Match[str]) -> str:
        return "-".join(GROUNDS[colour].name for colour in found[0])

    return re.sub(r"(?:(?<=lacks )|(?<= and )|(?<=both ))[bgry]{1,4}\b", spelt, message)


def _every_piece(game: Game) -> dict[str, Piece]:
    letters = notation.LETTERS + notation.LETTERS.lower()
    return {letter: _piece(letter.upper(), int(letter.islower()), "a1") for letter in letters}


def _palette(game: Game, sketch: Sketch) -> Palette:
    squares = grid(notation.FILES, notation.RANKS, lambda x, y: "b")
    return Palette(*squares, GROUNDS, _every_piece(game), COUNTERS, list(GROUNDS), unique=True)


def _settings(board: Board) -> dict[str, str]:
    layout = notation.parse_fen(board.fen())
    return counter_settings(layout.clock, layout.move_number)


def _write(game: Game, sketch: Sketch) -> str:
    colours, pieces = (board_field(layer, notation.FILES, notation.RANKS) for layer in (sketch.grounds, sketch.pieces))
    return f"{colours} {pieces} {SIDES[sketch.side]} {counter_fields(sketch)}"


EDITOR = PositionEditor(_every_piece, _palette, _settings, _write)
DRAWING = Drawing(describe, PRIMER, setup_kit=setup_kit, editor=EDITOR, reword=reword, scenes=scenes)
