# The transposition table. Threads share it without locks: an entry torn by two writers fails its key check.

from libc.stdint cimport int16_t, uint64_t

from tilefish.engine.core.bits cimport prefetch
from tilefish.engine.core.memory cimport Block
from tilefish.engine.core.position cimport NO_MOVE, Move

cdef extern from *:
    ctypedef uint64_t Wide "unsigned __int128"

cdef enum:
    NO_BOUND = 0
    AT_MOST = 1
    AT_LEAST = 2
    EXACT = 3
    BUCKET_SIZE = 4  # one cache line
    AGES = 8
    EPOCHS = 256

# From the lowest bit, `data` is the move (20 bits), bound (2), age (3), depth (7) and score (16).
# `seal` is the key XOR the data, but for its lowest byte. That is the epoch: entries of an earlier one count as empty.
cdef struct Entry:
    uint64_t seal
    uint64_t data

cdef struct Record:
    Move move
    int bound
    int depth
    int score

cdef struct Entries:
    Entry* start
    uint64_t buckets
    int age
    int epoch


cdef class Table:
    cdef Block block
    cdef Entries entries


cdef inline Entry* bucket_of(const Entries* entries, uint64_t key) noexcept nogil:
    return entries.start + BUCKET_SIZE * <uint64_t>((<Wide>key * entries.buckets) >> 64)


cdef inline void fetch_early(const Entries* entries, uint64_t key) noexcept nogil:
    prefetch(bucket_of(entries, key))


cdef inline uint64_t seal_of(const Entries* entries, uint64_t key, uint64_t data) noexcept nogil:
    return (key ^ data) & -<uint64_t>EPOCHS | entries.epoch


cdef inline bint is_used(const Entries* entries, const Entry* entry) noexcept nogil:
    return <int>(entry.seal % EPOCHS) == entries.epoch


cdef inline int depth_of(uint64_t data) noexcept nogil:
    return data >> 25 & 127


cdef inline int searches_ago(const Entries* entries, uint64_t data) noexcept nogil:
    return (entries.age - (data >> 22)) & (AGES - 1)


cdef inline Record look_up(const Entries* entries, uint64_t key) noexcept nogil:
    cdef Entry* bucket = bucket_of(entries, key)
    cdef uint64_t data
    cdef int i
    for i in range(BUCKET_SIZE):
        data = bucket[i].data
        if bucket[i].seal == seal_of(entries, key, data):
            return Record(data & 0xFFFFF, data >> 20 & 3, depth_of(data), <int16_t>(data >> 32))
    return Record(NO_MOVE, NO_BOUND, -1, 0)


cdef inline void store(const Entries* entries, uint64_t key, Record record) noexcept nogil:
    cdef Entry* bucket = bucket_of(entries, key)
    cdef int i, worth, victim = 0, least = 1 << 30
    cdef uint64_t data
    for i in range(BUCKET_SIZE):
        data = bucket[i].data
        if bucket[i].seal == seal_of(entries, key, data):
            if record.bound != EXACT and record.depth + 3 < depth_of(data) and not searches_ago(entries, data):
                return
            record.move = record.move or data & 0xFFFFF
            victim = i
            break
        worth = (64 + depth_of(data) - 6 * searches_ago(entries, data)) * is_used(entries, &bucket[i])
        victim = i if worth < least else victim
        least = min(least, worth)
    data = (
        record.move | record.bound << 20 | entries.age << 22 | <uint64_t>min(record.depth, 127) << 25
        | <uint64_t>(record.score & 0xFFFF) << 32
    )
    bucket[victim] = Entry(seal_of(entries, key, data), data)
