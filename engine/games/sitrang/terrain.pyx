"""Bakes a terrain into each unit's range from each square."""

from tilefish.engine.core.bits cimport bit, digest, has, pop_lowest
from tilefish.engine.core.position cimport fact_key
from tilefish.engine.games.sitrang.geometry cimport step_from
from tilefish.engine.games.sitrang.state cimport DRAGON, TREBUCHET, Range, shoots, unit_fact

KING_VALUE = 5000
DIRECTIONS = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)]


cdef class Terrain:
    """Immutable, and shared by all positions of one game."""

    def __cinit__(self, dict tiles, army, weights):
        cdef int side, kind, square, file_step, rank_step, steps, shot
        cdef bint attacks_dragons
        cdef Bitboard targets
        cdef Range* span
        self.tiles = tiles
        self.ground.weights = weights._asdict() | {"values": (*weights.values, KING_VALUE)}
        for square, tile in tiles.items():
            self.ground.mountains |= bit(square) if tile == "m" else 0
            self.ground.water |= bit(square) if tile == "w" else 0
            self.ground.forests |= bit(square) if tile == "f" else 0
            self.ground.walls |= bit(square) if tile in "cr" else 0
        cdef Bitboard[4] boards = [self.ground.mountains, self.ground.water, self.ground.forests, self.ground.walls]
        self.ground.tiles_key = digest(0, boards, sizeof(boards))

        for kind, unit in enumerate(army):
            attacks_dragons = unit.attacks_dragons
            self.ground.shooters |= bool(unit.shoots) << kind
            self.ground.dragon_slayers |= attacks_dragons << kind
            for file_step, rank_step in DIRECTIONS:
                diagonal = file_step != 0 and rank_step != 0
                steps, shot = unit.moves[diagonal], unit.shoots[diagonal] if unit.shoots else 0
                for square in range(64):
                    span = &self.ground.ranges[kind][square]
                    span.walks |= self.walk(kind, square, file_step, rank_step, steps)
                    span.strikes |= self.fire(kind, square, file_step, rank_step, shot)
            for square in range(64):
                span = &self.ground.ranges[kind][square]
                span.zone = span.walks | span.strikes
                if not shoots(&self.ground, kind):
                    span.strikes = span.walks
                if kind == DRAGON:
                    span.strikes &= ~self.ground.forests
                span.strikes_dragons = span.strikes if attacks_dragons else 0
                for side in range(2):
                    self.ground.keys[side][kind][square] = fact_key(unit_fact(side, kind, square), 0)
                targets = span.strikes
                while targets:
                    self.ground.strikers[kind][pop_lowest(&targets)] |= bit(square)

    cdef Bitboard walk(self, int kind, int start, int file_step, int rank_step, int steps) noexcept:
        cdef Bitboard path = 0
        cdef int square = step_from(start, file_step, rank_step)
        while steps > 0 and square >= 0 and (kind == DRAGON or not has(self.ground.mountains, square)):
            path |= bit(square)
            steps -= 1
            if kind != DRAGON:
                steps = 0 if has(self.ground.water, square) else steps - has(self.ground.forests, square)
            square = step_from(square, file_step, rank_step)
        return path

    cdef Bitboard fire(self, int kind, int start, int file_step, int rank_step, int steps) noexcept:
        cdef Bitboard path = 0
        cdef int square = step_from(start, file_step, rank_step)
        while steps > 0 and square >= 0 and not has(self.ground.water, start):
            path |= bit(square)
            steps = 0 if kind != TREBUCHET and has(self.ground.mountains, square) else steps - 1
            square = step_from(square, file_step, rank_step)
        return path
