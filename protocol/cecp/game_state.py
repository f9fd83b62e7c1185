"""The game, and what XBoard's board shows of it."""

from tilefish.engine.errors import FenError
from tilefish.engine.notation import PLAYERS
from tilefish.engine.view.xboard import HAND, Form, Mapping
from tilefish.protocol.cecp.moves import CHANGED, PASS, QUIET, read_move, write_legs


class GameState:
    """Our board, and whether XBoard's still agrees with it."""

    def __init__(self, mapping: Mapping) -> None:
        self.mapping = mapping
        self.board = mapping.board
        self.stale = False  # XBoard's board is wrong, or it has the wrong player to move
        self.floor = 0  # the ply at which XBoard's move list begins
        self._unsent: list[str] = []
        self._shown = mapping.pieces()  # when XBoard's user last moved

    @property
    def moves_made(self) -> int:
        """In XBoard's move list, by the player to move."""
        return (self.board.ply - self.floor) // 2

    def setup_lines(self) -> list[str]:
        """The `setup` and `piece` commands that define the variant; none if XBoard knows it."""
        mapping = self.mapping
        if mapping.native:
            return []
        shape = f"{mapping.files}x{mapping.ranks}+{mapping.holdings}_{mapping.parent}"
        pieces = (f"piece {letter} {betza}" for letter, betza in mapping.piece_moves().items())
        return [f"setup ({mapping.piece_table()}) {shape} {mapping.fen()}", *pieces]

    def with_fen(self, fen: str) -> "GameState":
        """XBoard sends a FEN for a second engine's start, and for a pass; we know more of those than it says."""
        fields = fen.split()
        if len(fields) < 2:
            raise FenError("a FEN has a board and a side to move")
        mapping = self.mapping
        if not (mapping.native or self.stale) and mapping.read_squares(fields[0]) == mapping.pieces():
            if fields[1] == self.board.turn:
                self.floor = self.board.ply
                return self
            if passing := read_move(PASS, mapping):
                self.play_theirs(*passing)
                return self
        return GameState(mapping.from_fen(fields))

    def play_theirs(self, move: str, form: Form) -> None:
        """Plays a legal move in the form in which XBoard sent it."""
        self._play(move, form)
        self._shown = self.mapping.pieces()

    def play_ours(self, move: str) -> None:
        """Plays a legal move, and keeps its lines for `move_lines`."""
        form = self.mapping.forms()[move][0]
        self._play(move, form)
        self._unsent = [f"move {leg}" for leg in write_legs(form)]

    def _play(self, move: str, form: Form) -> None:
        mover, before = self.board.turn, self.mapping.pieces()
        self.mapping.push(move)
        drop_changed_others = form.path[:1] == (HAND,) and not before.items() <= self.mapping.pieces().items()
        self.stale = self.stale or not form.exact or drop_changed_others or self.board.turn == mover

    def move_lines(self) -> list[str]:
        """Our last ply, if the board is not stale."""
        return self._unsent

    def redraw_lines(self) -> list[str]:
        """XBoard ends its game and begins another from here, in which its user has White and the move."""
        self.stale = False
        self.floor = self.board.ply
        return [f"setboard {self.mapping.fen()}", *self.setup_lines()]

    def pointing_line(self) -> str:
        """After a redraw there is no last move to show: marks the choice to be made, or else what has changed."""
        changed = {square: CHANGED for square, _ in self.mapping.pieces().items() - self._shown.items()}
        marks = dict.fromkeys(self.mapping.cues(), QUIET) or changed
        return f"highlight {self.mapping.write_squares(marks)}"

    def take_back(self, plies: int) -> bool:
        """False if XBoard's move list is not that long."""
        if self.stale or self.board.ply - plies < self.floor:
            return False
        for _ in range(plies):
            self.mapping.pop()
        return True

    def drawn_by_claim(self) -> bool:
        """Whether the game is drawn by a rule that XBoard knows, although moves remain."""
        return self.mapping.native and self.board.result() == "1/2-1/2" and bool(self.board.legal_moves)

    def result_line(self) -> str | None:
        """Such as `1-0 {White wins: checkmate}`; None while the game goes on."""
        result = self.board.result()
        if result == "*":
            return None
        verdict = "Draw" if result == "1/2-1/2" else f"{PLAYERS[result == '0-1']} wins"
        return f"{result} {{{verdict}: {self.board.game.ending(self.board)}}}"
