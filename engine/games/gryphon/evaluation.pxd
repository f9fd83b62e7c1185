from tilefish.engine.core.bits cimport Bitboard
from tilefish.engine.games.gryphon.state cimport State
from tilefish.engine.games.gryphon.tables cimport KING, Pair, Rules

# What one side's pieces are and do.
cdef struct Army:
    Bitboard roles[KING]    # where they stand, by the standard piece that they are or stand in for
    Bitboard attacks[KING]  # by role
    Bitboard attacked
    Bitboard attacked_twice
    Bitboard checks         # squares that one of them could check from
    Bitboard useful         # squares that count as mobility
    Bitboard target_zone    # round the enemy King
    int danger              # to the enemy King
    Pair mobility


cdef int evaluate_state(const Rules* rules, const State* state, Army* armies) noexcept nogil  # fills both sides' armies
