"""Shows Python the parts of the contract that only searches use, so that the common tests can hold a game to them."""

from libc.stdint cimport uint64_t

from tilefish.engine.core.position cimport MAX_MOVES, NAME_MASK, NOISY, Move, Position

NAME_BITS = NAME_MASK
NOISY_FLAG = NOISY


cdef class Probe:
    """Moves here keep their flags. Only `computed_key` and `margin` may be asked of a won position."""

    cdef Position position
    cdef Move moves[MAX_MOVES]

    def __cinit__(self, Position position not None):
        self.position = position
        position.reserve(4)

    def computed_key(self, uint64_t salt=0):
        return self.position.compute_key(salt)

    def margin(self):
        return self.position.top.margin

    def exchange(self, Move move):
        return self.position.exchange(move)

    def noisy(self):
        return self.listed(self.position.list_noisy(self.moves))

    def quiet(self):
        return self.listed(self.position.list_quiet(self.moves))

    def defences(self):
        return self.listed(self.position.list_defences(self.moves))

    def distinct(self):
        return self.listed(self.position.list_distinct(self.moves))

    def is_legal(self, Move move):
        return self.position.is_legal(move)

    def threat(self):
        return ("calm", "forced", "wins next")[<int>self.position.threat()]

    def may_pass(self):
        return self.position.may_pass()

    def make_null(self):
        self.position.make_null()

    cdef list listed(self, int count):
        return [self.moves[i] for i in range(count)]
