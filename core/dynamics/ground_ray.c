/// The ground is flat between the lines that part its columns, its rows and its triangles, so a ray is
/// followed from each such line to the next.
#include "core/dynamics/ground_ray.h"

#include "core/dynamics/ground.h"
#include "core/geometry/precise.h"

/// Cells by which a ray is taken to be past a line that it has just reached.
static const double PAST = 1e-6;

/// One coordinate of the field along a ray.
typedef struct {
    double start, per_metre;
} pair_sweep;

static double course_at(pair_sweep line, double distance) { return line.start + line.per_metre * distance; }

/// The distance at which it is next a whole number from `low` to `high`.
static double next_crossing(pair_sweep line, double distance, double low, double high) {
    double now = course_at(line, distance);
    if (line.per_metre > 0 && now + PAST < high)
        return ((now < low - PAST ? low : floor(now + PAST) + 1) - line.start) / line.per_metre;
    if (line.per_metre < 0 && now - PAST > low)
        return ((now > high + PAST ? high : ceil(now - PAST) - 1) - line.start) / line.per_metre;
    return INFINITY;
}

static bool meets_field(const rbl_ground_def *ground, rbl_vec3 from, rbl_vec3 direction, double reach,
                        float *distance, rbl_vec3 *normal) {
    pair_sweep column = {rbl_ground_column(ground, from.x), (double)direction.x / ground->cell};
    pair_sweep row = {rbl_ground_row(ground, from.z), (double)direction.z / ground->cell};
    pair_sweep diagonal = {column.start - row.start, column.per_metre - row.per_metre};
    double columns = ground->columns - 1, rows = ground->rows - 1;
    double near = 0, above = from.y - rbl_ground_triangle_at(ground, column.start, row.start).height;
    while (near < reach) {
        double far =
            rbl_dmin(rbl_dmin(next_crossing(column, near, 0, columns), next_crossing(row, near, 0, rows)),
                     rbl_dmin(next_crossing(diagonal, near, -rows, columns), reach));
        double then = from.y + direction.y * far -
                      rbl_ground_triangle_at(ground, course_at(column, far), course_at(row, far)).height;
        if (above < 0 || then < 0) {
            double middle = (near + far) / 2;
            rbl_ground_triangle facet =
                rbl_ground_triangle_at(ground, course_at(column, middle), course_at(row, middle));
            *distance = (float)(above < 0 ? near : near + (far - near) * above / (above - then));
            *normal = rbl_normalize(rbl_vec(-facet.slope_x, 1, -facet.slope_z));
            return true;
        }
        near = far;
        above = then;
    }
    return false;
}

bool rbl_ground_raycast(const rbl_ground_def *ground, rbl_vec3 from, rbl_vec3 direction, float reach,
                        float *distance, rbl_vec3 *normal) {
    if (!ground->present) return false;
    if (ground->heights) return meets_field(ground, from, direction, reach, distance, normal);
    if (from.y >= 0 && from.y + direction.y * reach >= 0) return false;
    *distance = from.y < 0 ? 0 : from.y / -direction.y;
    *normal = rbl_vec(0, 1, 0);
    return true;
}
