"""Gryphon's moves the slow way, from the rules page: walk every ray, try every move, and look at the King."""

import re

from tilefish.engine.games.gryphon.notation import parse_fen
from tilefish.engine.notation import SQUARE_NAMES

STRAIGHT = [(1, 0), (-1, 0), (0, 1), (0, -1)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
LEAPS = {
    "W": STRAIGHT,
    "F": DIAGONAL,
    "K": STRAIGHT + DIAGONAL,
    "D": [(2 * x, 2 * y) for x, y in STRAIGHT],
    "A": [(2 * x, 2 * y) for x, y in DIAGONAL],
    "N": [(a * x, b * y) for x, y in DIAGONAL for a, b in ((1, 2), (2, 1))],
}
SLIDES = {"R": STRAIGHT, "B": DIAGONAL, "Q": STRAIGHT + DIAGONAL}


def rays(letter, digit):
    if letter in LEAPS:
        return [[leap] for leap in LEAPS[letter]]
    if letter in SLIDES:
        return [[(x * n, y * n) for n in range(1, int(digit or 7) + 1)] for x, y in SLIDES[letter]]
    return [[(x + a * n, y + b * n) for n in range(7)] for x, y in DIAGONAL for a, b in ((x, 0), (0, y))]


def name(square):
    return SQUARE_NAMES[square[0] + 8 * square[1]]


class Reference:
    def __init__(self, fen, roster):
        self.layout = parse_fen(fen)
        self.pieces = roster.pieces
        self.board = {(square % 8, square // 8): letter for square, letter in self.layout.board.items()}
        self.white = self.layout.side == 0
        self.king = "K" if self.white else "k"

    def describe(self, letter):
        """Its Betza and its ability."""
        piece, level = self.pieces.get(letter.upper()), self.layout.levels.get(letter, 1)
        if piece is None:
            return "fF" if letter in "Pp" else letter.upper(), None
        return piece.moves[level - 1], piece.ability if level == len(piece.moves) else None

    def targets(self, board, origin):
        letter = board[origin]
        for prefixes, atom, digit in re.findall(r"([mf]*)([A-Z])(\d?)", self.describe(letter)[0]):
            for ray in rays(atom, digit):
                if "f" in prefixes and ray[0][1] * (1 if letter.isupper() else -1) <= 0:
                    continue
                for x, y in ray:
                    target = (origin[0] + x, origin[1] + y)
                    if not (0 <= target[0] < 8 and 0 <= target[1] < 8):
                        break
                    if target in board:
                        if "m" not in prefixes and self.may_capture(letter, board[target], max(abs(x), abs(y))):
                            yield target
                        break
                    if letter not in "Pp":
                        yield target

    def may_capture(self, letter, victim, distance):
        ability = self.describe(victim)[1]
        protected = (ability == "elusive" and distance > 2) or (ability == "armour" and letter in "Pp")
        return letter.isupper() != victim.isupper() and not protected

    def is_safe(self, changes):
        board = {square: letter for square, letter in (self.board | changes).items() if letter}
        enemies = (square for square, letter in board.items() if letter.isupper() != self.white)
        return not any(board.get(target) == self.king for enemy in enemies for target in self.targets(board, enemy))

    def candidates(self, origin, letter):
        """Each target, and what else changes on the way to it."""
        (x, y), forward = origin, 1 if self.white else -1
        yield from ((target, {}) for target in self.targets(self.board, origin))
        if letter in "Pp":
            if (x, y + forward) not in self.board:
                yield (x, y + forward), {}
                if y == (1 if self.white else 6) and (x, y + 2 * forward) not in self.board:
                    yield (x, y + 2 * forward), {}
            for file in (x - 1, x + 1):
                if 0 <= file < 8 and file + 8 * (y + forward) == self.layout.en_passant:
                    yield (file, y + forward), {(file, y): None}
        elif letter == self.king:
            for right, corner, step in (("K", 7, 1), ("Q", 0, -1)):
                allowed = (right if self.white else right.lower()) in self.layout.castling
                clear = allowed and all((file, y) not in self.board for file in range(x + step, corner, step))
                if clear and self.is_safe({}) and self.is_safe({origin: None, (x + step, y): letter}):
                    yield (x + 2 * step, y), {(corner, y): None, (x + step, y): self.board[corner, y]}
        elif self.describe(letter)[1] == "escort":
            for a, b in LEAPS["K"]:
                if self.board.get((x + a, y + b)) == self.king:
                    yield (x + a, y + b), {origin: self.king}

    def legal_moves(self):
        return {
            name(origin) + name(target) + promotion
            for origin, letter in self.board.items()
            if letter.isupper() == self.white
            for target, changes in self.candidates(origin, letter)
            if self.is_safe({origin: None, target: letter} | changes)
            for promotion in ("qrbn" if letter in "Pp" and target[1] in (0, 7) else [""])
        }
