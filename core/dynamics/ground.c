#include "core/dynamics/ground.h"

rbl_ground_triangle rbl_ground_triangle_at(const rbl_ground_def *ground, double column, double row) {
    int32_t x = rbl_ground_cell(column), z = rbl_ground_cell(row);
    double along = column - x, across = row - z;
    float first = rbl_ground_sample(ground, x, z), last = rbl_ground_sample(ground, x + 1, z + 1);
    float rise_x, rise_z;
    if (along >= across) {
        float middle = rbl_ground_sample(ground, x + 1, z);
        rise_x = middle - first;
        rise_z = last - middle;
    } else {
        float middle = rbl_ground_sample(ground, x, z + 1);
        rise_x = last - middle;
        rise_z = middle - first;
    }
    return (rbl_ground_triangle){first + along * rise_x + across * rise_z, rise_x / ground->cell,
                                 rise_z / ground->cell};
}

float rbl_ground_height(const rbl_ground_def *ground, float x, float z) {
    if (!ground->present) return -FLT_MAX;
    if (!ground->heights) return 0;
    return (float)rbl_ground_triangle_at(ground, rbl_ground_column(ground, x), rbl_ground_row(ground, z))
        .height;
}
