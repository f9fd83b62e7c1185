"""Gryphon Chess with the built-in factions, from engine/games/gryphon/gryphon.md."""

import re

from slow_engine.chess import Position as ChessPosition
from slow_engine.grid import letter_of, name, other, owner

START = "efoukofe/pppppppp/8/8/8/8/PPPPPPPP/TLIGKILT w KQkq - 3+3 0 1"
HILL = [(3, 3), (4, 3), (3, 4), (4, 4)]
MOVES_BY_LEVEL = {
    "L": ("WD", "WDmF", "WDF"),
    "I": ("B3W", "BW", "BWmD"),
    "T": ("R4mF", "RmF", "RF"),
    "G": ("G", "GmW", "GW"),
    "F": ("FA", "FAmW", "FAW"),
    "O": ("B2mN", "BmN", "BmNW"),
    "E": ("R4mA", "RmA", "RA"),
    "U": ("FN", "B2N", "B3N"),
    "H": ("K", "KmD", "KD"),
    "S": ("B3fW", "BfW", "BfWmD"),
    "A": ("R3F", "R4F", "R4B2"),
    "W": ("R2FN", "R3FN", "R3B2N"),
}
ESCORT, ELUSIVE, ARMOUR = "LITG", "FOEU", "HSAW"


def distance(one, another):
    return max(abs(one[0] - another[0]), abs(one[1] - another[1]))


class Position(ChessPosition):
    def __init__(self, fen):
        fields = fen.split()
        white, black = fields.pop(4).split("+") if "+" in fen else (3, 3)
        self.checks = {"w": int(white), "b": int(black)}
        self.levels = {piece: int(level) for piece, level in re.findall(r"(\D)(\d)", "".join(fields[6:]))}
        super().__init__(" ".join(fields))

    def key(self):
        return super().key(), self.checks

    def extra_winner(self):
        mover = other(self.side)
        hill = self.king(mover) in HILL
        siege = self.checks[mover] == 0
        rout = len(self.squares_of(self.side)) == 1
        return mover if hill or siege or rout else None

    def winner(self):
        return self.extra_winner() or super().winner()

    def lacks_material(self):
        return False

    def level(self, piece):
        return self.levels.get(piece, 1)

    def has(self, ability, piece):
        return piece.upper() in ability and self.level(piece) == 3

    def betza(self, piece):
        by_level = MOVES_BY_LEVEL.get(piece.upper())
        return by_level[self.level(piece) - 1] if by_level else super().betza(piece)

    def can_capture(self, origin, target):
        attacker, victim = self.pieces[origin], self.pieces[target]
        if self.has(ELUSIVE, victim) and distance(origin, target) > 2:
            return False
        if self.has(ARMOUR, victim) and attacker in "Pp":
            return False
        return super().can_capture(origin, target)

    def candidates(self):
        yield from super().candidates()
        king = self.king(self.side)
        for at in self.squares_of(self.side):
            if king and self.has(ESCORT, self.pieces[at]) and distance(at, king) == 1:
                yield name(at) + name(king)

    def moves(self):
        return [] if self.extra_winner() else super().moves()

    def after(self, move):
        new = super().after(move)
        if new.in_check(new.side):
            new.checks = self.checks | {self.side: self.checks[self.side] - 1}
        return new

    def carry_out(self, old, origin, target, promotion):
        if self.pieces.get(target) == letter_of(owner(self.pieces[origin]), "K"):
            self.pieces[origin], self.pieces[target] = self.pieces[target], self.pieces[origin]
            self.end_castling(old.side)
        else:
            super().carry_out(old, origin, target, promotion)
