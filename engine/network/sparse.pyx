"""Training's inner loops, for a CPU, where PyTorch's own are several times slower.

A bag is some rows of a matrix: those that `rows[ends[n]:ends[n + 1]]` number. A row's length is a multiple of 16.
"""

from libc.stdint cimport int32_t, int64_t, uint16_t

from tilefish.engine.core.bits cimport prefetch

cdef extern from "intrinsics.h":
    ctypedef float Floats "tf_floats"

cdef enum:
    LANES = 8
    LOOKAHEAD = 8  # samples


def list_rows(
    const uint16_t[::1] features, const int64_t[::1] starts, const int64_t[:, ::1] views,
    const uint16_t[:, ::1] row_numbers, const int32_t[::1] ends, int32_t[::1] rows,
):
    """Fills two bags for each sample, whose features begin at its start: what its two views see of them."""
    cdef Py_ssize_t sample, bag, i
    cdef const uint16_t* table
    cdef const uint16_t* first
    cdef int32_t* target
    with nogil:
        for sample in range(starts.shape[0]):
            first = &features[starts[min(sample + LOOKAHEAD, starts.shape[0] - 1)]]
            for i in range(0, ends[2 * sample + 1] - ends[2 * sample] + 32, 32):
                prefetch(first + i)
            first = &features[starts[sample]]
            for bag in range(2 * sample, 2 * sample + 2):
                table, target = &row_numbers[views[sample, bag & 1], 0], &rows[0] + ends[bag]
                for i in range(ends[bag + 1] - ends[bag]):
                    target[i] = table[first[i]]


def sum_bags(const int32_t[::1] rows, const int32_t[::1] ends, const float[:, ::1] weights, float[:, ::1] sums):
    """Adds up each bag."""
    cdef Py_ssize_t width = weights.shape[1], bag, i
    with nogil:
        for bag in range(sums.shape[0]):
            for i in range(width):
                sums[bag, i] = 0
            add_bag(&rows[0] + ends[bag], ends[bag + 1] - ends[bag], &weights[0, 0], width, &sums[bag, 0])


def spread_bags(const int32_t[::1] rows, const int32_t[::1] ends, const float[:, ::1] sums, float[:, ::1] weights):
    """The other way: adds each row of `sums` to its bag's rows."""
    cdef Py_ssize_t bag
    with nogil:
        for bag in range(sums.shape[0]):
            spread_bag(&rows[0] + ends[bag], ends[bag + 1] - ends[bag], &weights[0, 0], sums.shape[1], &sums[bag, 0])


def forward(
    const int32_t[::1] rows, const int32_t[::1] ends, const int64_t[::1] buckets, const float[:, ::1] weights,
    const float[::1] biases, const float[:, ::1] output_weights, float[:, ::1] units, float[::1] outputs,
):
    """Each sample's output, and for `backward` the clipped units of its two bags."""
    cdef Py_ssize_t width = weights.shape[1], bag, i
    cdef const float* factors
    cdef float* unit
    cdef Floats total
    cdef float zero = 0, one = 1
    with nogil:
        for bag in range(units.shape[0]):
            unit, factors = &units[bag, 0], &output_weights[buckets[bag >> 1], (bag & 1) * width]
            for i in range(width):
                unit[i] = biases[i]
            add_bag(&rows[0] + ends[bag], ends[bag + 1] - ends[bag], &weights[0, 0], width, unit)
            for i in range(width):
                unit[i] = min(max(unit[i], zero), one)
            total = (<Floats*>unit)[0] * zero
            for i in range(width // LANES):
                total += (<Floats*>unit)[i] * (<Floats*>unit)[i] * (<const Floats*>factors)[i]
            for i in range(<Py_ssize_t>LANES):
                outputs[bag >> 1] += (<float*>&total)[i]


def backward(
    const int32_t[::1] rows, const int32_t[::1] ends, const int64_t[::1] buckets, const float[:, ::1] output_weights,
    float[:, ::1] units, const float[::1] of_outputs, float[:, ::1] of_weights, float[::1] of_biases,
    float[:, ::1] of_output_weights,
):
    """Adds to the last three gradients, and spoils `units`."""
    cdef Py_ssize_t width = units.shape[1], bag, i
    cdef const float* factors
    cdef float* of_factors
    cdef float* unit
    cdef float slope, zero = 0, one = 1
    with nogil:
        for bag in range(units.shape[0]):
            unit, slope = &units[bag, 0], of_outputs[bag >> 1]
            factors = &output_weights[buckets[bag >> 1], (bag & 1) * width]
            of_factors = &of_output_weights[buckets[bag >> 1], (bag & 1) * width]
            for i in range(width):
                of_factors[i] += slope * unit[i] * unit[i]
            for i in range(width):
                unit[i] = unit[i] if unit[i] < one else zero
            for i in range(width):
                unit[i] *= (slope + slope) * factors[i]
                of_biases[i] += unit[i]
            spread_bag(&rows[0] + ends[bag], ends[bag + 1] - ends[bag], &of_weights[0, 0], width, unit)


cdef inline void add_bag(
    const int32_t* rows, Py_ssize_t count, const float* weights, Py_ssize_t width, float* sums
) noexcept nogil:
    cdef Py_ssize_t column
    for column in range(0, width - 63, 64):
        add_columns(rows, count, weights + column, width, <Floats*>(sums + column), 8)
    if width & 32:
        add_columns(rows, count, weights + (width & -64), width, <Floats*>(sums + (width & -64)), 4)
    if width & 16:
        add_columns(rows, count, weights + width - 16, width, <Floats*>(sums + width - 16), 2)


cdef inline void add_columns(
    const int32_t* rows, Py_ssize_t count, const float* weights, Py_ssize_t width, Floats* sums, int vectors
) noexcept nogil:
    """For a constant number of vectors, which then stay in registers."""
    cdef Floats total[8]
    cdef Py_ssize_t i, j
    for j in range(vectors):
        total[j] = sums[j]
    for i in range(count):
        for j in range(vectors):
            total[j] += (<const Floats*>(weights + rows[i] * width))[j]
    for j in range(vectors):
        sums[j] = total[j]


cdef inline void spread_bag(
    const int32_t* rows, Py_ssize_t count, float* weights, Py_ssize_t width, const float* share
) noexcept nogil:
    cdef Py_ssize_t column
    for column in range(0, width - 31, 32):
        spread_columns(rows, count, weights + column, width, <const Floats*>(share + column), 4)
    if width & 16:
        spread_columns(rows, count, weights + width - 16, width, <const Floats*>(share + width - 16), 2)


cdef inline void spread_columns(
    const int32_t* rows, Py_ssize_t count, float* weights, Py_ssize_t width, const Floats* share, int vectors
) noexcept nogil:
    cdef Floats held[4]
    cdef Py_ssize_t i, j
    for j in range(vectors):
        held[j] = share[j]
    for i in range(count):
        for j in range(vectors):
            (<Floats*>(weights + rows[i] * width))[j] += held[j]
