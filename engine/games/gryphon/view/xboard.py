"""Chess, which XBoard knows, and Gryphon Chess, whose pieces it is told."""

import re
from typing import cast

from tilefish.engine.board import Board
from tilefish.engine.games.gryphon.family import ChessFamily
from tilefish.engine.games.gryphon.notation import HILL
from tilefish.engine.games.gryphon.roster.betza import export_betza
from tilefish.engine.notation import SQUARES
from tilefish.engine.view.xboard import GLYPHS, Form, Mapping, Paint, read_field

STANDARD = {"P": "Pawn", "N": "Knight", "B": "Bishop", "R": "Rook", "Q": "Queen", "K": "King"}
STANDARD_MOVES = {"P": "fmWfceFifmnD", "N": "N", "B": "B", "R": "R", "Q": "Q", "K": "KisO2"}
LIKENESSES = {
    "Lancer": "Pegasus",
    "Inquisitor": "CrownedBishop",
    "Tower": "CrownedRook",
    "Gryphon": "Hawk",
    "Fox": "Wolf",
    "Owl": "Duck",
    "Elder": "Wizard",
    "Unicorn": "Unicorn",
    "Hornback": "Gnu",
    "Salamander": "Cobra",
    "Ankylosaur": "Elephant",
    "Wyvern": "Dragon",
}
PAWN_LIKE = ("Pawn", "Lance")  # XBoard would promote them


class ChessMapping(Mapping):
    """Chess, which XBoard knows by itself."""

    native = True

    @property
    def variant(self) -> str:
        return "normal"

    def glyphs(self) -> dict[str, str]:
        return STANDARD

    def pieces(self) -> dict[str, str]:
        return read_field(self.board.fen().split()[0])

    def forms(self) -> dict[str, list[Form]]:
        return {move: [Form((move[:2], move[2:4]), move[4:].upper())] for move in self.board.legal_moves}

    def fen(self) -> str:
        return self.board.fen()

    def from_fen(self, fields: list[str]) -> Mapping:
        return ChessMapping(Board(self.board.game, " ".join(fields), warn=lambda _: None))


class GryphonMapping(ChessMapping):
    """Gryphon Chess, with each faction piece drawn as the likest picture that XBoard has."""

    native = False
    parent = "shatranj"  # an escort needs XBoard's swap, which it makes only where it keeps no castling rights

    @property
    def variant(self) -> str:
        return self.board.game.name

    def _levels(self) -> str:
        return "".join(self.board.fen().split()[7:])

    def glyphs(self) -> dict[str, str]:
        pieces = cast(ChessFamily, self.board.game).roster.pieces
        taken = {*STANDARD.values(), *LIKENESSES.values(), *PAWN_LIKE}
        spare = (glyph for glyph in GLYPHS if glyph not in taken)
        likenesses = dict(LIKENESSES)
        return STANDARD | {letter: likenesses.pop(piece.name, "") or next(spare) for letter, piece in pieces.items()}

    def piece_moves(self) -> dict[str, str]:
        levels = dict(re.findall(r"(\D)(\d)", self._levels()))
        moves = {f"{letter}&": betza for letter, betza in STANDARD_MOVES.items()}
        for letter, piece in cast(ChessFamily, self.board.game).roster.pieces.items():
            white, black = (export_betza(piece.moves[int(levels.get(own, 1)) - 1]) for own in (letter, letter.lower()))
            moves |= {f"{letter}&": white} if white == black else {letter: white, letter.lower(): black}
        return moves

    def fen(self) -> str:
        return Mapping.fen(self)

    def from_fen(self, fields: list[str]) -> Mapping:
        """XBoard keeps no castling rights, so whoever stands at home has them."""
        fen = f"{fields[0]} {fields[1]} KQkq - 3+3 0 1 {self._levels()}"
        return GryphonMapping(Board(self.board.game, fen, warn=lambda _: None))

    def backdrop(self) -> dict[str, Paint]:
        return {square: _paint(square) for square in self.squares()}


def _paint(square: str) -> Paint:
    light = (ord(square[0]) + ord(square[1])) % 2
    if SQUARES[square] in HILL:
        return Paint("#f3d377" if light else "#cfa23f", "hill")
    return Paint("#ecdcbc" if light else "#b08a66")
