"""LinkIt in XBoard: a fixed window on the table, with tiles dropped from the holdings.

A tile is turned, and a take chosen, by moving the tile one square the way it should point. XBoard can show
neither that nor a take, so the board is redrawn after them.
"""

from tilefish.engine.board import Board
from tilefish.engine.errors import FenError
from tilefish.engine.notation import expand_row
from tilefish.engine.xboard import HAND, Form, Mapping, Paint, Token, square_name, write_field

SIZE = 12
CENTRE = 50
HEADINGS = {"N": (0, 1), "E": (1, 0), "S": (0, -1), "W": (-1, 0)}
MOST_DROPS = 25  # by one player between two redraws

Cell = tuple[int, int]


class LinkItMapping(Mapping):
    files = ranks = SIZE
    holdings = len(HEADINGS)
    parent = "bughouse"
    redraws = True

    def __init__(self, board: Board, corner: Cell | None = None) -> None:
        super().__init__(board)
        tiles = self._tiles()
        xs, ys = zip(*tiles or [(CENTRE, CENTRE)], strict=True)
        self._corner = corner or ((min(xs) + max(xs) + 1 - SIZE) // 2, (min(ys) + max(ys) + 1 - SIZE) // 2)
        west, south = self._corner
        self._squares = {(west + x, south + y): square_name(x, y) for x in range(SIZE) for y in range(SIZE)}
        if not tiles.keys() <= self._squares.keys():
            raise FenError(f"XBoard shows only {SIZE} by {SIZE} cells of the table")

    def _tiles(self) -> dict[Cell, str]:
        field, corner = self.board.fen().split()[:2]
        west, south = _cell(corner)
        rows = [] if field == "-" else [expand_row(row, "NESWnesw", "tiles", FenError) for row in field.split("/")]
        return {(west + x, south + y): tile for y, row in enumerate(rows[::-1]) for x, tile in enumerate(row) if tile}

    def glyphs(self) -> dict[str, str]:
        return {"N": "Knight", "E": "Elephant", "S": "Sword", "W": "Wolf"}

    def pieces(self) -> dict[str, str]:
        return {self._squares[cell]: tile for cell, tile in self._tiles().items()}

    def hands(self) -> str:
        return "".join(letter * MOST_DROPS for letter in "NESWnesw")

    def forms(self) -> dict[str, list[Form]]:
        tiles = self._tiles()
        return {move: [form] for move in self.board.legal_moves if (form := self._form(move, tiles))}

    def _form(self, move: str, tiles: dict[Cell, str]) -> Form | None:
        x, y = cell = _cell(move.lstrip("NESW@~x"))
        if "@" in move:
            return Form((HAND, self._squares[cell]), move[0]) if cell in self._squares else None
        east, north = HEADINGS[tiles[cell].upper() if move[0] == "x" else move[0]]
        neighbour = self._squares.get((x + east, y + north))
        return Form((self._squares[cell], neighbour), exact=False) if neighbour else None

    def cues(self) -> list[str]:
        return [forms[0].path[0] for forms in self.forms().values() if forms[0].path[0] != HAND]

    def from_fen(self, fields: list[str]) -> Mapping:
        letters = self.read_squares(fields[0])
        west, south = self._corner
        table = f"{write_field(letters, SIZE, SIZE)} {west},{south}" if letters else f"- {CENTRE},{CENTRE}"
        return LinkItMapping(Board(self.board.game, f"{table} {fields[1]} - -"), self._corner)

    def backdrop(self) -> dict[str, Paint]:
        return {
            square: Paint("#e6c98a" if x == y == CENTRE else "#bfd0c4", f"{x},{y}")
            for (x, y), square in self._squares.items()
        }

    def tokens(self) -> dict[str, Token]:
        return {letter: Token(heading=heading) for letter, heading in HEADINGS.items()}


def _cell(text: str) -> Cell:
    x, y = text.split(",")
    return int(x), int(y)


def mapping_for(board: Board) -> Mapping:
    return LinkItMapping(board)
