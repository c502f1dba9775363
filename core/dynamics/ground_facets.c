/// The ground as convex facets, for sweeps.
#include "core/dynamics/ground.h"
#include "core/dynamics/ground_ray.h"

/// Some cells along one axis. Outside the field all is as at its border, so one long cell
/// stands for all those on each side.
typedef struct {
    int32_t first, last; ///< Cells, from -1 to the last sample.
    float low, high;     ///< Metres: where the first begins and the last ends.
    float origin, cell;
} cell_range;

static cell_range cells_between(float low, float high, uint32_t samples, float cell) {
    float origin = -0.5f * (float)(samples - 1) * cell, end = (float)(samples - 1);
    cell_range range = {(int32_t)floorf(rbl_clamp((low - origin) / cell, -1, end)),
                        (int32_t)floorf(rbl_clamp((high - origin) / cell, -1, end)), .origin = origin,
                        .cell = cell};
    range.low = range.first < 0 ? low - cell : origin + (float)range.first * cell;
    range.high = range.last == (int32_t)end ? high + cell : origin + (float)(range.last + 1) * cell;
    return range;
}

static float border(const cell_range *range, int32_t index) {
    if (index == range->first) return range->low;
    return index > range->last ? range->high : range->origin + (float)index * range->cell;
}

static void visit_if_in(const rbl_vec3 *points, uint32_t count, rbl_bounds bounds, rbl_hull_visitor *visit,
                        void *context) {
    float top = -FLT_MAX;
    for (uint32_t i = 0; i < count; i++) top = rbl_max(top, points[i].y);
    if (top >= bounds.min.y) visit(context, &(rbl_rounded_hull){points, count, .pose = RBL_POSE_IDENTITY});
}

void rbl_ground_visit_facets(const rbl_ground_def *ground, rbl_bounds bounds, rbl_hull_visitor *visit,
                             void *context) {
    if (!ground->present) return;
    if (!ground->heights) {
        rbl_vec3 low = rbl_bounds_grow(bounds, 1).min, high = rbl_bounds_grow(bounds, 1).max;
        const rbl_vec3 square[] = {
            {low.x, 0, low.z}, {high.x, 0, low.z}, {high.x, 0, high.z}, {low.x, 0, high.z}};
        visit_if_in(square, 4, bounds, visit, context);
        return;
    }
    cell_range columns = cells_between(bounds.min.x, bounds.max.x, ground->columns, ground->cell);
    cell_range rows = cells_between(bounds.min.z, bounds.max.z, ground->rows, ground->cell);
    for (int32_t z = rows.first; z <= rows.last; z++)
        for (int32_t x = columns.first; x <= columns.last; x++) {
            // The two triangles share the middle two corners, which are the ends of the cell's diagonal.
            const int32_t steps[4][2] = {{1, 0}, {0, 0}, {1, 1}, {0, 1}};
            rbl_vec3 corners[4];
            for (int i = 0; i < 4; i++)
                corners[i] = rbl_vec(border(&columns, x + steps[i][0]),
                                     rbl_ground_sample(ground, x + steps[i][0], z + steps[i][1]),
                                     border(&rows, z + steps[i][1]));
            visit_if_in(corners, 3, bounds, visit, context);
            visit_if_in(corners + 1, 3, bounds, visit, context);
        }
}
