/* The instructions that Cython cannot name. setup.py has the flags of each build. */
#ifndef TILEFISH_INTRINSICS_H
#define TILEFISH_INTRINSICS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* The kernels take constant flags, which cost nothing only if every helper is inlined. */
#if defined(NDEBUG) && defined(CYTHON_INLINE)
#undef CYTHON_INLINE
#define CYTHON_INLINE inline __attribute__((always_inline))
#endif

#ifdef TILEFISH_PEXT
#define TF_USES_PEXT 1
#define tf_pext _pext_u64
#else
#define TF_USES_PEXT 0
#define tf_pext(bits, mask) 0
#endif

#ifdef __x86_64__
#define tf_has_avx2() (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
/* AMD's processors before Zen 3 have PEXT only as slow microcode, and other makers' may too. */
#define tf_has_fast_pext() (__builtin_cpu_is("intel") \
    || (__builtin_cpu_is("amd") && !__builtin_cpu_is("amdfam15h") && !__builtin_cpu_is("amdfam17h")))
#else
#define tf_has_avx2() 0
#define tf_has_fast_pext() 0
#endif

static inline uint64_t tf_keep_low_bits(uint64_t bits, unsigned count) {
#ifdef __BMI2__
    return _bzhi_u64(bits, count);
#else
    return count < 64 ? bits & ((1ULL << count) - 1) : bits;
#endif
}

/* The upper half of a 128-bit product. */
#define tf_high_product(a, b) ((uint64_t)((unsigned __int128)(a) * (b) >> 64))

/* Four bitboards side by side: one AVX2 register, or whatever the compiler has in its place. */
typedef uint64_t tf_lanes __attribute__((vector_size(32), aligned(8), may_alias));
#define tf_load_lanes(from) (*(const tf_lanes *)(from))
#define tf_store_lanes(to, lanes) (*(tf_lanes *)(to) = (lanes))
#define tf_lanes_of(a, b, c, d) ((tf_lanes){(a), (b), (c), (d)})
#define tf_lane(lanes, index) ((lanes)[index])

/* Each lane's number of bits. */
static inline tf_lanes tf_count_lanes(tf_lanes lanes) {
#ifdef __AVX2__
    const __m256i in_nibble = _mm256_broadcastsi128_si256(_mm_set_epi64x(0x0403030203020201, 0x0302020102010100));
    __m256i low = _mm256_shuffle_epi8(in_nibble, (__m256i)(lanes & 0x0F0F0F0F0F0F0F0F));
    __m256i high = _mm256_shuffle_epi8(in_nibble, (__m256i)(lanes >> 4 & 0x0F0F0F0F0F0F0F0F));
    return (tf_lanes)_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256());
#else
    return tf_lanes_of(
        __builtin_popcountll(lanes[0]), __builtin_popcountll(lanes[1]),
        __builtin_popcountll(lanes[2]), __builtin_popcountll(lanes[3]));
#endif
}

static inline int tf_any_lane(tf_lanes lanes) {
#ifdef __AVX2__
    return !_mm256_testz_si256((__m256i)lanes, (__m256i)lanes);
#else
    return (lanes[0] | lanes[1] | lanes[2] | lanes[3]) != 0;
#endif
}

/* Rounded up to whole lanes. Compilers would copy a struct, or a loop that is not volatile, in halves of that. */
static inline void tf_copy_words(void *target, const void *source, size_t size) {
    for (size_t i = 0; i < (size + sizeof(tf_lanes) - 1) / sizeof(tf_lanes); i++)
        ((volatile tf_lanes *)target)[i] = ((const volatile tf_lanes *)source)[i];
}

/* Quarter q of lane i becomes quarter i of lane q. */
static inline tf_lanes tf_transpose_quarters(tf_lanes lanes) {
#ifdef __AVX2__
    const __m256i in_half = _mm256_broadcastsi128_si256(_mm_set_epi64x(0x0F0E0B0A07060302, 0x0D0C090805040100));
    __m256i halves = _mm256_permutevar8x32_epi32((__m256i)lanes, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
    return (tf_lanes)_mm256_shuffle_epi8(halves, in_half);
#else
    tf_lanes transposed = {0};
    for (int q = 0; q < 4; q++)
        for (int i = 0; i < 4; i++)
            transposed[q] |= (lanes[i] >> 16 * q & 0xFFFF) << 16 * i;
    return transposed;
#endif
}

/* All ones in each lane that has any bit. */
#define tf_filled_lanes(lanes) ((tf_lanes)((lanes) != 0))

/* A bit for each lane that has none. */
static inline unsigned tf_empty_lanes(tf_lanes lanes) {
#ifdef __AVX2__
    return _mm256_movemask_pd((__m256d)(lanes == 0));
#else
    return (lanes[0] == 0) | (lanes[1] == 0) << 1 | (lanes[2] == 0) << 2 | (lanes[3] == 0) << 3;
#endif
}

/* The bit of each of four squares. Square 64 has none. */
static inline tf_lanes tf_bits_of_squares(const uint8_t *squares) {
#ifdef __AVX2__
    int32_t four;
    __builtin_memcpy(&four, squares, sizeof four);
    return (tf_lanes)_mm256_sllv_epi64(_mm256_set1_epi64x(1), _mm256_cvtepu8_epi64(_mm_cvtsi32_si128(four)));
#else
    tf_lanes bits;
    for (int i = 0; i < 4; i++)
        bits[i] = (uint64_t)(squares[i] < 64) << (squares[i] & 63);
    return bits;
#endif
}

/* The greatest of some numbers, after which come seven or more that are no greater. */
static inline int tf_greatest(const int *numbers, int count) {
#ifdef __AVX2__
    __m256i eight = _mm256_loadu_si256((const __m256i *)numbers);
    for (int i = 8; i < count; i += 8)
        eight = _mm256_max_epi32(eight, _mm256_loadu_si256((const __m256i *)(numbers + i)));
    __m128i four = _mm_max_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1));
    four = _mm_max_epi32(four, _mm_shuffle_epi32(four, 0x4E));
    return _mm_cvtsi128_si32(_mm_max_epi32(four, _mm_shuffle_epi32(four, 0xB1)));
