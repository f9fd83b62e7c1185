"""A position while a person edits it, when it need not be legal."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.notation import SQUARES, format_ranks

if TYPE_CHECKING:
    from tilefish.engine.view.model import Cell, Ground, Piece, View


@dataclass(frozen=True)
class Sketch:
    """What has been put on the board."""

    pieces: dict[str, str]  # by cell: a letter, which is a capital for White
    grounds: dict[str, str]  # by cell: a key of the palette's grounds
    side: Literal[0, 1]
    settings: dict[str, str]  # the rest of the position, by each setting's key


@dataclass(frozen=True)
class Setting:
    """A part of a position that is not on the board, such as a castling right."""

    key: str
    label: str
    values: list[str] = field(default_factory=list)  # the first is the default; with none, a number is typed


@dataclass(frozen=True)
class Palette:
    """The board to edit, and what can be put on it."""

    columns: list[str]
    rows: list[str]
    cells: "list[Cell]"
    grounds: "dict[str, Ground]"
    pieces: "dict[str, Piece]"  # by letter
    settings: list[Setting]
    paints: list[str] = field(default_factory=list)  # the grounds that can be laid
    unique: bool = False  # each piece stands at most once


@dataclass(frozen=True)
class PositionEditor:
    """How a game's positions are edited. A sketch comes from outside, so any part of it may be missing or odd."""

    pieces: "Callable[[Game], dict[str, Piece]]"  # every kind, by letter
    palette: Callable[[Game, Sketch], Palette]
    settings: Callable[[Board], dict[str, str]]  # those of a position
    write: Callable[[Game, Sketch], str]  # its FEN, which is then checked like any other


COUNTERS = [Setting("clock", "Plies without progress"), Setting("move", "Move number")]


def sketch_of(board: Board, view: "View", editor: PositionEditor) -> Sketch:
    grounds = {cell.name: cell.ground for cell in view.cells}
    letters = {piece.place: piece.letter.lower() if piece.side else piece.letter for piece in view.pieces}
    pieces = {place: letter for place, letter in letters.items() if place in grounds}
    return Sketch(pieces, grounds, 1 if board.position.side else 0, editor.settings(board))


def board_field(letters: Mapping[str, str], files: int, ranks: int) -> str:
    """A FEN's field, from the letters by cell."""
    return format_ranks({SQUARES[cell]: letter for cell, letter in letters.items() if cell in SQUARES}, files, ranks)


def counter_settings(clock: int, move_number: int) -> dict[str, str]:
    return {"clock": str(clock), "move": str(move_number)}


def counter_fields(sketch: Sketch) -> str:
    return f"{sketch.settings.get('clock') or 0} {sketch.settings.get('move') or 1}"
