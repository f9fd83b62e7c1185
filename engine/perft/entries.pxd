# Perft's table. Threads share it without locks: an entry torn by two writers matches no position.

from libc.stdint cimport uint64_t

from tilefish.engine.core.bits cimport high_product, scramble

cdef extern from "intrinsics.h" nogil:
    uint64_t load_word "tf_load"(const uint64_t* source)

cdef enum:
    SHALLOW_BUCKET_SIZE = 4  # one cache line
    SHALLOW_COUNT = (1 << 20) - 1  # more than two plies can have

# Two independent hashes of a position.
cdef struct Keys:
    uint64_t first
    uint64_t second

# Three plies or more. Both keys are stored XORed with the count.
cdef struct DeepEntry:
    Keys keys
    uint64_t count

cdef struct DeepBucket:
    DeepEntry largest
    DeepEntry newest

# Two plies. `data` is the second key with the count for its low bits, and `check` the first key XOR that.
cdef struct ShallowEntry:
    uint64_t check
    uint64_t data

cdef struct ShallowBucket:
    ShallowEntry entries[SHALLOW_BUCKET_SIZE]


cdef inline uint64_t bucket_index(Keys keys, uint64_t buckets) noexcept nogil:
    return high_product(scramble(keys.first + keys.second), buckets)


cdef inline bint holds(const DeepEntry* entry, Keys keys, uint64_t* count) noexcept nogil:
    count[0] = load_word(&entry.count)  # once, so that the count which is used is the one that was checked
    return entry.keys.first ^ count[0] == keys.first and entry.keys.second ^ count[0] == keys.second


cdef inline bint find_deep(const DeepBucket* bucket, Keys keys, uint64_t* count) noexcept nogil:
    return holds(&bucket.largest, keys, count) or holds(&bucket.newest, keys, count)


cdef inline void store_deep(DeepBucket* bucket, Keys keys, uint64_t count) noexcept nogil:
    cdef DeepEntry* entry = &bucket.largest if count >= bucket.largest.count else &bucket.newest
    entry[0] = DeepEntry(Keys(keys.first ^ count, keys.second ^ count), count)


cdef inline bint find_shallow(const ShallowBucket* bucket, Keys keys, uint64_t* count) noexcept nogil:
    cdef uint64_t data
    cdef int i
    for i in range(SHALLOW_BUCKET_SIZE):
        data = load_word(&bucket.entries[i].data)
        if bucket.entries[i].check ^ data == keys.first and data ^ keys.second <= SHALLOW_COUNT:
            count[0] = data & SHALLOW_COUNT
            return True
    return False


cdef inline void store_shallow(ShallowBucket* bucket, Keys keys, uint64_t count) noexcept nogil:
    """The oldest entry makes way."""
    cdef uint64_t data = keys.second & ~(<uint64_t>SHALLOW_COUNT) | count
    cdef int i
    for i in range(SHALLOW_BUCKET_SIZE - 1, 0, -1):
        bucket.entries[i] = bucket.entries[i - 1]
    bucket.entries[0] = ShallowEntry(keys.first ^ data, data)