#else
    int best = numbers[0];
    for (int i = 1; i < count; i++)
        best = numbers[i] > best ? numbers[i] : best;
    return best;
#endif
}

/* A bitboard for each player. */
typedef uint64_t tf_both __attribute__((vector_size(16), aligned(8), may_alias));
#define tf_both_of(white, black) ((tf_both){(white), (black)})
#define tf_filled(both) ((tf_both)((both) != 0))

/* All sixteen bytes in reverse: the two boards change places, and each is turned upside down. */
static inline tf_both tf_reversed(tf_both both) {
#ifdef __SSSE3__
    return (tf_both)_mm_shuffle_epi8((__m128i)both, _mm_set_epi64x(0x0001020304050607, 0x08090A0B0C0D0E0F));
#else
    return tf_both_of(__builtin_bswap64(both[1]), __builtin_bswap64(both[0]));
#endif
}

/* A bit for each of sixteen bytes. */
static inline unsigned tf_differing_bytes(const void *first, const void *second) {
#ifdef __SSE2__
    return 0xFFFF ^ _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128(first), _mm_loadu_si128(second)));
#else
    unsigned found = 0;
    for (int i = 0; i < 16; i++)
        found |= (((const char *)first)[i] != ((const char *)second)[i]) << i;
    return found;
#endif
}

/* Sixteen of a network's hidden units, likewise. Unsigned, so that any network's sums wrap round and back. */
typedef uint16_t tf_units __attribute__((vector_size(32), aligned(2), may_alias));
#define tf_load_units(from) (*(const tf_units *)(from))
#define tf_store_units(to, units) (*(tf_units *)(to) = (units))

/* All ones in each unit whose bit is set. */
#define tf_unit_bits ((tf_units){1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768})
#define tf_units_of_bits(bits) ((tf_units)((tf_unit_bits & (uint16_t)(bits)) == tf_unit_bits))

/* The dot product of signed units, of which the negative ones count as zero, and their weights. */
static inline int32_t tf_rectified_product(tf_units units, tf_units weights) {
#if defined(__SSE2__)
    union { tf_units whole; __m128i halves[2]; } a = {units}, b = {weights};
    __m128i zero = _mm_setzero_si128(), sums = _mm_add_epi32(
        _mm_madd_epi16(_mm_max_epi16(a.halves[0], zero), b.halves[0]),
        _mm_madd_epi16(_mm_max_epi16(a.halves[1], zero), b.halves[1]));
    sums = _mm_add_epi32(sums, _mm_shuffle_epi32(sums, 0x4E));
    return _mm_cvtsi128_si32(_mm_add_epi32(sums, _mm_shuffle_epi32(sums, 0xB1)));
#else
    int32_t sum = 0;
    for (int i = 0; i < 16; i++)
        sum += (int16_t)units[i] > 0 ? (int16_t)units[i] * (int16_t)weights[i] : 0;
    return sum;
#endif
}

/* A bit for each of 64 slots. */
static inline uint64_t tf_differing_slots(const uint16_t *first, const uint16_t *second) {
    uint64_t same = 0;
#if defined(__AVX2__)
    for (int i = 0; i < 64; i += 32) {
        __m256i packed = _mm256_packs_epi16(
            (__m256i)(tf_load_units(first + i) == tf_load_units(second + i)),
            (__m256i)(tf_load_units(first + i + 16) == tf_load_units(second + i + 16)));
        same |= (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(packed, 0xD8)) << i;
    }
#elif defined(__SSE2__)
    const __m128i *a = (const __m128i *)first, *b = (const __m128i *)second;
    for (int i = 0; i < 8; i += 2)
        same |= (uint64_t)_mm_movemask_epi8(_mm_packs_epi16(
            _mm_cmpeq_epi16(_mm_loadu_si128(a + i), _mm_loadu_si128(b + i)),
            _mm_cmpeq_epi16(_mm_loadu_si128(a + i + 1), _mm_loadu_si128(b + i + 1)))) << 8 * i;
#else
    for (int i = 0; i < 64; i++)
        same |= (uint64_t)(first[i] == second[i]) << i;
#endif
    return ~same;
}

/* Eight of a network's weights while it is being trained. */
typedef float tf_floats __attribute__((vector_size(32), aligned(4), may_alias));

#define tf_load(from) __atomic_load_n(from, __ATOMIC_ACQUIRE)
#define tf_store(to, value) __atomic_store_n(to, value, __ATOMIC_RELEASE)
#define tf_swap(to, value) __atomic_exchange_n(to, value, __ATOMIC_SEQ_CST)
#define tf_add(to, value) __atomic_fetch_add(to, value, __ATOMIC_RELAXED)
#define tf_swap_if(to, expected, value) __sync_bool_compare_and_swap(to, expected, value)

#endif
