"""Iro's FENs and moves."""

from collections import Counter
from itertools import combinations_with_replacement
from typing import NamedTuple

from tilefish.engine.errors import FenError
from tilefish.engine.notation import (
    PLAYERS,
    SIDES,
    SQUARE_NAMES,
    format_counters,
    format_ranks,
    parse_counters,
    parse_ranks,
    parse_side,
    split_fen,
)

FILES = 6
RANKS = 8
COLOURS = "bgry"
LETTERS = "ABCDEFGHIJKLMNOP"
_TRIPLES = ["".join(triple) for triple in combinations_with_replacement(COLOURS, 3) if len(set(triple)) > 1]
PIECE_COLOURS = dict(zip(LETTERS, _TRIPLES, strict=True))
MOST_ON_BOARD = 12
GOAL_RANKS = (7, 0)

# A swap's from-square is the incoming piece's place on the two files beside the board.
_BOARD_SQUARES = {name: square for square, name in enumerate(SQUARE_NAMES) if square % 8 < FILES}
_ORIGINS = _BOARD_SQUARES | {f"{letter}@": 8 * (i // 2) + FILES + i % 2 for i, letter in enumerate(LETTERS)}
_ORIGIN_NAMES = {square: name for name, square in _ORIGINS.items()}


class Layout(NamedTuple):
    """A FEN's fields, with squares numbered from a1."""

    colours: dict[int, str]
    pieces: dict[int, str]
    side: int
    clock: int
    move_number: int


def parse_fen(fen: str) -> Layout:
    colours, pieces, side, *counters = split_fen(fen, ["colours", "pieces", "side", "clock", "move"], optional=2)
    layout = Layout(
        parse_ranks(colours.lower(), FILES, RANKS, COLOURS, "colours", runs=False),
        parse_ranks(pieces, FILES, RANKS, LETTERS + LETTERS.lower(), "pieces"),
        parse_side(side),
        *parse_counters(counters),
    )
    _check(layout)
    return layout


def format_fen(layout: Layout) -> str:
    boards = (format_ranks(board, FILES, RANKS) for board in (layout.colours, layout.pieces))
    return f"{' '.join(boards)} {SIDES[layout.side]} {format_counters(layout.clock, layout.move_number)}"


def parse_move(text: str) -> int | None:
    origin = _ORIGINS.get(text[:2].upper() if "@" in text else text[:2])
    target = _BOARD_SQUARES.get(text[2:])
    return None if origin is None or target is None else origin << 6 | target


def format_move(code: int) -> str:
    return _ORIGIN_NAMES[code >> 6] + SQUARE_NAMES[code & 63]


def squares_of(layout: Layout, side: int) -> list[int]:
    return [square for square, letter in layout.pieces.items() if letter.islower() == side]


def _check(layout: Layout) -> None:
    for letter, count in Counter(layout.pieces.values()).items():
        if count > 1:
            raise FenError(f"{PLAYERS[letter.islower()]} has piece {letter.upper()} twice")
    for side, player in enumerate(PLAYERS):
        if (count := len(squares_of(layout, side))) > MOST_ON_BOARD:
            raise FenError(f"{player} has {count} pieces on the board, but at most {MOST_ON_BOARD} may stand there")
    already_won = f"{PLAYERS[layout.side]} is to move but has already won"
    for square in squares_of(layout, layout.side):
        if square // 8 == GOAL_RANKS[layout.side]:
            raise FenError(f"{already_won}, with the piece on {SQUARE_NAMES[square]}")
    if not squares_of(layout, 1 - layout.side):
        raise FenError(f"{already_won}: {PLAYERS[1 - layout.side]} has no piece")
