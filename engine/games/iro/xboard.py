"""Iro in XBoard: the board, a wall, a shelf of reserves, and a palette of all sixteen kinds.

A swap with a piece on the shelf is a move onto it. XBoard cannot put a captured piece there, so a swap
with one of those is a move to its (empty) square of the palette and back, as a promotion.
"""

from tilefish.engine.board import Board
from tilefish.engine.games.iro.notation import FILES, LETTERS, PIECE_COLOURS, RANKS
from tilefish.engine.notation import square_name
from tilefish.engine.view.xboard import GLYPHS, WALL, Form, Mapping, Paint, Token, read_field, write_field

INKS = {"b": "#2f6fd6", "g": "#2b9e56", "r": "#d8403a", "y": "#f2c522"}
GROUNDS = {"b": "#8fb4ee", "g": "#92d3a6", "r": "#ee9d97", "y": "#f8e691"}
SHELVES = (("h1", "h2", "h3", "h4"), ("h8", "h7", "h6", "h5"))
WALLS = {f"g{rank}": WALL for rank in range(1, 9)}
PALETTE = {letter: square_name(8 + index % 2, 7 - index // 2) for index, letter in enumerate(LETTERS)}


class IroMapping(Mapping):
    """Iro beside a wall, behind which stand the pieces that can be swapped in."""

    files = 10
    parent = "shatranj"  # XBoard swaps two pieces of one side only where nobody castles

    def __init__(self, board: Board, wanted: dict[str, str] | None = None) -> None:
        super().__init__(board)
        self._shelves = [self._stock_shelves(wanted)]  # for each ply

    def _stock_shelves(self, wanted: dict[str, str] | None) -> dict[str, str]:
        on_board = set(self._on_board().values())
        stock: dict[str, str] = {}
        for squares, letters in zip(SHELVES, (LETTERS, LETTERS.lower()), strict=True):
            reserve = [letter for letter in letters if letter not in on_board]
            if wanted is None:
                stock.update(zip(squares, reserve, strict=False))
            else:
                stock.update({square: wanted[square] for square in squares if wanted.get(square) in reserve})
        return stock

    def _on_board(self) -> dict[str, str]:
        return read_field(self.board.fen().split()[1])

    def _shelf_squares(self) -> dict[str, str]:
        """Where each of the mover's shelved pieces lies, by capital letter."""
        own = SHELVES[self.board.position.side]
        return {letter.upper(): square for square, letter in self._shelves[-1].items() if square in own}

    def glyphs(self) -> dict[str, str]:
        return dict(zip(LETTERS, GLYPHS[1:], strict=False))

    def pieces(self) -> dict[str, str]:
        return self._on_board() | WALLS | self._shelves[-1]

    def forms(self) -> dict[str, list[Form]]:
        shelved = self._shelf_squares()
        return {move: [_form(move, shelved)] for move in self.board.legal_moves}

    def push(self, move: str) -> None:
        shelves = self._shelves[-1]
        incoming, _, square = move.partition("@")
        if shelf := self._shelf_squares().get(incoming):
            shelves = shelves | {shelf: self._on_board()[square]}
        super().push(move)
        self._shelves.append(shelves)

    def pop(self) -> None:
        super().pop()
        self._shelves.pop()

    def from_fen(self, fields: list[str]) -> Mapping:
        letters = self.read_squares(fields[0])
        colours = self.board.fen().split()[0]
        return IroMapping(
            Board(self.board.game, f"{colours} {write_field(letters, FILES, RANKS)} {fields[1]}"), letters
        )

    def backdrop(self) -> dict[str, Paint]:
        colours = read_field(self.board.fen().split()[0])
        tokens = self.tokens()
        return (
            {square: Paint("#b9ae9b") for square in self.squares()}
            | {square: Paint(GROUNDS[colour], colour) for square, colour in colours.items()}
            | {square: Paint("#e4dfd5", token=tokens[letter]) for letter, square in PALETTE.items()}
        )

    def tokens(self) -> dict[str, Token]:
        return {letter: Token(letter, tuple(INKS[colour] for colour in PIECE_COLOURS[letter])) for letter in LETTERS}


def _form(move: str, shelved: dict[str, str]) -> Form:
    incoming, is_swap, square = move.partition("@")
    if not is_swap:
        return Form((move[:2], move[2:]))
    if incoming in shelved:
        return Form((square, shelved[incoming]))
    return Form((square, PALETTE[incoming], square), incoming)
