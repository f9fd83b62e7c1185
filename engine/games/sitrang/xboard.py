"""Sitrang in XBoard. A shot is a move over the target and back.

An attack on a fortress takes nothing, so the engine writes it as a move over an empty square: the first on the
board for the first fortress, and so on. A person clicks the target, and the engine then enters that form.
"""

from tilefish.engine.board import Board
from tilefish.engine.games.sitrang.view import roster_of
from tilefish.engine.notation import square_name
from tilefish.engine.view.xboard import Form, Mapping, Paint, read_field

FORTRESS = "c"
LIKENESSES = {
    "R": "Commoner",
    "S": "Sword",
    "X": "Archbishop",
    "L": "Knight",
    "H": "Unicorn",
    "E": "Elephant",
    "C": "Canon",
    "T": "Rook",
    "D": "Dragon",
    "K": "Crown",  # XBoard would castle with its own King
}
TERRAIN = {
    "": Paint("#cfe0a3"),
    "m": Paint("#a39a92", "mountain"),
    "w": Paint("#8ec5ea", "water"),
    "f": Paint("#6aa56f", "forest"),
    "c": Paint("#e2b661", "fortress"),
    "r": Paint("#d9cdb0", "ruin"),
}


class SitrangMapping(Mapping):
    """Sitrang, on a picture of its terrain."""

    parent = "lion"  # a player may pass, by a click on the opponent's clock

    def _terrain(self) -> dict[str, str]:
        return read_field(self.board.fen().split()[0])

    def glyphs(self) -> dict[str, str]:
        return LIKENESSES

    def pieces(self) -> dict[str, str]:
        return read_field(self.board.fen().split()[1])

    def forms(self) -> dict[str, list[Form]]:
        units = self.pieces()
        held = [square for square, tile in self._terrain().items() if tile == FORTRESS and square in units]
        empty = [square for square in self.squares() if square not in units]
        kinds = roster_of(self.board.game).units
        shooters = {square for square, letter in units.items() if kinds[letter.upper()].shoots}
        return {
            move: _forms(move, move[:2] in shooters and move[2:] in units, held, empty)
            for move in self.board.legal_moves
        }

    def from_fen(self, fields: list[str]) -> Mapping:
        units = self.write_squares(self.read_squares(fields[0]))
        return SitrangMapping(Board(self.board.game, f"{self.board.fen().split()[0]} {units} {fields[1]} -"))

    def backdrop(self) -> dict[str, Paint]:
        terrain = self._terrain()
        return {square: TERRAIN[terrain.get(square, "")] for square in self.squares()}


def _forms(move: str, shoots: bool, held_fortresses: list[str], empty: list[str]) -> list[Form]:
    if move == "pass":
        return [Form(())]
    start, target = move[:2], move[2:]
    if target not in held_fortresses:
        return [Form((start, target, start) if shoots else (start, target))]
    end = start if shoots else _tile_before(start, target)
    detours = [square for square in empty if square != end][held_fortresses.index(target) :][:1]
    return [*(Form((start, detour, end), clickable=False) for detour in detours), Form((start, target), exact=False)]


def _tile_before(start: str, target: str) -> str:
    file, rank = (ord(to) - (to > origin) + (to < origin) for origin, to in zip(start, target, strict=True))
    return square_name(file - ord("a"), rank - ord("1"))
