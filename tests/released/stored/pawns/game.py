"""The descriptor: all that is text."""

from tilefish.engine.board import Board
from tilefish.engine.errors import FenError
from tilefish.engine.game import Game, Warn
from tilefish.engine.games.pawns.position import PawnsPosition
from tilefish.engine.notation import (
    PLAYERS,
    SIDES,
    SQUARE_NAMES,
    SQUARES,
    format_counters,
    format_ranks,
    parse_counters,
    parse_ranks,
    parse_side,
    split_fen,
)

SIZE = 6
GOAL_RANKS = (SIZE - 1, 0)


class Pawns(Game):
    name = "pawns"
    title = "Pawns"
    summary = "a race of pawns to the far rank"
    start_fen = "pppppp/pppppp/6/6/PPPPPP/PPPPPP w 0 1"
    usual_plies = 40

    def read_fen(self, fen: str, warn: Warn) -> PawnsPosition:
        board, turn, *counters = split_fen(fen, ["board", "side", "clock", "move"], optional=2)
        pawns, side = parse_ranks(board, SIZE, SIZE, "Pp", "board"), parse_side(turn)
        if any(letter == "Pp"[side] and square // 8 == GOAL_RANKS[side] for square, letter in pawns.items()):
            raise FenError(f"{PLAYERS[side]} is to move, but has already won")
        return PawnsPosition(pawns, side, move_number=parse_counters(counters)[1])

    def write_fen(self, position: PawnsPosition) -> str:
        pawns, side, move_number = position.layout()
        return f"{format_ranks(pawns, SIZE, SIZE)} {SIDES[side]} {format_counters(0, move_number)}"

    def read_move(self, text: str) -> int | None:
        origin, target = SQUARES.get(text[:2]), SQUARES.get(text[2:])
        return None if origin is None or target is None else origin << 6 | target

    def write_move(self, name: int) -> str:
        return SQUARE_NAMES[name >> 6] + SQUARE_NAMES[name & 63]

    def ending(self, board: Board) -> str:
        first, *_, last = board.fen().split()[0].split("/")
        return "the far rank reached" if "P" in first or "p" in last else "no move left"
