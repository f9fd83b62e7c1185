"""Runs a policy, which tells how likely each move is to be the best. A small hidden layer sees one move at a time."""

cimport cython
from libc.stdint cimport int32_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from tilefish.engine.core.inputs cimport MOVE_SLOTS, MoveInputs, Units, load_units
from tilefish.engine.core.position cimport CODE_MASK, MAX_MOVES

cdef extern from "intrinsics.h" nogil:
    int32_t rectified_product "tf_rectified_product"(Units units, Units weights)

cdef enum:
    UNIT_ONE = 512
    OUTPUT_ONE = 1600  # so that a shift gives hundredths
    RATING_SHIFT = 13
    GREATEST_RATING = 3000

POLICY_UNITS = UNITS
POLICY_SLOTS = MOVE_SLOTS
POLICY_UNIT_ONE = UNIT_ONE
POLICY_OUTPUT_ONE = OUTPUT_ONE


@cython.final
cdef class Policy:
    """Immutable. `arrays` holds the output weights, and then a row for each feature."""

    def __cinit__(self, int version, bytes arrays not None):
        """Raises ValueError unless they are whole rows."""
        cdef size_t row = UNITS * sizeof(int16_t)
        if not arrays or len(arrays) % row:
            raise ValueError(len(arrays))
        self.version, self.features, self.arrays = version, len(arrays) // row - 1, arrays
        self.memory = <char*>malloc(len(arrays) + row)
        if self.memory == NULL:
            raise MemoryError()
        self.output_weights = <int16_t*>memcpy(self.memory + -<size_t>self.memory % row, <char*>arrays, len(arrays))
        self.rows = self.output_weights + UNITS

    def __dealloc__(self):
        free(self.memory)

    cdef void rate(self, Position position, const Move* moves, int count, int* ratings) noexcept nogil:
        """Of two moves, one that is rated 100 higher is e times as likely."""
        cdef MoveInputs inputs[MAX_MOVES]
        cdef Units weights = load_units(self.output_weights), sums
        cdef const int16_t* rows = self.rows
        cdef int i, slot
        position.write_move_inputs(self.version, moves, count, inputs)
        for i in range(count):
            sums = load_units(rows + UNITS * inputs[i][0])
            for slot in range(1, <int>MOVE_SLOTS):
                sums += load_units(rows + UNITS * inputs[i][slot])
            ratings[i] = rectified_product(sums, weights) >> RATING_SHIFT
            ratings[i] = max(min(ratings[i], <int>GREATEST_RATING), -GREATEST_RATING)

    def ratings(self, Position position not None):
        """By the code of each legal move, where there are several."""
        cdef Move moves[MAX_MOVES]
        cdef int ratings[MAX_MOVES]
        cdef int count = position.list_moves(moves), i
        if count < 2:
            return {}
        self.rate(position, moves, count, ratings)
        return {moves[i] & CODE_MASK: ratings[i] for i in range(count)}
