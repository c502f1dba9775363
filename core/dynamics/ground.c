#include "core/dynamics/ground.h"

float rbl_ground_height(const rbl_ground_def *ground, float x, float z) {
    if (!ground->present) return -FLT_MAX;
    if (!ground->heights) return 0;
    return (float)rbl_ground_triangle_at(ground, rbl_ground_column(ground, x), rbl_ground_row(ground, z))
        .height;
}
