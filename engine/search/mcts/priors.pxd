# How likely MCTS takes each move to be the best, before it has tried any.

from libc.math cimport exp
from libc.stdint cimport INT32_MIN, uint16_t, uint64_t

from tilefish.engine.core.bits cimport scramble
from tilefish.engine.core.position cimport FORCED, MAX_MOVES, NOISY, Move, Position
from tilefish.engine.search.alphabeta.move_picker cimport list_forced

cdef enum:
    CERTAIN = 65535
    UNIFORM = CERTAIN * 15 // 100  # is shared out evenly, so that no move is starved
    JITTER = 8                     # rating points by which the seed may favour a move
    WIDEST_GAP = 1023              # in rating points; a move that is further behind the best counts as this far

cdef struct Policy:
    uint64_t seed
    float weights[WIDEST_GAP + 1]  # by the gap to the best move

cdef struct Candidates:
    int count
    int top_rating
    float total_weight
    Move moves[MAX_MOVES]
    int ranks[MAX_MOVES]  # each with its move's place in the low bits, so that finding the best is a plain maximum

cdef struct Candidate:
    Move move
    uint16_t prior


cdef inline void set_policy(Policy* policy, uint64_t seed, int scale) noexcept nogil:
    cdef double weight = 1, step = exp(-1.0 / scale)
    cdef int gap
    policy.seed = scramble(seed)
    for gap in range(WIDEST_GAP + 1):
        policy.weights[gap] = weight
        weight *= step


cdef inline float weight_of(const Policy* policy, int top_rating, int rank) noexcept nogil:
    return policy.weights[min(top_rating - (rank & -MAX_MOVES) // MAX_MOVES, <int>WIDEST_GAP)]


cdef inline void list_candidates(Candidates* candidates, Position position) noexcept nogil:
    if position.threat() == FORCED:
        candidates.count = list_forced(position, candidates.moves)
    else:
        candidates.count = position.list_noisy(candidates.moves)
        candidates.count += position.list_distinct(candidates.moves + candidates.count)


cdef inline int noisy_rating(int exchange) noexcept nogil:
    """On the scale of quiet moves' ratings."""
    return 100 + min(exchange, 600) // 2 if exchange >= 0 else -50


cdef inline void compute_priors(Candidates* candidates, const Policy* policy, Position position) noexcept nogil:
    cdef int* ranks = candidates.ranks
    cdef int count = candidates.count, top = INT32_MIN, rating, i
    cdef float total = 0
    cdef Move move
    position.rate_moves(candidates.moves, count, ranks)
    for i in range(count):
        move = candidates.moves[i]
        rating = noisy_rating(position.exchange(move)) if move & NOISY else ranks[i]
        rating += scramble(policy.seed ^ move) % JITTER
        top = max(top, rating)
        ranks[i] = rating * MAX_MOVES + i
    for i in range(count):
        total += weight_of(policy, top, ranks[i])
    candidates.top_rating = top
    candidates.total_weight = total


cdef inline void strike_out(Candidates* candidates, Move move) noexcept nogil:
    cdef int i
    for i in range(candidates.count):
        candidates.ranks[i] = INT32_MIN if candidates.moves[i] == move else candidates.ranks[i]


cdef inline Candidate take_likeliest(Candidates* candidates, const Policy* policy) noexcept nogil:
    cdef int best = INT32_MIN, i
    for i in range(candidates.count):
        best = max(best, candidates.ranks[i])
    i = best & (MAX_MOVES - 1)
    candidates.ranks[i] = INT32_MIN
    cdef float share = weight_of(policy, candidates.top_rating, best) / candidates.total_weight
    return Candidate(candidates.moves[i], <int>((CERTAIN - UNIFORM) * share) + UNIFORM // candidates.count)
