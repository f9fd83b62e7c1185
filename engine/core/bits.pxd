from libc.stdint cimport uint8_t, uint64_t

ctypedef uint64_t Bitboard

cdef extern from "intrinsics.h" nogil:
    int popcount "__builtin_popcountll"(Bitboard bits)
    int lowest "__builtin_ctzll"(Bitboard bits)
    int leading_zeros "__builtin_clzll"(Bitboard bits)
    Bitboard flip_ranks "__builtin_bswap64"(Bitboard bits)
    Bitboard keep_low_bits "tf_keep_low_bits"(Bitboard bits, unsigned count)
    uint64_t high_product "tf_high_product"(uint64_t first, uint64_t second)
    void prefetch "__builtin_prefetch"(const void* address)

    # Declared as an integer so that Cython passes its operators through to C.
    ctypedef uint64_t Lanes "tf_lanes"
    Lanes load_lanes "tf_load_lanes"(const Bitboard* source)
    void store_lanes "tf_store_lanes"(Bitboard* target, Lanes lanes)
    Lanes lanes_of "tf_lanes_of"(Bitboard a, Bitboard b, Bitboard c, Bitboard d)
    Bitboard lane "tf_lane"(Lanes lanes, int index)
    Lanes count_lanes "tf_count_lanes"(Lanes lanes)
    bint any_lane "tf_any_lane"(Lanes lanes)
    unsigned empty_lanes "tf_empty_lanes"(Lanes lanes)
    Lanes filled_lanes "tf_filled_lanes"(Lanes lanes)
    Lanes bits_of_squares "tf_bits_of_squares"(const uint8_t* squares)
    Lanes transpose_quarters "tf_transpose_quarters"(Lanes lanes)

    void copy_words "tf_copy_words"(void* target, const void* source, size_t size)
    unsigned differing_bytes "tf_differing_bytes"(const void* first, const void* second)

cdef enum:
    OFF_BOARD = 64  # for `bits_of_squares`
    CACHE_LINE = 64


cdef inline Bitboard bit(int square) noexcept nogil:
    return (<Bitboard>1) << square


cdef inline bint has(Bitboard bits, int square) noexcept nogil:
    return (bits >> square) & 1


cdef inline int highest(Bitboard bits) noexcept nogil:
    return 63 ^ leading_zeros(bits)


cdef inline int pop_lowest(Bitboard* bits) noexcept nogil:
    cdef int square = lowest(bits[0])
    bits[0] &= bits[0] - 1
    return square


cdef inline Lanes spread(Bitboard bits) noexcept nogil:
    return lanes_of(bits, bits, bits, bits)


cdef inline Bitboard unite(Lanes lanes) noexcept nogil:
    return lane(lanes, 0) | lane(lanes, 1) | lane(lanes, 2) | lane(lanes, 3)


cdef inline Bitboard shared_by_lanes(Lanes lanes) noexcept nogil:
    """The squares that are in two lanes or more."""
    cdef Bitboard a = lane(lanes, 0), b = lane(lanes, 1), c = lane(lanes, 2), d = lane(lanes, 3)
    return a & b | c & d | (a | b) & (c | d)


cdef inline uint64_t sum_lanes(Lanes lanes) noexcept nogil:
    return lane(lanes, 0) + lane(lanes, 1) + lane(lanes, 2) + lane(lanes, 3)


cdef inline int popcount_lanes(Lanes lanes) noexcept nogil:
    return popcount(lane(lanes, 0)) + popcount(lane(lanes, 1)) + popcount(lane(lanes, 2)) + popcount(lane(lanes, 3))


cdef inline uint64_t scramble(uint64_t value) noexcept nogil:
    """A bijection in which every bit of the input reaches every bit of the output."""
    value *= 0x9E3779B97F4A7C15ULL
    value = (value ^ (value >> 32)) * 0xD6E8FEB86659FD93ULL
    value = (value ^ (value >> 32)) * 0xD6E8FEB86659FD93ULL
    return value ^ (value >> 32)


cdef inline uint64_t digest(uint64_t seed, const void* start, size_t size) noexcept nogil:
    """A hash of a constant number of bytes, a multiple of 16, with one multiplication for each 16."""
    cdef const uint64_t* words = <const uint64_t*>start
    cdef uint64_t first, second
    cdef size_t i
    for i in range(size // 16):
        first, second = words[2 * i] ^ seed ^ 0xD6E8FEB86659FD93ULL, words[2 * i + 1] ^ 0x9E3779B97F4A7C15ULL
        seed = first * second ^ high_product(first, second)
    return seed


cdef inline void prefetch_between(const void* start, const void* end) noexcept nogil:
    cdef size_t address = <size_t>start & -CACHE_LINE
    while address < <size_t>end:
        prefetch(<const void*>address)
        address += CACHE_LINE


cdef inline Bitboard gauge(int value, int bits) noexcept nogil:
    """The lowest `value` of so many bits: a number in a form that lets a network share what it learns among values."""
    return bit(max(min(value, bits), 0)) - 1


cdef inline Bitboard count_gauge(Bitboard squares, int bits) noexcept nogil:
    """The gauge of how many squares there are."""
    return keep_low_bits(bit(bits) - 1, popcount(squares))
