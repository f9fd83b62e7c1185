"""Chess, from engine/games/gryphon/chess.md."""

from copy import copy

from slow_engine.betza import reach
from slow_engine.grid import letter_of, name, on_board, other, owner, read_field, shift, square

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
FORWARD = {"w": 1, "b": -1}
PAWN_RANK = {"w": 1, "b": 6}
CORNERS = {"K": (7, 0), "Q": (0, 0), "k": (7, 7), "q": (0, 7)}


class Position:
    has_draws = True

    def __init__(self, fen):
        board, self.side, castling, en_passant, *counters = fen.split()
        self.pieces = read_field(board)
        self.castling = set(castling) - {"-"}
        self.en_passant = None if en_passant == "-" else square(en_passant)
        self.clock = int(counters[0]) if counters else 0

    def key(self):
        can_take = any(self.is_legal(move) for move in self.en_passant_captures())
        return self.pieces, self.side, self.castling, self.en_passant if can_take else None

    def winner(self):
        return other(self.side) if self.in_check(self.side) and not self.moves() else None

    def is_dead(self):
        return not self.moves() or self.lacks_material()

    def lacks_material(self):
        rest = {at: piece.upper() for at, piece in self.pieces.items() if piece not in "Kk"}
        one_colour = len({(x + y) % 2 for x, y in rest}) <= 1
        return list(rest.values()) == ["N"] or (set(rest.values()) <= {"B"} and one_colour)

    def betza(self, piece):
        return piece.upper()

    def can_capture(self, origin, target):
        return owner(self.pieces[target]) != owner(self.pieces[origin])

    def squares_of(self, side):
        return [at for at, piece in self.pieces.items() if owner(piece) == side]

    def king(self, side):
        return next((at for at, piece in self.pieces.items() if piece == letter_of(side, "K")), None)

    def reached_from(self, origin):
        piece = self.pieces[origin]
        return reach(self.betza(piece), origin, FORWARD[owner(piece)], self.pieces)

    def attacks_from(self, origin):
        if self.pieces[origin] in "Pp":
            return [shift(origin, (dx, FORWARD[owner(self.pieces[origin])])) for dx in (-1, 1)]
        return [at for at, captures in self.reached_from(origin) if captures]

    def is_attacked(self, target, by):
        return any(target in self.attacks_from(origin) for origin in self.squares_of(by))

    def in_check(self, side):
        return self.is_attacked(self.king(side), other(side))

    def pawn_moves(self, origin):
        targets = [at for at in self.attacks_from(origin) if at in self.pieces and self.can_capture(origin, at)]
        one, two = (shift(origin, (0, FORWARD[self.side]), steps) for steps in (1, 2))
        if on_board(one) and one not in self.pieces:
            targets.append(one)
            if origin[1] == PAWN_RANK[self.side] and two not in self.pieces:
                targets.append(two)
        return [name(origin) + name(at) + kind for at in targets for kind in ("qrbn" if at[1] in (0, 7) else [""])]

    def piece_moves(self, origin):
        targets = {
            at
            for at, captures in self.reached_from(origin)
            if at not in self.pieces or (captures and self.can_capture(origin, at))
        }
        return [name(origin) + name(at) for at in targets]

    def en_passant_captures(self):
        pawns = [at for at in self.squares_of(self.side) if self.pieces[at] in "Pp"]
        return [name(at) + name(self.en_passant) for at in pawns if self.en_passant in self.attacks_from(at)]

    def castlings(self):
        for right in self.castling:
            file, rank = CORNERS[right]
            between, crossed = ((5, 6), (4, 5, 6)) if file == 7 else ((1, 2, 3), (4, 3, 2))
            if owner(right) != self.side or any((x, rank) in self.pieces for x in between):
                continue
            if self.pieces.get((4, rank)) not in ("K", "k"):  # only a planted fault leaves such a right standing
                continue
            if not any(self.is_attacked((x, rank), other(self.side)) for x in crossed):
                yield name((4, rank)) + name((crossed[-1], rank))

    def candidates(self):
        for origin in self.squares_of(self.side):
            yield from self.pawn_moves(origin) if self.pieces[origin] in "Pp" else self.piece_moves(origin)
        yield from self.en_passant_captures()
        yield from self.castlings()

    def is_legal(self, move):
        return not self.moved(move).in_check(self.side)

    def moves(self):
        return [move for move in self.candidates() if self.is_legal(move)]

    def after(self, move):
        return self.moved(move)

    def moved(self, move):
        new = copy(self)
        new.pieces, new.en_passant = dict(self.pieces), None
        new.side, new.clock = other(self.side), self.clock + 1
        new.carry_out(self, square(move), square(move[2:]), move[4:])
        return new

    def carry_out(self, old, origin, target, promotion):
        piece = self.pieces.pop(origin)
        self.pieces[target] = letter_of(old.side, promotion) if promotion else piece
        if piece in "Pp" or target in old.pieces:
            self.clock = 0
        if piece in "Pp" and target == old.en_passant:
            self.pieces.pop((target[0], origin[1]), None)
        if piece in "Pp" and abs(target[1] - origin[1]) == 2:
            self.en_passant = shift(origin, (0, FORWARD[old.side]))
        if piece in "Kk" and abs(target[0] - origin[0]) == 2:
            corner, beside = (7, 5) if target[0] == 6 else (0, 3)
            if partner := self.pieces.pop((corner, origin[1]), None):
                self.pieces[beside, origin[1]] = partner
        self.castling = {right for right in self.castling if CORNERS[right] not in (origin, target)}
        if piece in "Kk":
            self.end_castling(old.side)

    def end_castling(self, side):
        self.castling = {right for right in self.castling if owner(right) != side}
