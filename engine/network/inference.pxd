from libc.stdint cimport int16_t, int32_t, uint64_t

from tilefish.engine.core.position cimport MAX_PLANES, Position

cdef enum:
    MAX_HIDDEN = 512


cdef class Network:
    cdef readonly str fingerprint
    cdef readonly int board_planes
    cdef readonly int fact_planes
    cdef readonly int hidden
    cdef bytearray storage
    cdef const int16_t* input_weights  # a row of `hidden` for each feature, as White sees it
    cdef const int16_t* biases
    cdef const int16_t* output_weights  # the mover's half, then the other player's
    cdef int32_t output_bias
    cdef int32_t output_scale


cdef class Evaluator:
    cdef Network network
    cdef uint64_t planes[MAX_PLANES]    # the features that `sums` stand for
    cdef int16_t sums[2][MAX_HIDDEN]

    cdef int evaluate(self, Position position) noexcept nogil
    cdef void update(self, const uint64_t* planes) noexcept nogil
    cdef int output(self, int mover) noexcept nogil
