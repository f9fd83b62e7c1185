"""Runs a network. One hidden layer sees the position once as White and once as Black."""

cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint16_t, uint64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy

from tilefish.engine.core.bits cimport CACHE_LINE, pop_lowest
from tilefish.engine.core.inputs cimport (
    MAX_SLOTS, SLOT_GROUP, Inputs, Units, differing_slots, load_units, store_units,
)
from tilefish.engine.core.position cimport UNKNOWN_ENDING, Header, Position
from tilefish.engine.network.evaluator cimport Evaluator
from tilefish.engine.network.policy cimport Policy

cdef enum:
    UNIT_ONE = 2048    # a hidden unit's greatest value, which stands for 1
    SQUARE_ONE = 4096  # the same once it is squared
    OUTPUT_ONE = 512
    LANES = 16         # hidden units in one `Units`
    MAX_HIDDEN = 512
    PLIES = 32         # accumulators that are kept, by ply

HIDDEN_UNIT_ONE = UNIT_ONE
OUTPUT_WEIGHT_ONE = OUTPUT_ONE
OUTPUT_BIAS_ONE = SQUARE_ONE * OUTPUT_ONE
HIDDEN_STEP = 2 * LANES
MOST_HIDDEN = MAX_HIDDEN

# The hidden layer's sums for one position.
cdef struct Accumulator:
    Inputs inputs
    int16_t sums[2][MAX_HIDDEN]
    uint64_t key
    uint64_t padding[7]  # to whole cache lines

# Slot by slot, the features that came and those that went.
cdef struct Changes:
    size_t count
    uint16_t added[MAX_SLOTS]
    uint16_t removed[MAX_SLOTS]


@cython.final
cdef class Network:
    """Immutable. tfnet.py has checked that `arrays` is as long as `shape` says."""

    cdef readonly object shape
    cdef readonly str fingerprint
    cdef readonly Policy policy  # or None
    cdef char* memory
    cdef int version, hidden, features, output_scale
    cdef const int16_t* rows
    cdef const int16_t* biases
    cdef const int16_t* output_weights  # for each bucket the mover's half, then the other player's
    cdef const int32_t* output_biases
    cdef const uint16_t* row_numbers    # by view and feature

    def __cinit__(self, shape, const unsigned char[::1] arrays, Policy policy):
        """Raises ValueError if a feature's row is not there."""
        cdef int rows = shape.rows, last_row = 0, i
        self.shape, self.fingerprint, self.version = shape, shape.fingerprint, shape.feature_version
        self.hidden, self.features, self.output_scale = shape.hidden, shape.features, shape.output_scale
        self.policy = policy
        self.memory = <char*>malloc(len(arrays) + CACHE_LINE)
        if self.memory == NULL:
            raise MemoryError()
        self.rows = <int16_t*>memcpy(aligned(self.memory), &arrays[0], len(arrays))
        self.biases = self.rows + rows * self.hidden
        self.output_weights = self.biases + self.hidden
        self.output_biases = <int32_t*>(self.output_weights + <int>shape.buckets * 2 * self.hidden)
        self.row_numbers = <uint16_t*>(self.output_biases + <int>shape.buckets)
        for i in range(<int>shape.views * self.features):
            last_row = max(last_row, self.row_numbers[i])
        if last_row >= rows:
            raise ValueError(last_row)

    def __dealloc__(self):
        free(self.memory)

    def arrays(self):
        """As its file has them."""
        return (<char*>self.rows)[: self.shape.array_bytes]

    def evaluator(self):
        """A new one, for one thread."""
        return NetworkEvaluator(self)


