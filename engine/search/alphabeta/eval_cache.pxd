# One thread's latest evaluations. Iterations, second searches and transpositions ask for many of them again.

from libc.stdint cimport int16_t, uint16_t, uint64_t

from tilefish.engine.core.bits cimport prefetch
from tilefish.engine.core.position cimport Position
from tilefish.engine.network.evaluator cimport Evaluator
from tilefish.engine.search.scores cimport MAX_ESTIMATE

cdef enum:
    EVALUATION_SLOTS = 1 << 14  # few enough to stay in a core's own cache

cdef struct EvalCache:
    uint64_t slots[EVALUATION_SLOTS]  # a key, with the score in place of its lowest 16 bits


cdef inline void prefetch_evaluation(const EvalCache* cache, uint64_t key) noexcept nogil:
    prefetch(&cache.slots[key % EVALUATION_SLOTS])


cdef inline int cached_evaluation(EvalCache* cache, Evaluator evaluator, Position position, int ply) noexcept nogil:
    cdef uint64_t key = position.top.key
    cdef uint64_t* slot = &cache.slots[key % EVALUATION_SLOTS]
    cdef int score
    if (slot[0] ^ key) >> 16 == 0:
        return <int16_t>slot[0]
    score = max(min(evaluator.evaluate(position, ply), <int>MAX_ESTIMATE), -MAX_ESTIMATE)
    slot[0] = key >> 16 << 16 | <uint16_t>score
    return score
