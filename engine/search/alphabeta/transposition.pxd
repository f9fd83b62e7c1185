# The transposition table (TT). Threads share it without locks: an entry torn by two writers fails its key check.

from libc.stdint cimport int16_t, uint64_t

from tilefish.engine.core.bits cimport high_product, prefetch
from tilefish.engine.core.memory cimport Block
from tilefish.engine.core.position cimport NO_MOVE, Move

cdef enum:
    NO_BOUND = 0
    UPPER_BOUND = 1
    LOWER_BOUND = 2
    EXACT = 3  # both
    BUCKET_SIZE = 4  # one cache line
    AGES = 8
    EPOCHS = 256

# From the lowest bit, `data` is the move (20 bits), bound (2), age (3), depth (7), score (16) and PV flag (1).
# `check` is the key XOR the data, but for its lowest byte. That is the epoch: entries of an earlier one count as empty.
cdef struct Entry:
    uint64_t check
    uint64_t data

# An entry, unpacked.
cdef struct TTData:
    Move move
    int bound
    int depth
    int score
    bint pv  # the position has been on a principal variation

cdef struct TT:
    Entry* entries
    uint64_t buckets
    int age
    int epoch


cdef class TranspositionTable:
    cdef Block block
    cdef TT tt


cdef inline Entry* bucket_of(const TT* tt, uint64_t key) noexcept nogil:
    return tt.entries + BUCKET_SIZE * high_product(key, tt.buckets)


cdef inline void prefetch_bucket(const TT* tt, uint64_t key) noexcept nogil:
    prefetch(bucket_of(tt, key))


cdef inline uint64_t check_of(const TT* tt, uint64_t key, uint64_t data) noexcept nogil:
    return (key ^ data) & -<uint64_t>EPOCHS | tt.epoch


cdef inline bint is_used(const TT* tt, const Entry* entry) noexcept nogil:
    return <int>(entry.check % EPOCHS) == tt.epoch


cdef inline int depth_of(uint64_t data) noexcept nogil:
    return data >> 25 & 127


cdef inline int searches_ago(const TT* tt, uint64_t data) noexcept nogil:
    return (tt.age - (data >> 22)) & (AGES - 1)


cdef inline bint is_bound_towards(const TTData* stored, int target) noexcept nogil:
    """Whether the stored score is sure to lie on the side of `target` on which it seems to."""
    return stored.bound & (LOWER_BOUND if stored.score >= target else UPPER_BOUND)


cdef inline TTData probe(const TT* tt, uint64_t key) noexcept nogil:
    cdef Entry* bucket = bucket_of(tt, key)
    cdef uint64_t data
    cdef int i
    for i in range(BUCKET_SIZE):
        data = bucket[i].data
        if bucket[i].check == check_of(tt, key, data):
            return TTData(data & 0xFFFFF, data >> 20 & 3, depth_of(data), <int16_t>(data >> 32), data >> 48 & 1)
    return TTData(NO_MOVE, NO_BOUND, -1, 0, False)


cdef inline void store(const TT* tt, uint64_t key, TTData fresh) noexcept nogil:
    """Replaces the position's own entry, unless that is much deeper, or else the bucket's shallowest and oldest."""
    cdef Entry* bucket = bucket_of(tt, key)
    cdef int i, worth, victim = 0, least = 1 << 30
    cdef uint64_t data
    for i in range(BUCKET_SIZE):
        data = bucket[i].data
        if bucket[i].check == check_of(tt, key, data):
            if fresh.bound != EXACT and fresh.depth + 3 < depth_of(data) and not searches_ago(tt, data):
                return
            fresh.move = fresh.move or data & 0xFFFFF
            victim = i
            break
        worth = (64 + depth_of(data) - 6 * searches_ago(tt, data)) * is_used(tt, &bucket[i])
        victim = i if worth < least else victim
        least = min(least, worth)
    data = (
        fresh.move | fresh.bound << 20 | tt.age << 22 | <uint64_t>min(fresh.depth, 127) << 25
        | <uint64_t>(fresh.score & 0xFFFF) << 32 | <uint64_t>fresh.pv << 48
    )
    bucket[victim] = Entry(check_of(tt, key, data), data)
