"""What the descriptors of chess and of Gryphon Chess share."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from tilefish.engine.errors import FenError
from tilefish.engine.game import Game, Warn
from tilefish.engine.games.gryphon import notation
from tilefish.engine.games.gryphon.movegen.rulebook import rulebook_for
from tilefish.engine.games.gryphon.position import MOVE_FEATURES, GryphonPosition
from tilefish.engine.games.gryphon.roster import Roster
from tilefish.engine.notation import PLAYERS, by_square_name

if TYPE_CHECKING:
    from tilefish.engine.board import Board
    from tilefish.engine.learning.spaces import Spaces
    from tilefish.engine.symmetry import Symmetries
    from tilefish.engine.view.svg import Artwork


def position_of(board: Board) -> GryphonPosition:
    return cast(GryphonPosition, board.position)


def roster_of(game: Game) -> Roster:
    return cast(ChessFamily, game).roster


class ChessFamily(Game):
    """A game on the chess board, whose pieces are the standard ones and those of `roster`."""

    roster: Roster
    extra_wins: bool
    move_features = MOVE_FEATURES

    def build_position(self, layout: notation.Layout, warn: Warn) -> GryphonPosition:
        """Checks a parsed FEN against the roster, and compiles it. Raises FenError."""
        layout = notation.check_layout(layout, self.roster, warn)
        levels = notation.format_levels(layout.levels)
        rulebook = rulebook_for(self.roster, levels, layout.checks is not None, self.weights)
        position = GryphonPosition(rulebook, layout)
        if position.attacks_king():
            raise FenError(f"{PLAYERS[1 - layout.side]} is in check, but {PLAYERS[layout.side]} is to move")
        return position

    def write_fen(self, position: GryphonPosition) -> str:
        return notation.format_fen(position.layout())

    def read_move(self, text: str) -> int | None:
        return notation.parse_move(text)

    def write_move(self, code: int) -> str:
        return notation.format_move(code)

    def pieces(self, position: GryphonPosition) -> dict[str, str]:
        return by_square_name(position.layout().board)

    def levels(self, position: GryphonPosition) -> dict[str, int]:
        return position.layout().levels

    def ending(self, board: Board) -> str:
        position = position_of(board)
        if win := notation.extra_win(position.layout(), 1 - position.side):
            return win
        if not position.move_codes():
            return "checkmate" if position.in_check() else "stalemate"
        return "insufficient material" if position.is_dead() else super().ending(board)

    def spaces(self) -> Spaces:
        from tilefish.engine.learning.spaces import Spaces

        return Spaces((19 + len(self.roster.pieces) if self.extra_wins else 16, 8, 8), 64 * 64 + 72)

    def artwork(self) -> Artwork:
        from tilefish.engine.games.gryphon.view.art import ARTWORK

        return ARTWORK

    def symmetries(self) -> Symmetries:
        from tilefish.engine.games.gryphon.symmetry import SYMMETRIES

        return SYMMETRIES
