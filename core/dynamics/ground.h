/// The shape of the ground, as rbl_ground_def describes it.
#pragma once

#include "rubble/world.h"

/// The height at (x, z), or -FLT_MAX if there is no ground.
float rbl_ground_height(const rbl_ground_def *ground, float x, float z);

/// The triangle of a height field that lies over or under a point.
typedef struct {
    double height;
    float slope_x, slope_z; ///< Metres of rise per metre.
} rbl_ground_triangle;

/// `column` and `row` count cells from the field's (-x, -z) corner, and may lie outside it.
rbl_ground_triangle rbl_ground_triangle_at(const rbl_ground_def *ground, double column, double row);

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
    return position > -farthest && position < farthest ? (int32_t)floor(position) : 0;
}