@cython.final
cdef class NetworkEvaluator(Evaluator):
    """Updates the sums of the position before the move, or else those that it found last."""

    cdef Network network
    cdef char* memory
    cdef Accumulator* blank  # no features, only the biases
    cdef Accumulator* spare
    cdef Accumulator* latest
    cdef Accumulator* by_ply[PLIES]

    def __cinit__(self, Network network not None):
        cdef int ply, side
        self.network, self.policy = network, network.policy
        self.memory = <char*>calloc((PLIES + 2) * sizeof(Accumulator) + CACHE_LINE, 1)
        if self.memory == NULL:
            raise MemoryError()
        self.blank = self.latest = <Accumulator*>aligned(self.memory)
        self.spare = self.blank + 1
        for ply in range(<int>PLIES):
            self.by_ply[ply] = self.blank + 2 + ply
        for side in range(2):
            memcpy(self.blank.sums[side], network.biases, network.hidden * sizeof(int16_t))

    def __dealloc__(self):
        free(self.memory)

    cdef int evaluate(self, Position position, int ply) noexcept nogil:
        cdef int known = position.ending_score()
        if known != UNKNOWN_ENDING:
            return known
        cdef Accumulator* fresh = self.spare
        position.write_inputs(self.network.version, &fresh.inputs)
        self.update(fresh, self.nearest(position, ply, &fresh.inputs))
        fresh.key = position.top.key
        self.spare = self.by_ply[ply % PLIES]
        self.latest = self.by_ply[ply % PLIES] = fresh
        return self.output(fresh, position.top.side)

    cdef inline const Accumulator* nearest(self, Position position, int ply, const Inputs* inputs) noexcept nogil:
        """Any would give the same sums, if it sees the features alike; a near one gives them soonest."""
        cdef const Accumulator* parent = self.by_ply[(ply + PLIES - 1) % PLIES]
        if ply and parent.key == (<Header*>(<char*>position.top - position.state_size)).key:
            if is_alike(&parent.inputs, inputs):
                return parent
        return self.latest if is_alike(&self.latest.inputs, inputs) else self.blank

    cdef inline void update(self, Accumulator* fresh, const Accumulator* known) noexcept nogil:
        cdef Changes changes
        cdef size_t hidden = self.network.hidden, first = 0
        find_changes(&changes, &known.inputs, &fresh.inputs)
        while first + 4 * LANES <= hidden:
            self.apply_changes(fresh, known, &changes, first, 4)
            first += 4 * LANES
        if first < hidden:
            self.apply_changes(fresh, known, &changes, first, 2)

    cdef inline void apply_changes(
        self, Accumulator* fresh, const Accumulator* known, const Changes* changes, size_t first, int vectors
    ) noexcept nogil:
        """For a constant number of vectors of units, whose sums then stay in registers."""
        cdef Units sums[2][4]
        cdef const uint16_t* row_numbers[2]
        cdef const int16_t* rows = self.network.rows + first
        cdef const int16_t* added
        cdef const int16_t* removed
        cdef size_t hidden = self.network.hidden, change
        cdef int side, i
        for side in range(2):
            row_numbers[side] = self.network.row_numbers + fresh.inputs.views[side] * self.network.features
            for i in range(vectors):
                sums[side][i] = load_units(&known.sums[side][first + LANES * i])
        for change in range(changes.count):
            for side in range(2):
                added = rows + hidden * row_numbers[side][changes.added[change]]
                removed = rows + hidden * row_numbers[side][changes.removed[change]]
                for i in range(vectors):
                    sums[side][i] += load_units(added + LANES * i) - load_units(removed + LANES * i)
        for side in range(2):
            for i in range(vectors):
                store_units(&fresh.sums[side][first + LANES * i], sums[side][i])

    cdef inline int output(self, const Accumulator* fresh, int mover) noexcept nogil:
        cdef size_t hidden = self.network.hidden & -(2 * LANES), i  # the mask spares the loop a remainder
        cdef const int16_t* weights = self.network.output_weights + 2 * hidden * fresh.inputs.bucket
        cdef const int16_t* ours = fresh.sums[mover]
        cdef const int16_t* theirs = fresh.sums[mover ^ 1]
        cdef int32_t our_half = 0, their_half = 0
        for i in range(hidden):
            our_half += activation(ours[i]) * weights[i]
            their_half += activation(theirs[i]) * weights[hidden + i]
        cdef int32_t total = our_half + their_half + self.network.output_biases[fresh.inputs.bucket]
        return <int64_t>total * self.network.output_scale // (SQUARE_ONE * OUTPUT_ONE)


cdef inline char* aligned(char* memory) noexcept nogil:
    return memory + -<size_t>memory % CACHE_LINE


cdef inline bint is_alike(const Inputs* first, const Inputs* second) noexcept nogil:
    return (first.count == second.count) & (first.views[0] == second.views[0]) & (first.views[1] == second.views[1])


cdef inline void find_changes(Changes* changes, const Inputs* before, const Inputs* after) noexcept nogil:
    cdef size_t count = 0, group, slot
    cdef uint64_t differing
    for group in range(<size_t>after.count // SLOT_GROUP):
        differing = differing_slots(before.slots + SLOT_GROUP * group, after.slots + SLOT_GROUP * group)
        while differing:
            slot = SLOT_GROUP * group + pop_lowest(&differing)
            changes.added[count], changes.removed[count] = after.slots[slot], before.slots[slot]
            count += 1
    changes.count = count


cdef inline int16_t activation(int16_t sum) noexcept nogil:
    """Squared clipped ReLU (SCReLU), in a form that compilers do in 16 bits."""
    cdef int16_t zero = 0, one = UNIT_ONE
    cdef int16_t unit = min(max(sum, zero), one) << 3
    return unit * unit >> 16
