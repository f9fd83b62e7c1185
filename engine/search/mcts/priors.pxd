# How likely MCTS takes each move to be the best, before it has tried any.

from libc.math cimport exp
from libc.stdint cimport INT32_MIN, uint16_t, uint32_t, uint64_t

from tilefish.engine.core.bits cimport scramble
from tilefish.engine.core.position cimport FORCED, MAX_MOVES, NOISY, Move, Position
from tilefish.engine.network.policy cimport Policy
from tilefish.engine.search.alphabeta.move_picker cimport SCORE_PADDING, greatest, list_forced
from tilefish.engine.search.alphabeta.tuning cimport Tuning

cdef enum:
    CERTAIN = 65535
    UNIFORM_WITHOUT_POLICY = 15
    JITTER_BITS = 3    # of the rating points by which the seed may favour a move
    PLACE_BITS = 9     # of MAX_MOVES
    WIDEST_GAP = 1023  # in rating points; a move that is further behind the best counts as this far

# From ratings to priors.
cdef struct Softmax:
    uint32_t seed
    int uniform
    int tt_move_bonus
    float weights[WIDEST_GAP + 1]  # by the gap to the best move

cdef struct Candidates:
    int count
    int top_rating
    float total_weight
    Move moves[MAX_MOVES]
    int ranks[MAX_MOVES + SCORE_PADDING]  # each with its move's place in the low bits, so the best is a plain maximum

cdef struct Candidate:
    Move move
    uint16_t prior


cdef inline void set_softmax(Softmax* softmax, uint64_t seed, const Tuning* tuning, bint has_policy) noexcept nogil:
    cdef double weight = 1, step = exp(-1.0 / (tuning.policy_temperature if has_policy else tuning.prior_scale))
    cdef int gap
    softmax.seed = scramble(seed)
    softmax.uniform = CERTAIN * (tuning.uniform_share if has_policy else UNIFORM_WITHOUT_POLICY) // 100
    softmax.tt_move_bonus = tuning.tt_move_bonus
    for gap in range(WIDEST_GAP + 1):
        softmax.weights[gap] = weight
        weight *= step


cdef inline float weight_of(const Softmax* softmax, int top_rating, int rank) noexcept nogil:
    return softmax.weights[min(top_rating - (rank >> PLACE_BITS), <int>WIDEST_GAP)]


cdef inline int list_candidates(Position position, Move* moves) noexcept nogil:
    if position.threat() == FORCED:
        return list_forced(position, moves)
    cdef int noisy = position.list_noisy(moves)
    return noisy + position.list_distinct(moves + noisy)


cdef inline void rate_by_hand(Candidates* candidates, Position position) noexcept nogil:
    cdef int exchange, i
    position.rate_moves(candidates.moves, candidates.count, candidates.ranks)
    for i in range(candidates.count):
        if candidates.moves[i] & NOISY:
            exchange = position.exchange(candidates.moves[i])
            candidates.ranks[i] = 100 + min(exchange, 600) // 2 if exchange >= 0 else -50


cdef inline void compute_priors(
    Candidates* candidates, const Softmax* softmax, Policy policy, Position position, Move tt_move
) noexcept nogil:
    cdef int* ranks = candidates.ranks
    cdef int count = candidates.count, top = INT32_MIN, rating, i
    cdef uint32_t seed = softmax.seed
    cdef float total = 0
    if policy is not None and count > 1:
        policy.rate(position, candidates.moves, count, ranks)
    else:
        rate_by_hand(candidates, position)
    for i in range(count):
        rating = ranks[i] + <int>((candidates.moves[i] ^ seed) * 0x9E3779B1U >> 32 - JITTER_BITS)
        rating += softmax.tt_move_bonus * (candidates.moves[i] == tt_move)
        top = max(top, rating)
        ranks[i] = rating * MAX_MOVES + i
    for i in range(<int>SCORE_PADDING):
        ranks[count + i] = INT32_MIN
    for i in range(count):
        total += weight_of(softmax, top, ranks[i])
    candidates.top_rating = top
    candidates.total_weight = total


cdef inline void strike_out(Candidates* candidates, Move move) noexcept nogil:
    cdef int i
    for i in range(candidates.count):
        candidates.ranks[i] = INT32_MIN if candidates.moves[i] == move else candidates.ranks[i]


cdef inline Candidate take_likeliest(Candidates* candidates, const Softmax* softmax) noexcept nogil:
    cdef int best = greatest(candidates.ranks, candidates.count), place = best & (MAX_MOVES - 1)
    cdef float share = weight_of(softmax, candidates.top_rating, best) / candidates.total_weight
    candidates.ranks[place] = INT32_MIN
    return Candidate(
        candidates.moves[place], <int>((CERTAIN - softmax.uniform) * share) + softmax.uniform // candidates.count)
