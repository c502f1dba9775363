/// Arithmetic on 6 by 6 tiles. It is written once, in tile_kernels.h, and compiled twice; every sum is taken
/// in the same order in both builds, so they give the same bits.
#pragma once

#include <stdint.h>

/// A force and a moment, or a shift and a turn.
typedef struct {
    double at[6];
} rbl_six;

/// Column by column.
typedef struct {
    double at[6][6];
} rbl_tile;

/// `a`, `b`, `row` and `sums` are each `count` tiles in a row.
typedef struct {
    /// c -= a transpose(b)
    void (*subtract_product)(rbl_tile *c, const rbl_tile *a, const rbl_tile *b, uint32_t count);
    /// c = c inverse(transpose(pivot)), for a lower triangle whose diagonal holds reciprocals.
    void (*divide)(rbl_tile *c, const rbl_tile *pivot);
    /// y -= row x
    void (*subtract_image)(rbl_six *y, const rbl_tile *row, const rbl_six *x, uint32_t count);
    /// Adds to each column of `sums` that of `row`, multiplied entry by entry by x.
    void (*weigh)(rbl_tile *sums, const rbl_tile *row, const rbl_six *x, uint32_t count);
} rbl_tile_kernels;

extern const rbl_tile_kernels rbl_tiles_portable;

/// The portable ones again where the build is not for x86-64.
extern const rbl_tile_kernels rbl_tiles_avx2;
