from libc.stdint cimport uint8_t, uint64_t

from tilefish.engine.core.bits cimport Bitboard, has
from tilefish.engine.core.position cimport Header, Move
from tilefish.engine.core.sliders cimport queen_attacks

cdef enum Kind:
    RABBLE, SPEARMAN, LIGHT_HORSE, HEAVY_HORSE, ELEPHANT, CROSSBOWMAN, CATAPULT, TREBUCHET, DRAGON, KING

cdef enum:
    KINDS = 10
    MOST_UNITS = 32  # of one side
    SLOTS = 2 * MOST_UNITS
    PASS = 1 << 12
    FORTRESS_FACT = 2 * KINDS * 64
    STUCK_FACT = FORTRESS_FACT + 64
    TERRAIN_FACT = STUCK_FACT + 64

# What one kind of unit could do from one square if no other unit stood in the way.
cdef struct Range:
    Bitboard walks
    Bitboard strikes
    Bitboard strikes_dragons
    Bitboard zone  # all three together

# See weights.py.
cdef struct Weights:
    int values[KINDS]
    int tempo
    int attacked_percent
    int struck_square
    int shot_square
    int step_to_king
    int struck_beside_king
    int king_has_no_escape
    int king_in_fortress
    int unit_in_fortress
    int stuck_unit

# Each unit has a slot in the survey: White's from 0 and Black's from MOST_UNITS, by kind.
cdef struct Slots:
    Bitboard shooters[SLOTS]  # all ones, or none
    Bitboard dragon_slayers[SLOTS]
    uint8_t first[2][KINDS]
    int used  # by the larger army

# What follows from the terrain, which changes only where a fortress falls, and from the armies that began.
cdef struct Ground:
    Slots slots
    uint64_t keys[2][KINDS][64]
    Weights weights
    Range ranges[KINDS][64]
    Bitboard strikers[KINDS][64]  # the squares from which a kind strikes a square
    Bitboard mountains
    Bitboard water
    Bitboard forests
    Bitboard walls  # fortresses and ruins
    uint64_t tiles_key
    uint64_t shooters        # a bit for each kind that shoots,
    uint64_t dragon_slayers  # and for each that can attack a Dragon

cdef struct Units:
    Bitboard occupied[2]
    Bitboard kinds[KINDS]
    Bitboard stuck
    Bitboard fortresses
    uint8_t kind_at[64]
    int material[2]  # with the King

# The squares that each side bears on, its own units' included. A stuck unit bears on none.
cdef struct Survey:
    Bitboard sight[SLOTS]  # a unit's zone, as far as the first unit on each line
    Bitboard strikes[SLOTS]
    uint8_t slot_at[64]
    uint8_t square_of[SLOTS]
    Bitboard struck[2]
    Bitboard struck_twice[2]
    Bitboard shot[2]
    Bitboard dragons_struck[2]

cdef struct State:
    Header head
    Units units
    bint surveyed
    Bitboard padding  # so that the survey's words lie in whole `Lanes`
    Survey survey     # a move copies only what lies before this


cdef inline int origin_of(Move move) noexcept nogil:
    return (move >> 6) & 63


cdef inline int target_of(Move move) noexcept nogil:
    return move & 63


cdef inline bint shoots(const Ground* ground, int kind) noexcept nogil:
    return has(ground.shooters, kind)


cdef inline int unit_fact(int side, int kind, int square) noexcept nogil:
    return (side * KINDS + kind) * 64 + square


cdef inline const Range* range_at(const Units* units, const Ground* ground, int square) noexcept nogil:
    return &ground.ranges[units.kind_at[square]][square]


cdef inline Bitboard sight_of(const Range* span, int square, Bitboard occupied) noexcept nogil:
    # Units outside the zone change nothing, and leaving them out keeps the lookup in fewer cache lines.
    return queen_attacks(square, occupied & span.zone) & span.zone


cdef inline Bitboard sight_from(const State* state, int square) noexcept nogil:
    return state.survey.sight[state.survey.slot_at[square]]


cdef inline Bitboard prey_of(const Range* span, Bitboard enemy, Bitboard dragons) noexcept nogil:
    return enemy & (span.strikes & ~dragons | span.strikes_dragons)
