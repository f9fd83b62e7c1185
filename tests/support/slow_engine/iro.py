"""Iro, from engine/games/iro/rules.md."""

from copy import copy

from slow_engine.grid import DIAGONAL, ORTHOGONAL, letter_of, name, other, owner, read_field, shift, square

START = "gbrgyg/rybyrb/yggrbg/brbyry/yrybrb/gbrggy/brybyr/gygrbg kgfaip/emhlbc/6/6/6/6/CBLHME/PIAFGK w 0 1"
LETTERS = "ABCDEFGHIJKLMNOP"
TRIPLES = "bbg bbr bby bgg bgr bgy brr bry byy ggr ggy grr gry gyy rry ryy"
CARRIED = dict(zip(LETTERS, TRIPLES.split(), strict=True))
GOAL = {"w": 7, "b": 0}


class Position:
    has_draws = True

    def __init__(self, fen):
        colours, pieces, self.side, *counters = fen.split()
        self.colours = read_field(colours)
        self.pieces = read_field(pieces)
        self.reserves = set(LETTERS + LETTERS.lower()) - set(self.pieces.values())
        self.clock = int(counters[0]) if counters else 0

    def key(self):
        return self.pieces, self.side

    def squares_of(self, side):
        return [at for at, piece in self.pieces.items() if owner(piece) == side]

    def winner(self):
        mover = other(self.side)
        arrived = any(rank == GOAL[mover] for _, rank in self.squares_of(mover))
        return mover if arrived or not self.squares_of(self.side) else None

    def is_dead(self):
        return False

    def ends(self, at, unspent):
        """Where each path from `at` can end."""
        for step in ORTHOGONAL + DIAGONAL:
            to = shift(at, step)
            if to not in self.colours or self.colours[to] not in unspent:
                continue
            piece = self.pieces.get(to)
            is_enemy = piece is not None and owner(piece) != self.side
            if piece is None or is_enemy:
                yield to
            if not is_enemy:
                yield from self.ends(to, unspent.replace(self.colours[to], "", 1))

    def moves(self):
        if self.winner():
            return []
        reserve = sorted(piece for piece in self.reserves if owner(piece) == self.side)
        moves = []
        for origin in self.squares_of(self.side):
            carried = CARRIED[self.pieces[origin].upper()]
            moves += [name(origin) + name(to) for to in set(self.ends(origin, carried))]
            moves += [f"{piece.upper()}@{name(origin)}" for piece in reserve]
        return moves

    def after(self, move):
        new = copy(self)
        new.pieces, new.reserves = dict(self.pieces), set(self.reserves)
        new.side, new.clock = other(self.side), self.clock + 1
        target = square(move[2:])
        if move[1] == "@":
            incoming = letter_of(self.side, move[0])
            new.reserves.add(self.pieces[target])
            new.reserves.discard(incoming)
            new.pieces[target] = incoming
        else:
            if captured := self.pieces.get(target):
                new.reserves.add(captured)
                new.clock = 0
            new.pieces[target] = new.pieces.pop(square(move))
        return new
