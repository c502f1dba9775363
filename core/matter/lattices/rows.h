/// Rows of four doubles: one register under AVX2, and otherwise two, which SSE2 and NEON both have. Only
/// operations that IEEE 754 defines exactly are offered.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

#ifdef __AVX2__
#include <immintrin.h>

typedef __m256d row;

INLINE row row_of(double x, double y, double z, double w) { return _mm256_setr_pd(x, y, z, w); }
INLINE row widen(const float *from) { return _mm256_cvtps_pd(_mm_loadu_ps(from)); }
INLINE row add(row a, row b) { return a + b; }
INLINE row sub(row a, row b) { return a - b; }
INLINE row mul(row a, row b) { return a * b; }
INLINE row over(row a, row b) { return a / b; }
INLINE row lesser(row a, row b) { return _mm256_min_pd(a, b); }
INLINE row greater(row a, row b) { return _mm256_max_pd(a, b); }
INLINE row root(row v) { return _mm256_sqrt_pd(v); }
INLINE row magnitude(row v) { return _mm256_andnot_pd(_mm256_set1_pd(-0.0), v); }
INLINE double lane(row v, int i) { return v[i]; }

/// A bit for each lane in which `a` is greater.
INLINE uint32_t exceeds(row a, row b) {
    return (uint32_t)_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_GT_OQ));
}

/// The first three lanes of `a`, and the last of `b`.
INLINE row with_last(row a, row b) { return _mm256_blend_pd(a, b, 8); }

INLINE void transpose(row v[4]) {
    row even01 = _mm256_unpacklo_pd(v[0], v[1]), odd01 = _mm256_unpackhi_pd(v[0], v[1]);
    row even23 = _mm256_unpacklo_pd(v[2], v[3]), odd23 = _mm256_unpackhi_pd(v[2], v[3]);
    v[0] = _mm256_permute2f128_pd(even01, even23, 0x20);
    v[1] = _mm256_permute2f128_pd(odd01, odd23, 0x20);
    v[2] = _mm256_permute2f128_pd(even01, even23, 0x31);
    v[3] = _mm256_permute2f128_pd(odd01, odd23, 0x31);
}

INLINE row load(const void *from) { return _mm256_loadu_pd(from); }
INLINE void store(void *to, row v) { _mm256_storeu_pd(to, v); }
#else
typedef double pair __attribute__((vector_size(2 * sizeof(double))));

typedef struct {
    pair low, high;
} row;

#ifdef __SSE2__
#include <emmintrin.h>

INLINE pair pair_lesser(pair a, pair b) { return _mm_min_pd(a, b); }
INLINE pair pair_greater(pair a, pair b) { return _mm_max_pd(a, b); }
INLINE pair pair_root(pair v) { return _mm_sqrt_pd(v); }
#else
INLINE pair pair_lesser(pair a, pair b) {
    return (pair){a[0] < b[0] ? a[0] : b[0], a[1] < b[1] ? a[1] : b[1]};
}
INLINE pair pair_greater(pair a, pair b) {
    return (pair){a[0] > b[0] ? a[0] : b[0], a[1] > b[1] ? a[1] : b[1]};
}
INLINE pair pair_root(pair v) { return (pair){sqrt(v[0]), sqrt(v[1])}; }
#endif

INLINE row row_of(double x, double y, double z, double w) { return (row){{x, y}, {z, w}}; }
INLINE row widen(const float *from) { return row_of(from[0], from[1], from[2], from[3]); }
INLINE row add(row a, row b) { return (row){a.low + b.low, a.high + b.high}; }
INLINE row sub(row a, row b) { return (row){a.low - b.low, a.high - b.high}; }
INLINE row mul(row a, row b) { return (row){a.low * b.low, a.high * b.high}; }
INLINE row over(row a, row b) { return (row){a.low / b.low, a.high / b.high}; }
INLINE row lesser(row a, row b) { return (row){pair_lesser(a.low, b.low), pair_lesser(a.high, b.high)}; }
INLINE row greater(row a, row b) { return (row){pair_greater(a.low, b.low), pair_greater(a.high, b.high)}; }
INLINE row root(row v) { return (row){pair_root(v.low), pair_root(v.high)}; }
INLINE row magnitude(row v) {
    return row_of(fabs(v.low[0]), fabs(v.low[1]), fabs(v.high[0]), fabs(v.high[1]));
}
INLINE double lane(row v, int i) { return i < 2 ? v.low[i & 1] : v.high[i & 1]; }

INLINE uint32_t exceeds(row a, row b) {
    return (uint32_t)((a.low[0] > b.low[0]) | (a.low[1] > b.low[1]) << 1 | (a.high[0] > b.high[0]) << 2 |
                      (a.high[1] > b.high[1]) << 3);
}

INLINE row with_last(row a, row b) { return (row){a.low, {a.high[0], b.high[1]}}; }

INLINE void transpose(row v[4]) {
    row a = v[0], b = v[1], c = v[2], d = v[3];
    v[0] = row_of(a.low[0], b.low[0], c.low[0], d.low[0]);
    v[1] = row_of(a.low[1], b.low[1], c.low[1], d.low[1]);
    v[2] = row_of(a.high[0], b.high[0], c.high[0], d.high[0]);
    v[3] = row_of(a.high[1], b.high[1], c.high[1], d.high[1]);
}

INLINE row load(const void *from) {
    pair low, high;
    memcpy(&low, from, sizeof low);
    memcpy(&high, (const char *)from + sizeof low, sizeof high);
    return (row){low, high};
}

INLINE void store(void *to, row v) {
    pair low = v.low, high = v.high;
    memcpy(to, &low, sizeof low);
    memcpy((char *)to + sizeof low, &high, sizeof high);
}
#endif

INLINE row splat(double x) { return row_of(x, x, x, x); }
INLINE double total(row v) { return (lane(v, 0) + lane(v, 1)) + (lane(v, 2) + lane(v, 3)); }

/// Of vectors that have a row for each axis.
INLINE row dot(const row a[3], const row b[3]) {
    return add(add(mul(a[0], b[0]), mul(a[1], b[1])), mul(a[2], b[2]));
}
