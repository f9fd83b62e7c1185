"""Training's product of feature bits and weights, and its gradient. Most bits are off, so only the rest are visited."""

from libc.stdint cimport uint64_t

from tilefish.engine.core.bits cimport pop_lowest
from tilefish.engine.core.position cimport MAX_PLANES

cdef extern from "intrinsics.h":
    ctypedef float Floats "tf_floats"

cdef enum:
    VECTORS = 8  # so many are kept in registers; a row's length is a multiple of 64


def sum_rows(const uint64_t[:, ::1] planes, const float[:, ::1] weights, float[:, ::1] sums):
    """Adds to each sample's row of `sums` the rows of `weights` that its bits number."""
    cdef int features[64 * MAX_PLANES]
    cdef Floats total[VECTORS]
    cdef int sample, count, column, i, j
    for sample in range(planes.shape[0]):
        count = list_features(&planes[sample, 0], planes.shape[1], features)
        for column in range(0, weights.shape[1], 8 * VECTORS):
            for j in range(<int>VECTORS):
                total[j] = (<Floats*>&sums[sample, column])[j]
            for i in range(count):
                for j in range(<int>VECTORS):
                    total[j] += (<const Floats*>&weights[features[i], column])[j]
            for j in range(<int>VECTORS):
                (<Floats*>&sums[sample, column])[j] = total[j]


def spread_rows(const uint64_t[:, ::1] planes, const float[:, ::1] sums, float[:, ::1] weights):
    """The other way: adds each sample's row of `sums` to the rows of `weights` that its bits number."""
    cdef int features[64 * MAX_PLANES]
    cdef Floats share[VECTORS]
    cdef int sample, count, column, i, j
    cdef Floats* row
    for sample in range(planes.shape[0]):
        count = list_features(&planes[sample, 0], planes.shape[1], features)
        for column in range(0, weights.shape[1], 8 * VECTORS):
            for j in range(<int>VECTORS):
                share[j] = (<const Floats*>&sums[sample, column])[j]
            for i in range(count):
                row = <Floats*>&weights[features[i], column]
                for j in range(<int>VECTORS):
                    row[j] += share[j]


cdef inline int list_features(const uint64_t* planes, int planes_count, int* features) noexcept:
    cdef uint64_t bits
    cdef int count = 0, plane
    for plane in range(planes_count):
        bits = planes[plane]
        while bits:
            features[count] = 64 * plane + pop_lowest(&bits)
            count += 1
    return count
