// The distance is by the method of Gilbert, Johnson and Keerthi: it is that from the origin to the set of all
// differences a - b, which is closed in on with a simplex of that set's points. The radii come off at the
// end, so balls and capsules are exact.
#include "core/geometry/distance.h"

#include "core/base/assert.h"
#include "core/geometry/round.h"
#include "core/geometry/simplex.h"

enum { MOST_ROUNDS = 64, MOST_ADVANCES = 48 };

/// Metres. The search ends when it is this near the true distance, and a sweep when it is NEAR_ENOUGH.
static const double TOLERANCE = 1e-9, NEAR_ENOUGH = 1e-6;

rbl_rounded_hull rbl_rounded_hull_of(const rbl_polytope *shape, rbl_pose pose) {
    static const rbl_vec3 center = {0, 0, 0};
    rbl_round round = shape->round;
    if (rbl_is_round(round))
        return (rbl_rounded_hull){&center, 1, pose, round.ball_radius, round.disc_radius, round.half_length};
    return (rbl_rounded_hull){shape->vertices, shape->vertex_count, .pose = pose};
}

rbl_rounded_hull rbl_rounded_box(rbl_bounds box, rbl_pose pose, rbl_vec3 corners[8]) {
    for (int i = 0; i < 8; i++)
        corners[i] = rbl_vec(i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                             i & 4 ? box.max.z : box.min.z);
    return (rbl_rounded_hull){corners, 8, .pose = pose};
}

/// A hull without its ball, placed in doubles.
typedef struct {
    const rbl_rounded_hull *hull;
    rbl_dvec3 origin, x, y, z;
} core;

static core core_of(const rbl_rounded_hull *hull) {
    rbl_assert(hull->count > 0 && hull->radius >= 0 && hull->disc_radius >= 0);
    rbl_mat3 axes = rbl_mat3_from_quat(hull->pose.rotation);
    return (core){hull, rbl_widen(hull->pose.position), rbl_widen(axes.x), rbl_widen(axes.y),
                  rbl_widen(axes.z)};
}

static rbl_dvec3 support(const core *self, rbl_dvec3 direction) {
    rbl_dvec3 way = {rbl_ddot(self->x, direction), rbl_ddot(self->y, direction),
                     rbl_ddot(self->z, direction)};
    uint32_t best = 0;
    double farthest = -DBL_MAX;
    for (uint32_t i = 0; i < self->hull->count; i++) {
        double along = rbl_ddot(way, rbl_widen(self->hull->points[i]));
        if (along > farthest) farthest = along, best = i;
    }
    rbl_dvec3 own = rbl_widen(self->hull->points[best]);
    own.y += copysign(self->hull->half_length, way.y);
    double across = self->hull->disc_radius > 0 ? sqrt(way.x * way.x + way.z * way.z) : 0;
    if (across > 0)
        own = rbl_dadd_scaled(own, (rbl_dvec3){way.x, 0, way.z}, self->hull->disc_radius / across);
    return rbl_dadd_scaled(rbl_dadd_scaled(rbl_dadd_scaled(self->origin, self->x, own.x), self->y, own.y),
                           self->z, own.z);
}

rbl_vec3 rbl_rounded_hull_farthest(const rbl_rounded_hull *hull, rbl_vec3 direction) {
    core self = core_of(hull);
    return rbl_add_scaled(rbl_narrow(support(&self, rbl_widen(direction))), direction, hull->radius);
}

rbl_bounds rbl_rounded_hull_bounds(const rbl_rounded_hull *hull) {
    rbl_bounds box = RBL_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < hull->count; i++)
        box = rbl_bounds_include(box, rbl_pose_apply(hull->pose, hull->points[i]));
    rbl_bounds growth = rbl_round_bounds((rbl_round){hull->half_length, hull->radius, hull->disc_radius},
                                         rbl_rotate(hull->pose.rotation, rbl_vec(0, 1, 0)));
    return (rbl_bounds){rbl_add(box.min, growth.min), rbl_add(box.max, growth.max)};
}

/// An rbl_separation in doubles.
typedef struct {
    double distance;
    rbl_dvec3 point, normal;
} gap;

static gap measure_gap(const core *a, const core *b) {
    rbl_simplex s = {.nearest = rbl_dsub(a->origin, b->origin)};
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        rbl_dvec3 way = s.nearest, on_b = support(b, way);
        rbl_simplex_vertex added = {rbl_dsub(support(a, rbl_dscale(way, -1)), on_b), on_b};
        double square = rbl_ddot(way, way), beyond = rbl_ddot(way, added.difference);
        if (s.count && square - beyond <= TOLERANCE * sqrt(square)) break;
        if (beyond <= 0 && rbl_simplex_encloses(&s, added.difference)) s.nearest = (rbl_dvec3){0, 0, 0};
        if (!rbl_simplex_add(&s, added)) break;
    }
    double length = rbl_dlength(s.nearest);
    rbl_dvec3 normal = rbl_dscale(s.nearest, length > TOLERANCE ? 1 / length : 0);
    return (gap){length - a->hull->radius - b->hull->radius,
                 rbl_dadd_scaled(rbl_simplex_witness(&s), normal, b->hull->radius), normal};
}

rbl_separation rbl_separation_of(const rbl_rounded_hull *a, const rbl_rounded_hull *b) {
    core first = core_of(a), second = core_of(b);
    gap found = measure_gap(&first, &second);
    return (rbl_separation){(float)found.distance, rbl_narrow(found.point), rbl_narrow(found.normal)};
}

typedef struct {
    core mover, target;
    rbl_dvec3 direction;
    double travelled;
    gap now;
} approach;

/// Moves on until the gap is `level`, and returns false if it never is within `reach`. The gap is a convex
/// function of the travel, so Newton's method comes at its first root from below and never oversteps.
static bool advance_to(approach *self, double level, double reach) {
    for (uint32_t round = 0; round < MOST_ADVANCES && self->now.distance > level + NEAR_ENOUGH; round++) {
        double closing = -rbl_ddot(self->now.normal, self->direction);
        // It stops a little short, where two hulls with no radius still have a normal.
        double left = self->now.distance - level - NEAR_ENOUGH / 2;
        if (!(left <= closing * (reach - self->travelled))) return false;
        self->travelled += left / closing;
        self->mover.origin = rbl_dadd_scaled(self->mover.origin, self->direction, left / closing);
        self->now = measure_gap(&self->mover, &self->target);
    }
    return true;
}

bool rbl_sweep_hull(const rbl_rounded_hull *a, rbl_vec3 direction, float reach, const rbl_rounded_hull *b,
                    rbl_separation *met) {
    approach self = {core_of(a), core_of(b), .direction = rbl_widen(direction)};
    self.now = measure_gap(&self.mover, &self.target);
    if (!advance_to(&self, 0, reach)) return false;
    double graze = rbl_min(RBL_SWEEP_GRAZE, (a->radius + b->radius) / 2);
    bool is_inside = self.travelled == 0 && self.now.distance <= -graze + NEAR_ENOUGH;
    *met = (rbl_separation){(float)self.travelled, rbl_narrow(self.now.point),
                            is_inside ? rbl_negate(direction) : rbl_narrow(self.now.normal)};
    return advance_to(&self, -graze, FLT_MAX);
}
