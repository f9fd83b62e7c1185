"""Runs a network of format 1. One hidden layer sees the position once as White and once as Black."""

from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from tilefish.engine.core.bits cimport CACHE_LINE, differing_bytes, has, popcount
from tilefish.engine.core.inputs cimport Units, load_units, store_units
from tilefish.engine.core.position cimport MAX_PLANES, Position
from tilefish.engine.network.evaluator cimport Evaluator

cdef enum:
    FULL = 255          # a hidden unit's greatest value, which stands for 1
    OUTPUT_ONE = 64     # an output weight of 1; they lie within 127 of zero, so that weight times unit fits 16 bits
    CHUNK = 32          # hidden units that are summed in registers together
    MAX_HIDDEN = 512

cdef struct Changes:
    int additions
    int removals
    uint16_t added[64 * MAX_PLANES + 8]
    uint16_t removed[64 * MAX_PLANES + 8]

HIDDEN_STEP = CHUNK
MOST_HIDDEN = MAX_HIDDEN

cdef uint64_t PLACES[256][2]  # of each byte's bits, as eight 16-bit numbers


cdef void fill_places() noexcept:
    cdef int byte, place
    for byte in range(256):
        for place in range(8):
            if has(byte, place):
                (<uint16_t*>PLACES[byte])[popcount(byte & (1 << place) - 1)] = place


fill_places()


cdef class CorrectingNetwork:
    """Immutable. `weights` is 16-bit numbers: the input weights, the biases and the output weights."""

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

    def __cinit__(
        self, str fingerprint, int board_planes, int fact_planes, int hidden, int output_bias, int output_scale,
        bytes weights,
    ):
        self.fingerprint = fingerprint
        self.board_planes = board_planes
        self.fact_planes = fact_planes
        self.hidden = hidden
        self.output_bias = output_bias
        self.output_scale = output_scale
        self.storage = bytearray(len(weights) + CACHE_LINE)
        cdef char* start = self.storage
        start += -<size_t>start % CACHE_LINE
        memcpy(start, <char*>weights, len(weights))
        self.input_weights = <int16_t*>start
        self.biases = self.input_weights + 64 * (board_planes + fact_planes) * hidden
        self.output_weights = self.biases + hidden

    def evaluator(self):
        """A new one, for one thread."""
        return CorrectingEvaluator(self)


cdef class CorrectingEvaluator(Evaluator):
    """The game's own evaluation, plus the network's correction."""

    cdef CorrectingNetwork network
    cdef uint64_t planes[MAX_PLANES]  # the features that `sums` stand for
    cdef int16_t sums[2][MAX_HIDDEN]

    def __cinit__(self, CorrectingNetwork network not None):
        cdef int side
        self.network = network
        for side in range(2):
            memcpy(self.sums[side], network.biases, network.hidden * sizeof(int16_t))

    cdef int evaluate(self, Position position, int ply) noexcept nogil:
        cdef uint64_t planes[MAX_PLANES]
        cdef int score = position.evaluate()
        position.write_features(planes)
        self.update(planes)
        return score + self.output(position.top.side)

    cdef void update(self, const uint64_t* planes) noexcept nogil:
        """Applies the features that differ from the last position's. A new evaluator has none, and so refreshes."""
        cdef Changes changes
        cdef int hidden = self.network.hidden, chunk
        find_changes(&changes, self.planes, planes, self.network.board_planes + self.network.fact_planes)
        for chunk in range(hidden // CHUNK):
            apply_changes(
                &changes, &self.sums[0][CHUNK * chunk], &self.sums[1][CHUNK * chunk],
                self.network.input_weights + CHUNK * chunk, hidden, 64 * self.network.board_planes,
            )

    cdef int output(self, int mover) noexcept nogil:
        cdef int hidden = self.network.hidden, chunk
        cdef int64_t total = self.network.output_bias
        for chunk in range(hidden // CHUNK):
            total += squared_dot(&self.sums[mover][CHUNK * chunk], self.network.output_weights + CHUNK * chunk)
            total += squared_dot(
                &self.sums[mover ^ 1][CHUNK * chunk], self.network.output_weights + hidden + CHUNK * chunk
            )
        return total * self.network.output_scale // (FULL * FULL * OUTPUT_ONE)


cdef inline int list_bits(uint16_t* list, int first, uint64_t byte) noexcept nogil:
    """Writes eight places whatever the byte holds: a loop over its bits would be mispredicted nearly every time."""
    cdef uint64_t[2] places = [
        PLACES[byte][0] + first * 0x0001000100010001ULL, PLACES[byte][1] + first * 0x0001000100010001ULL
    ]
    memcpy(list, places, sizeof(places))
    return popcount(byte)


cdef inline void find_changes(Changes* changes, uint64_t* known, const uint64_t* planes, int count) noexcept nogil:
    cdef uint16_t changed[8 * MAX_PLANES + 8]
    cdef const uint8_t* before = <const uint8_t*>known
    cdef const uint8_t* after = <const uint8_t*>planes
    cdef int changed_bytes = 0, additions = 0, removals = 0, i, byte
    cdef unsigned differing
    for i in range(0, count, 2):
        differing = differing_bytes(known + i, planes + i)
        changed_bytes += list_bits(changed + changed_bytes, 8 * i, differing & 0xFF)
        changed_bytes += list_bits(changed + changed_bytes, 8 * i + 8, differing >> 8)
    for i in range(changed_bytes):
        byte = changed[i]
        additions += list_bits(changes.added + additions, 8 * byte, after[byte] & ~before[byte])
        removals += list_bits(changes.removed + removals, 8 * byte, before[byte] & ~after[byte])
    memcpy(known, planes, count * sizeof(uint64_t))
    changes.additions = additions
    changes.removals = removals


cdef inline void apply_changes(
    const Changes* changes, int16_t* white, int16_t* black, const int16_t* weights, int hidden, int board_features
) noexcept nogil:
    cdef Units white_low = load_units(white), white_high = load_units(white + 16)
    cdef Units black_low = load_units(black), black_high = load_units(black + 16)
    cdef const int16_t* row
    cdef int i
    for i in range(changes.additions):
        row = weights + hidden * changes.added[i]
        white_low += load_units(row)
        white_high += load_units(row + 16)
        row = weights + hidden * as_black_sees(changes.added[i], board_features)
        black_low += load_units(row)
        black_high += load_units(row + 16)
    for i in range(changes.removals):
        row = weights + hidden * changes.removed[i]
        white_low -= load_units(row)
        white_high -= load_units(row + 16)
        row = weights + hidden * as_black_sees(changes.removed[i], board_features)
        black_low -= load_units(row)
        black_high -= load_units(row + 16)
    store_units(white, white_low)
    store_units(white + 16, white_high)
    store_units(black, black_low)
    store_units(black + 16, black_high)


cdef inline int as_black_sees(int feature, int board_features) noexcept nogil:
    return feature ^ (64 | 56 if feature < board_features else 64)


cdef inline int32_t squared_dot(const int16_t* sums, const int16_t* weights) noexcept nogil:
    cdef int32_t total = 0
    cdef int16_t unit, zero = 0, full = FULL
    cdef int i
    for i in range(CHUNK):
        unit = min(max(sums[i], zero), full)
        total += <int16_t>(unit * weights[i]) * unit
    return total
