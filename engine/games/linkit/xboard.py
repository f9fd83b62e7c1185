"""LinkIt in XBoard: a fixed window on the table, with tiles dropped from the holdings.

A tile is turned, and a take chosen, by moving the tile one square the way it should point. XBoard can show
neither that nor a take, so the board is redrawn after them.
"""

from tilefish.engine.board import Board
from tilefish.engine.errors import FenError
from tilefish.engine.games.linkit.constructs import STEPS, Cell, Tiles
from tilefish.engine.games.linkit.notation import CENTRE, PLACE, TAKE, format_cell, format_fen, parse_cell, parse_fen
from tilefish.engine.notation import square_name
from tilefish.engine.view.xboard import HAND, Form, Mapping, Paint, Token, write_field

SIZE = 12
MOST_DROPS = 25  # by one player between two redraws


class LinkItMapping(Mapping):
    """A window on the table, in which tiles are dropped from the holdings."""

    files = ranks = SIZE
    holdings = len(STEPS)
    parent = "bughouse"
    redraws = True

    def __init__(self, board: Board, corner: Cell | None = None) -> None:
        super().__init__(board)
        tiles = self._tiles()
        xs, ys = zip(*tiles or [CENTRE], strict=True)
        self._corner = corner or ((min(xs) + max(xs) + 1 - SIZE) // 2, (min(ys) + max(ys) + 1 - SIZE) // 2)
        west, south = self._corner
        self._squares = {(west + x, south + y): square_name(x, y) for x in range(SIZE) for y in range(SIZE)}
        if not tiles.keys() <= self._squares.keys():
            raise FenError(f"XBoard shows only {SIZE} by {SIZE} cells of the table")

    def _tiles(self) -> Tiles:
        return parse_fen(self.board.fen()).tiles

    def glyphs(self) -> dict[str, str]:
        return {"N": "Knight", "E": "Elephant", "S": "Sword", "W": "Wolf"}

    def pieces(self) -> dict[str, str]:
        return {self._squares[cell]: tile for cell, tile in self._tiles().items()}

    def hands(self) -> str:
        return "".join(letter * MOST_DROPS for letter in "NESWnesw")

    def forms(self) -> dict[str, list[Form]]:
        tiles = self._tiles()
        return {move: [form] for move in self.board.legal_moves if (form := self._form(move, tiles))}

    def _form(self, move: str, tiles: Tiles) -> Form | None:
        cell = parse_cell(move.lstrip("NESW@~x"))
        assert cell
        if PLACE in move:
            return Form((HAND, self._squares[cell]), move[0]) if cell in self._squares else None
        east, north = STEPS[tiles[cell].upper() if move[0] == TAKE else move[0]]
        neighbour = self._squares.get((cell[0] + east, cell[1] + north))
        return Form((self._squares[cell], neighbour), exact=False) if neighbour else None

    def cues(self) -> list[str]:
        return [forms[0].path[0] for forms in self.forms().values() if forms[0].path[0] != HAND]

    def from_fen(self, fields: list[str]) -> Mapping:
        letters = self.read_squares(fields[0])
        table = f"{write_field(letters, SIZE, SIZE)} {format_cell(self._corner)}"
        table = table if letters else f"- {format_cell(CENTRE)}"
        return LinkItMapping(Board(self.board.game, f"{table} {fields[1]} - -"), self._corner)

    def with_colours_exchanged(self) -> Mapping:
        layout = parse_fen(self.board.fen())
        tiles = {cell: tile.swapcase() for cell, tile in layout.tiles.items()}
        return LinkItMapping(Board(self.board.game, format_fen(layout._replace(tiles=tiles, side=1 - layout.side))))

    def backdrop(self) -> dict[str, Paint]:
        return {
            square: Paint("#e6c98a" if cell == CENTRE else "#bfd0c4", format_cell(cell))
            for cell, square in self._squares.items()
        }

    def tokens(self) -> dict[str, Token]:
        return {letter: Token(heading=heading) for letter, heading in STEPS.items()}
