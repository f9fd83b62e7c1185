"""FENs and moves as text, for both games."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from tilefish.engine.errors import FenError, InputError, quoted
from tilefish.engine.games.gryphon.roster import MAX_PIECES, Roster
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

ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
CHESS_FIELDS = ("board", "side", "castling", "en-passant", "clock", "move")
GRYPHON_FIELDS = ("board", "side", "castling", "en-passant", "checks", "clock", "move", "levels")
CORNERS = {"K": SQUARES["h1"], "Q": SQUARES["a1"], "k": SQUARES["h8"], "q": SQUARES["a8"]}
HILL = tuple(SQUARES[name] for name in ("d4", "e4", "d5", "e5"))
SIEGE_CHECKS = 3
PROMOTIONS = {"": 0, "n": 2, "b": 3, "r": 4, "q": 5}  # the kinds of state.pxd
PROMOTION_LETTERS = {kind: letter for letter, kind in PROMOTIONS.items()}


class Layout(NamedTuple):
    """A FEN's fields, with squares numbered from a1."""

    board: dict[int, str]  # the letter on each filled square
    side: int
    castling: str  # a part of "KQkq"
    en_passant: int | None
    checks: tuple[int, int] | None  # how many White and Black still have to give; None in chess
    clock: int
    move_number: int
    levels: dict[str, int]  # by letter, in either case; a kind that is left out is at level 1


def parse_fen(fen: str, letters: str = ALPHABET, chess: bool = False) -> Layout:
    """Reads either game's FEN. `check_layout` says whether the rules allow it."""
    fields = split_fen(fen, CHESS_FIELDS, 2) if chess else split_fen(fen, GRYPHON_FIELDS, 4)
    board, side, castling, en_passant, *rest = fields
    checks = _parse_checks(rest.pop(0)) if rest and "+" in rest[0] and not chess else None
    levels = parse_levels(rest.pop(), FenError) if rest and rest[-1][0].isalpha() and not chess else {}
    if len(rest) > 2:
        raise FenError(f"the en-passant square is followed by 'checks clock move levels', not {quoted(' '.join(rest))}")
    if en_passant != "-" and en_passant.lower() not in SQUARES:
        raise FenError(f"the en-passant field is a square or '-', not {quoted(en_passant)}")
    return Layout(
        parse_ranks(board, 8, 8, letters + letters.lower(), "board"),
        parse_side(side),
        _parse_castling(castling),
        SQUARES.get(en_passant.lower()),
        checks,
        *parse_counters(rest),
        levels,
    )


def format_fen(layout: Layout) -> str:
    fields = (
        format_ranks(layout.board, 8, 8),
        SIDES[layout.side],
        layout.castling or "-",
        "-" if layout.en_passant is None else SQUARE_NAMES[layout.en_passant],
        "+".join(map(str, layout.checks or ())),
        format_counters(layout.clock, layout.move_number),
        format_levels(layout.levels),
    )
    return " ".join(filter(None, fields))


def parse_levels(field: str, error: type[InputError]) -> dict[str, int]:
    if not re.fullmatch("([A-Za-z][23])+", field):
        raise error(f"levels are pairs of a letter and 2 or 3, such as G3L2, not {quoted(field)}")
    letters = field[::2]
    for letter in letters:
        if letters.count(letter) > 1:
            raise error(f"{letter} is given a level twice")
    return dict(zip(letters, map(int, field[1::2]), strict=True))


def format_levels(levels: Mapping[str, int]) -> str:
    return "".join(f"{letter}{level}" for letter, level in sorted(levels.items()) if level > 1)


def check_levels(levels: Mapping[str, int], roster: Roster, error: type[InputError]) -> None:
    pieces = roster.pieces
    for letter, level in levels.items():
        piece = pieces.get(letter.upper())
        if piece is None:
            raise error(f"only faction pieces have levels, and {letter} is not one")
        if level > piece.top_level:
            raise error(f"the {piece.name} has no level {level}")


def check_layout(layout: Layout, roster: Roster, warn: Callable[[str], None]) -> Layout:
    """All of a FEN's rules but the one on checks, which needs the moves. Drops castling rights that cannot be."""
    check_levels(layout.levels, roster, FenError)
    for player, king in zip(PLAYERS, "Kk", strict=True):
        army = [letter for letter in layout.board.values() if letter.isupper() == king.isupper()]
        if army.count(king) != 1:
            raise FenError(f"{player} must have one King, not {army.count(king)}")
        if len(army) > MAX_PIECES:
            raise FenError(f"{player} has {len(army)} pieces, but may have at most {MAX_PIECES}")
    for square, letter in layout.board.items():
        if letter in "Pp" and square // 8 in (0, 7):
            raise FenError(f"a pawn cannot stand on {SQUARE_NAMES[square]}")
    _check_en_passant(layout)
    if win := extra_win(layout, layout.side):
        raise FenError(f"{PLAYERS[layout.side]} is to move, but has already won by {win}")
    castling = "".join(right for right in layout.castling if _may_castle(layout.board, right, roster))
    if dropped := "".join(right for right in layout.castling if right not in castling):
        warn(f"dropped the castling rights {dropped}: the King or the piece in the corner is not on its square")
    return layout._replace(castling=castling)


def extra_win(layout: Layout, side: int) -> str | None:
    """Which of Gryphon's three wins this player has."""
    if layout.checks is None:
        return None
    if any(layout.board.get(square) == "Kk"[side] for square in HILL):
        return "Hill"
    if layout.checks[side] == 0:
        return "Siege"
    return "Rout" if sum(letter.islower() != side for letter in layout.board.values()) == 1 else None


def parse_move(text: str) -> int | None:
    origin, target, promotion = SQUARES.get(text[:2]), SQUARES.get(text[2:4]), PROMOTIONS.get(text[4:])
    if origin is None or target is None or promotion is None or origin == target:
        return None
    return origin | target << 6 | promotion << 12


def format_move(code: int) -> str:
    return SQUARE_NAMES[code & 63] + SQUARE_NAMES[code >> 6 & 63] + PROMOTION_LETTERS[code >> 12]


def _parse_checks(field: str) -> tuple[int, int]:
    if not re.fullmatch(r"[0-3]\+[0-3]", field):
        raise FenError(f"the checks left are two numbers from 0 to 3, such as 3+3, not {quoted(field)}")
    return int(field[0]), int(field[2])


def _parse_castling(field: str) -> str:
    rights = "".join(right for right in CORNERS if right in field)
    if field != "-" and len(rights) != len(field):
        hint = " (Chess960 is not played)" if re.search("[A-Ha-h]", field) else ""
        raise FenError(f"the castling field is '-' or a part of 'KQkq', not {quoted(field)}{hint}")
    return rights


def _may_castle(board: Mapping[int, str], right: str, roster: Roster) -> bool:
    rooks = ["R", *(piece.letter for piece in roster.pieces.values() if piece.role == "R")]
    if right.isupper():
        return board.get(SQUARES["e1"]) == "K" and board.get(CORNERS[right]) in rooks
    return board.get(SQUARES["e8"]) == "k" and board.get(CORNERS[right], "").swapcase() in rooks


def _check_en_passant(layout: Layout) -> None:
    square = layout.en_passant
    if square is None:
        return
    rank, ahead, pawn = (2, -8, "P") if layout.side else (5, 8, "p")
    filled = square in layout.board or square + ahead in layout.board
    if square // 8 != rank or filled or layout.board.get(square - ahead) != pawn:
        raise FenError(
            f"no pawn of {PLAYERS[1 - layout.side]}'s can just have passed the en-passant square {SQUARE_NAMES[square]}"
        )
