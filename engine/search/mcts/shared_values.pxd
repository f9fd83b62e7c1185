# What the tree has learnt of positions, by their keys, so that another path to one starts from there.
# An entry is one word, which threads share without locks.

from libc.stdint cimport int16_t, int64_t, uint16_t, uint64_t

from tilefish.engine.core.bits cimport prefetch

cdef enum:
    SHARED_SLOTS = 1 << 17
    VALUE_ONE = 32767
    MOST_SHARED_VISITS = 65535

cdef struct SharedValue:
    int visits  # 0 for a position that is not there
    float value


cdef inline void prefetch_shared(const uint64_t* slots, uint64_t key) noexcept nogil:
    prefetch(&slots[key % SHARED_SLOTS])


cdef inline SharedValue find_shared(const uint64_t* slots, uint64_t key) noexcept nogil:
    cdef uint64_t entry = slots[key % SHARED_SLOTS]
    return SharedValue(0 if (entry ^ key) >> 32 else <uint16_t>entry, <int16_t>(entry >> 16) / <float>VALUE_ONE)


cdef inline void share_value(uint64_t* slots, uint64_t key, int64_t visits, float value) noexcept nogil:
    """Unless the position is there with more visits."""
    visits = min(visits, <int64_t>MOST_SHARED_VISITS)
    if visits >= find_shared(slots, key).visits:
        slots[key % SHARED_SLOTS] = key >> 32 << 32 | <uint64_t><uint16_t><int16_t>(value * VALUE_ONE) << 16 | visits
