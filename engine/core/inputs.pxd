# What a network sees of a position: a row of slots, each of which holds a feature's number, or 0.
# Only the sum of the features counts. But the network redoes each slot that differs from an earlier position's, so a
# thing should keep its slot from move to move.

from libc.stdint cimport int16_t, uint16_t, uint64_t

cdef extern from "intrinsics.h" nogil:
    # Declared as an integer so that Cython passes its operators through to C.
    ctypedef int Units "tf_units"
    Units load_units "tf_load_units"(const void* source)
    void store_units "tf_store_units"(void* target, Units units)
    Units units_of_bits "tf_units_of_bits"(uint16_t bits)
    uint64_t differing_slots "tf_differing_slots"(const uint16_t* first, const uint16_t* second)

cdef enum:
    SLOT_GROUP = 64
    MAX_SLOTS = 1024
    PLANE_FEATURES = 0  # the version of the features that are made of `write_features`' planes
    MOVE_SLOTS = 8

cdef struct Inputs:
    uint16_t slots[MAX_SLOTS]
    int count      # a multiple of SLOT_GROUP
    int bucket     # which of the network's outputs serves
    int views[2]   # by which of its tables each player sees the features; usually 0 and 1
    int16_t padding[24]  # to whole cache lines

# What a policy sees of one move, from the mover's side: a feature's number in every slot.
ctypedef uint16_t[MOVE_SLOTS] MoveInputs


cdef inline void begin_inputs(Inputs* inputs, int count, int bucket) noexcept nogil:
    inputs.count, inputs.bucket = count, bucket
    inputs.views[0], inputs.views[1] = 0, 1


cdef inline int digit(int number, int value, int base) noexcept nogil:
    """Appends a digit to a feature's number within its `Block`. Greater values count as the greatest digit."""
    return number * base + min(value, base - 1)


cdef inline Units weighted(uint64_t squares, int first, uint16_t weight) noexcept nogil:
    """For the slots of sixteen squares from the first on: the weight where the square is among these, and else 0."""
    return units_of_bits(squares >> first) & weight
