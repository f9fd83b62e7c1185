"""Shows Python the parts of the contract that only searches use, so that the common tests can hold a game to them."""

from libc.stdint cimport uint64_t

from tilefish.engine.core.position cimport CODE_MASK, MAX_MOVES, NOISY, Move, Position

CODE_BITS = CODE_MASK
NOISY_FLAG = NOISY


cdef class Probe:
    """Moves here keep their flags. Only `computed_key` and `margin` may be asked of a won position."""

    cdef Position position
    cdef Move moves[MAX_MOVES]

    def __cinit__(self, Position position not None):
        self.position = position
        position.reserve(4)

    def computed_key(self, uint64_t salt=0):
        """The key, worked out from scratch."""
        return self.position.compute_key(salt)

    def quick_key(self):
        """The second key of perft's shallowest entries, or 0 if the game has none."""
        return self.position.quick_key()

    def margin(self):
        """How clearly the winner won."""
        return self.position.top.margin

    def exchange(self, Move move):
        """The move's static exchange evaluation."""
        return self.position.exchange(move)

    def exchange_at_least(self, Move move, int least):
        """Whether it comes to so much or more."""
        return self.position.exchange_at_least(move, least)

    def noisy(self):
        """What `list_noisy` lists."""
        return self.listed(self.position.list_noisy(self.moves))

    def quiet(self):
        """What `list_quiet` lists."""
        return self.listed(self.position.list_quiet(self.moves))

    def defences(self):
        """What `list_defences` lists."""
        return self.listed(self.position.list_defences(self.moves))

    def distinct(self):
        """What `list_distinct` lists."""
        return self.listed(self.position.list_distinct(self.moves))

    def is_legal(self, Move move):
        """Whether a move that was listed anywhere can be played here."""
        return self.position.is_legal(move)

    def threat(self):
        """"calm", "forced" or "wins next"."""
        return ("calm", "forced", "wins next")[<int>self.position.threat()]

    def may_pass(self):
        """Whether the search may try a null move here."""
        return self.position.may_pass()

    def make_null(self):
        """Makes the null move."""
        self.position.make_null()

    cdef list listed(self, int count):
        return [self.moves[i] for i in range(count)]
