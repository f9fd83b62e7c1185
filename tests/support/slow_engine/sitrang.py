"""Sitrang, from engine/games/sitrang/rules.md."""

import re
from copy import copy

from slow_engine.grid import DIAGONAL, ORTHOGONAL, letter_of, name, on_board, other, owner, read_field, shift, square

START = (
    "mf1wc1fm/w1f2f1w/1f1mm1f1/m1w2w1m/m1w2w1m/1f1mm1f1/w1f2f1w/mf1cw1fm "
    "1de1kt2/1hlrclh1/rxs2sxr/8/8/RXS2SXR/1HLCRLH1/2TK1ED1 w - 0 1"
)
MOUNTAIN, WATER, FOREST, FORTRESS, RUIN = "mwfcr"
# Orthogonal and diagonal ranges.
MOVES = {
    "R": (1, 0),
    "S": (1, 1),
    "X": (2, 1),
    "L": (0, 3),
    "H": (3, 0),
    "E": (3, 3),
    "C": (1, 1),
    "T": (2, 1),
    "D": (7, 7),
    "K": (1, 1),
}
SHOOTS = {"X": (2, 1), "C": (3, 2), "T": (4, 3)}
DRAGON_SLAYERS = "XCTDK"


def lines(ranges):
    return [(step, ranges[0]) for step in ORTHOGONAL] + [(step, ranges[1]) for step in DIAGONAL]


def towards(origin, target):
    return tuple((to > at) - (to < at) for at, to in zip(origin, target, strict=True))


class Position:
    has_draws = True

    def __init__(self, fen):
        terrain, units, self.side, stuck, *counters = fen.split()
        self.terrain = read_field(terrain)
        self.units = read_field(units)
        self.stuck = {square(text) for text in re.findall("[a-h][1-8]", stuck)}
        self.clock = int(counters[0]) if counters else 0

    def key(self):
        return self.terrain, self.units, self.side, self.stuck

    def winner(self):
        return None if letter_of(self.side, "K") in self.units.values() else other(self.side)

    def is_dead(self):
        return False

    def can_attack(self, kind, target):
        victim = self.units[target]
        if owner(victim) == self.side:
            return False
        if kind == "D" and self.terrain.get(target) == FOREST:
            return False
        return victim.upper() != "D" or kind in DRAGON_SLAYERS

    def walk(self, kind, origin, step, most):
        """The targets of moves and charges along one line."""
        at, steps, forests = origin, 0, 0
        while steps < most - forests:
            at, steps = shift(at, step), steps + 1
            tile = None if kind == "D" else self.terrain.get(at)
            if not on_board(at) or tile == MOUNTAIN:
                return
            if at in self.units:
                if kind not in SHOOTS and self.can_attack(kind, at):
                    yield at
                return
            yield at
            if tile == WATER:
                return
            forests += tile == FOREST

    def shot(self, kind, origin, step, most):
        """The target, if any, of a shot along one line."""
        for distance in range(1, most + 1):
            at = shift(origin, step, distance)
            if at in self.units:
                return [at] if self.can_attack(kind, at) else []
            if self.terrain.get(at) == MOUNTAIN and kind != "T":
                break
        return []

    def targets(self, origin):
        kind = self.units[origin].upper()
        for step, most in lines(MOVES[kind]):
            yield from self.walk(kind, origin, step, most)
        if kind in SHOOTS and self.terrain.get(origin) != WATER:
            for step, most in lines(SHOOTS[kind]):
                yield from self.shot(kind, origin, step, most)

    def moves(self):
        if self.winner():
            return []
        free = [at for at, unit in self.units.items() if owner(unit) == self.side and at not in self.stuck]
        moves = [name(origin) + name(target) for origin in free for target in self.targets(origin)]
        return moves or ["pass"]

    def after(self, move):
        new = copy(self)
        new.terrain, new.units = dict(self.terrain), dict(self.units)
        new.stuck = {at for at in self.stuck if owner(self.units[at]) != self.side}
        new.side, new.clock = other(self.side), self.clock + 1
        if move != "pass":
            new.act(square(move), square(move[2:]))
        return new

    def act(self, origin, target):
        kind = self.units[origin].upper()
        end = origin if target in self.units and kind in SHOOTS else target
        if target in self.units and self.terrain.get(target) == FORTRESS:
            self.terrain[target], self.clock = RUIN, 0
            if kind not in SHOOTS:
                end = shift(target, towards(target, origin))
        elif target in self.units:
            del self.units[target]
            self.stuck.discard(target)
            self.clock = 0
        self.units[end] = self.units.pop(origin)
        if end != origin and self.terrain.get(end) == WATER and kind != "D":
            self.stuck.add(end)
