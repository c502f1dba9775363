/// The shape of the ground, as rbl_ground_def describes it.
#pragma once

#include "core/geometry/precise.h"
#include "rubble/world.h"

/// The height at (x, z), or -FLT_MAX if there is no ground.
float rbl_ground_height(const rbl_ground_def *ground, float x, float z);

/// The triangle of a height field that lies over or under a point.
typedef struct {
    double height;
    float slope_x, slope_z; ///< Metres of rise per metre.
} rbl_ground_triangle;

static inline double rbl_ground_column(const rbl_ground_def *ground, double x) {
    return x / ground->cell + 0.5 * (ground->columns - 1);
}

static inline double rbl_ground_row(const rbl_ground_def *ground, double z) {
    return z / ground->cell + 0.5 * (ground->rows - 1);
}

/// A height field's sample, or the nearest one from outside it.
static inline float rbl_ground_sample(const rbl_ground_def *ground, int32_t column, int32_t row) {
    uint32_t x = column < 0 ? 0 : (uint32_t)column, z = row < 0 ? 0 : (uint32_t)row;
    if (x >= ground->columns) x = ground->columns - 1;
    if (z >= ground->rows) z = ground->rows - 1;
    return ground->heights[z * ground->columns + x];
}

/// The cell that a column or row lies in.
static inline int32_t rbl_ground_cell(double position) {
    const double farthest = 1e9;
    if (!(fabs(position) < farthest)) return 0;
    int32_t toward_zero = (int32_t)position;
    return toward_zero - (position < toward_zero);
}

/// `column` and `row` count cells from the field's (-x, -z) corner, and may lie outside it.
static inline __attribute__((always_inline)) rbl_ground_triangle
rbl_ground_triangle_at(const rbl_ground_def *ground, double column, double row) {
    double inner_column = rbl_dmin(rbl_dmax(column, 0), ground->columns - 1.0);
    double inner_row = rbl_dmin(rbl_dmax(row, 0), ground->rows - 1.0);
    uint32_t x = (uint32_t)rbl_dmin(inner_column, ground->columns - 2.0),
             z = (uint32_t)rbl_dmin(inner_row, ground->rows - 2.0);
    double along = inner_column - x, across = inner_row - z;
    uint32_t is_ahead = along >= across;
    const float *first = ground->heights + (size_t)z * ground->columns + x;
    float middle = first[is_ahead ? 1 : ground->columns];
    const float rises[2] = {first[ground->columns + 1] - middle, middle - *first};
    float rise_x = rises[is_ahead], rise_z = rises[1 - is_ahead];
    return (rbl_ground_triangle){*first + along * rise_x + across * rise_z,
                                 inner_column == column ? rise_x / ground->cell : 0,
                                 inner_row == row ? rise_z / ground->cell : 0};
}
