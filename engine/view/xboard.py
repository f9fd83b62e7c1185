"""How a game is shown in XBoard.

XBoard knows no rules here. It moves a piece, takes what stands on the target or on a square passed on the way,
swaps two pieces of one side, and turns the mover into any piece. A mapping writes each move in those terms.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping as Table
from string import ascii_letters, ascii_lowercase
from typing import NamedTuple

from tilefish.engine.board import Board
from tilefish.engine.errors import FenError
from tilefish.engine.notation import compress_row, expand_row, square_name

# The pictures that XBoard has for pieces, in the order of its piece table. The King's place is always the last.
GLYPHS = (
    *("Pawn", "Knight", "Bishop", "Rook", "Queen", "Advisor", "Elephant", "Archbishop", "Marshall", "Gold"),
    *("Commoner", "Canon", "Nightrider", "CrownedBishop", "CrownedRook", "Crown", "Chancellor", "Hawk", "Lance"),
    *("Cobra", "Unicorn", "Lion", "Sword", "Zebra", "Camel", "Tower", "Wolf", "Hat", "Duck", "Lance", "Dragon"),
    *("Gnu", "Cub", "LShield", "Pegasus", "Wizard", "Copper", "Iron", "Viking", "Flag", "Axe", "Dolphin", "Leopard"),
    "Claw",
)
WALL = "*"
HAND = "@"


class Form(NamedTuple):
    """One way to write a move for XBoard."""

    path: tuple[str, ...]  # the squares that the piece visits; HAND first for a drop; empty for a pass
    letter: str = ""  # the capital letter of what it becomes, or of what is dropped
    exact: bool = True  # whether XBoard's board is right afterwards
    clickable: bool = True


class Token(NamedTuple):
    """A piece to draw."""

    label: str = ""
    colours: tuple[str, ...] = ()
    heading: tuple[int, int] | None = None  # an arrow: east, north


class Paint(NamedTuple):
    """A square to draw."""

    colour: str
    label: str = ""
    token: Token | None = None


class Mapping(ABC):
    """A game in progress, as XBoard sees it. Play and take back moves through it, not on its board."""

    files = 8
    ranks = 8
    holdings = 0
    parent = "fairy"
    native = False  # XBoard knows this game itself
    redraws = False  # some moves have no exact form, so a person must play, and XBoard gives them White

    def __init__(self, board: Board) -> None:
        self.board = board

    @property
    def variant(self) -> str:
        """The name by which XBoard selects the game."""
        return self.board.game.name

    @abstractmethod
    def glyphs(self) -> dict[str, str]:
        """The picture of each capital letter: one of GLYPHS, or "King"."""

    @abstractmethod
    def pieces(self) -> dict[str, str]:
        """The letter on each of XBoard's filled squares."""

    @abstractmethod
    def forms(self) -> dict[str, list[Form]]:
        """For each legal move that XBoard can show, its forms. The first is the one to send.

        If the user clicks a form that is not exact, the first is entered for them, or else the board is redrawn.
        """

    @abstractmethod
    def from_fen(self, fields: list[str]) -> Mapping:
        """XBoard's FEN as a new game. What that FEN cannot hold is taken from this one."""

    def push(self, move: str) -> None:
        """Plays a move, given in the game's own notation."""
        self.board.push(move)

    def pop(self) -> None:
        """Takes the last move back."""
        self.board.pop()

    def with_colours_exchanged(self) -> Mapping:
        """A game that `redraws` needs this, so that its person can take Black's part."""
        raise FenError(f"XBoard can show {self.board.game.title} only when you play White")

    def piece_moves(self) -> dict[str, str]:
        """Betza notation by letter, from which XBoard writes its move list."""
        return {}

    def hands(self) -> str:
        """The letters in XBoard's holdings."""
        return ""

    def cues(self) -> list[str]:
        """Squares to point out to a player who must make a choice."""
        return []

    def backdrop(self) -> dict[str, Paint]:
        """The picture of the board, if it needs one."""
        return {}

    def tokens(self) -> dict[str, Token]:
        """The pictures of the pieces, where XBoard's own will not do."""
        return {}

    def squares(self) -> list[str]:
        """The names of all squares of XBoard's board."""
        return [square_name(file, rank) for rank in range(self.ranks) for file in range(self.files)]

    def write_squares(self, letters: Table[str, str]) -> str:
        """The board field of XBoard's FEN."""
        return write_field(letters, self.files, self.ranks)

    def read_squares(self, field: str) -> dict[str, str]:
        """The letters in such a field. Raises FenError if the board has another size."""
        letters = read_field(field.partition("[")[0])
        if field.count("/") != self.ranks - 1 or not letters.keys() <= set(self.squares()):
            raise FenError(f"XBoard's board for {self.variant} has {self.files} files and {self.ranks} ranks")
        return letters

    def fen(self) -> str:
        """The position as XBoard is to set it up."""
        hands = f"[{self.hands()}]" if self.holdings else ""
        return f"{self.write_squares(self.pieces())}{hands} {self.board.turn} - - 0 1"

    def piece_table(self) -> str:
        """XBoard's pieceToCharTable."""
        letters = {glyph: letter for letter, glyph in self.glyphs().items()}
        table = "".join(letters.get(glyph, ".") for glyph in GLYPHS).rstrip(".").ljust(5, ".")
        table += letters.get("King", ".")
        return table + table.lower()


def read_field(field: str) -> dict[str, str]:
    """The letter on each filled square of a FEN's board field, of any size."""
    rows = [expand_row(row, ascii_letters + WALL, "board", FenError) for row in reversed(field.split("/"))]
    if any(len(row) > len(ascii_lowercase) for row in rows):
        raise FenError("the board is too wide for XBoard")
    return {square_name(x, y): letter for y, row in enumerate(rows) for x, letter in enumerate(row) if letter}


def write_field(letters: Table[str, str], files: int, ranks: int) -> str:
    rows = ([letters.get(square_name(file, rank), "") for file in range(files)] for rank in reversed(range(ranks)))
    return "/".join(map(compress_row, rows))


def mapping_for(board: Board) -> Mapping | None:
    """The one that the game declares, or that of an xboard.py in its folder. None if XBoard cannot show the game."""
    if declared := board.game.xboard_mapping(board):
        return declared
    module = board.game.module_beside("xboard")
    return module.mapping_for(board) if module else None
