"""Standard algebraic notation, for chess records."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from tilefish.engine.errors import IllegalMoveError, MalformedMoveError, quoted
from tilefish.engine.games.gryphon.notation import format_move, parse_move
from tilefish.engine.notation import SQUARES

if TYPE_CHECKING:
    from tilefish.engine.games.gryphon.position import GryphonPosition

CASTLINGS = {"e1g1": "O-O", "e8g8": "O-O", "e1c1": "O-O-O", "e8c8": "O-O-O"}
FIGURINES = str.maketrans("♔♕♖♗♘♙♚♛♜♝♞♟\N{MULTIPLICATION SIGN}\N{EN DASH}\N{EM DASH}", "KQRBNPKQRBNPx--")
MARKS = "+#!? "
MOVE = r"([KQRBNP])?([a-h])?([1-8])?[-x:]?([a-h][1-8])(?:[=/(]?([QRBNqrbn])\)?)?"


def write_san(position: GryphonPosition, move: str) -> str:
    """The move must be legal."""
    code = parse_move(move)
    assert code is not None
    after = position.clone()
    after.play(code)
    return _describe(position, move) + ("" if not after.in_check() else "+" if after.move_codes() else "#")


def read_san(position: GryphonPosition, text: str) -> str | None:
    """The one legal move that fits, or None if none does. Long algebraic and coordinate moves are read too."""
    plain = text.translate(FIGURINES).strip().rstrip(MARKS).removesuffix("e.p.").removesuffix("ep").rstrip(MARKS)
    moves = list(map(format_move, position.move_codes()))
    castling = plain.upper().replace("0", "O").replace("-", "")
    if castling in ("OO", "OOO"):
        return next((move for move in moves if _castling(position, move) == "-".join(castling)), None)
    # A leading b or B is a file or a bishop: the case as written comes first.
    spellings = dict.fromkeys((plain, plain.lower(), plain.capitalize()))
    readings = [match.groups("") for spelling in spellings if (match := re.fullmatch(MOVE, spelling))]
    if not readings:
        raise MalformedMoveError(f"{quoted(text)} is not a move in algebraic notation")
    # In ordinary SAN, Bxc3 never stands for bxc3, nor bxc3 for Bxc3.
    if re.fullmatch(MOVE, plain) and parse_move(plain.lower()) is None:
        del readings[1:]
    for reading in readings:
        fitting = [move for move in moves if _fits(position, move, *reading)]
        if len(fitting) > 1:
            raise IllegalMoveError(f"{quoted(text)} is ambiguous: it may be {' or '.join(sorted(fitting))}")
        if fitting:
            return fitting[0]
    return None


def _mover(position: GryphonPosition, move: str) -> str:
    return position.letter_on(SQUARES[move[:2]]).upper()


def _castling(position: GryphonPosition, move: str) -> str | None:
    return CASTLINGS[move] if move in CASTLINGS and _mover(position, move) == "K" else None


def _describe(position: GryphonPosition, move: str) -> str:
    letter, origin, target = _mover(position, move), move[:2], move[2:4]
    if castling := _castling(position, move):
        return castling
    if letter == "P":
        return (f"{origin[0]}x" if origin[0] != target[0] else "") + target + (move[4:] and f"={move[4:].upper()}")
    others = (format_move(code) for code in position.move_codes() if code >> 6 == SQUARES[target])
    rivals = [other[:2] for other in others if other != move and _mover(position, other) == letter]
    hint = next(part for part in ("", *origin, origin) if not any(part in rival for rival in rivals))
    return letter + hint + ("x" if position.letter_on(SQUARES[target]) else "") + target


def _fits(position: GryphonPosition, move: str, letter: str, file: str, rank: str, target: str, promotion: str) -> bool:
    if move[2:] != target + promotion.lower() or file not in ("", move[0]) or rank not in ("", move[1]):
        return False
    if file and rank and not letter:
        return True
    if letter in ("", "P"):
        return _mover(position, move) == "P" and move[0] == (file or target[0])
    return _mover(position, move) == letter
