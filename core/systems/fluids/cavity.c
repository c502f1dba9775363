#include "core/systems/fluids/cavity.h"

#include "core/geometry/measure.h"
#include "core/geometry/precise.h"

enum { MOST_ROUNDS = 60 };

/// Of the cavity's height: how closely a level is found.
static const double LEVEL_TOLERANCE = 1e-10;

const rbl_polytope *rbl_cavity_of(rbl_clipper *clipper, const rbl_polytope *shape, float wall) {
    rbl_clipper_load(clipper, shape);
    for (const rbl_face *face = shape->faces; face < shape->faces + shape->face_count; face++)
        if (!rbl_clipper_cut(clipper, (rbl_plane){face->plane.normal, face->plane.offset - wall}, face->tag))
            return NULL;
    return rbl_clipper_result(clipper);
}

/// The wetted faces and the surface close the liquid. So its volume is that of the cones from a point of the
/// surface to those faces, and the surface's area is what their areas lack of adding up to nothing.
rbl_filling rbl_cavity_fill(const rbl_polytope *cavity, rbl_vec3 up, double level) {
    rbl_dvec3 rise = rbl_widen(up), apex = rbl_dscale(rise, level / rbl_ddot(rise, rise));
    rbl_filling filling = {0, 0};
    for (const rbl_face *face = cavity->faces; face < cavity->faces + cavity->face_count; face++) {
        rbl_dvec3 twice_area = {0, 0, 0}, first = {0, 0, 0}, last = {0, 0, 0};
        rbl_dvec3 from = rbl_dsub(rbl_widen(rbl_face_corner(cavity, face, face->count - 1u)), apex);
        uint32_t count = 0;
        for (uint32_t i = 0; i < face->count; i++) {
            rbl_dvec3 to = rbl_dsub(rbl_widen(rbl_face_corner(cavity, face, i)), apex), wet[2];
            double a = rbl_ddot(from, rise), b = rbl_ddot(to, rise);
            uint32_t added = 0;
            if ((a < 0) != (b < 0)) wet[added++] = rbl_dadd_scaled(from, rbl_dsub(to, from), a / (a - b));
            if (b < 0) wet[added++] = to;
            for (uint32_t k = 0; k < added; last = wet[k++]) {
                if (count++ == 0) first = last = wet[k];
                twice_area = rbl_dadd(twice_area, rbl_dcross(rbl_dsub(last, first), rbl_dsub(wet[k], first)));
            }
            from = to;
        }
        filling.volume += rbl_ddot(first, twice_area) / 6;
        filling.area -= rbl_ddot(rise, twice_area) / 2;
    }
    return (rbl_filling){filling.volume / (1.0 + cavity->excess), filling.area / (1.0 + cavity->excess)};
}

/// Newton's method, kept between two levels that it halves whenever it would leave them.
double rbl_cavity_level(const rbl_polytope *cavity, rbl_vec3 up, double volume, double guess) {
    double low = DBL_MAX, high = -DBL_MAX;
    for (uint32_t i = 0; i < cavity->vertex_count; i++) {
        double height = rbl_ddot(rbl_widen(cavity->vertices[i]), rbl_widen(up));
        low = rbl_dmin(low, height);
        high = rbl_dmax(high, height);
    }
    if (volume <= 0) return low;
    double tolerance = LEVEL_TOLERANCE * (high - low), level = guess;
    for (int round = 0; round < MOST_ROUNDS && high - low > tolerance; round++) {
        if (!(level > low && level < high)) level = (low + high) / 2;
        rbl_filling filling = rbl_cavity_fill(cavity, up, level);
        *(filling.volume < volume ? &low : &high) = level;
        if (filling.area <= 0) continue;
        double change = (volume - filling.volume) / filling.area;
        level += change;
        if (fabs(change) <= tolerance) break;
    }
    return rbl_dmin(rbl_dmax(level, low), high);
}
