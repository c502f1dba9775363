#include "core/geometry/round.h"

#include "core/base/assert.h"
#include "rubble/maths.h"

// A cylinder, and for a capsule two half balls. Each of those has its centre of mass 3/8 of the radius
// beyond the end that it caps.
rbl_mass rbl_round_mass(rbl_round round) {
    rbl_assert(rbl_is_round(round));
    double r = rbl_round_radius(round), h = round.half_length;
    double tube = 2 * RBL_PI * r * r * h, ball = round.ball_radius > 0 ? 4 * RBL_PI / 3 * r * r * r : 0;
    float along = (float)((tube / 2 + 0.4 * ball) * r * r);
    float across = (float)(tube * (r * r / 4 + h * h / 3) + ball * (0.4 * r * r + h * h + 0.75 * h * r));
    return (rbl_mass){(float)(tube + ball), .inertia = {{across, 0, 0}, {0, along, 0}, {0, 0, across}}};
}

rbl_vec3 rbl_round_lowest(rbl_round round, rbl_vec3 axis) {
    rbl_vec3 down = {0, -1, 0}, out = rbl_cross(rbl_cross(axis, down), axis);
    rbl_vec3 end =
        rbl_add_scaled(rbl_scale(down, round.ball_radius), axis, -copysignf(round.half_length, axis.y));
    return rbl_add_scaled(end, out, round.disc_radius / rbl_max(rbl_length(out), 1e-6f));
}

rbl_plane rbl_round_facing(rbl_round round, rbl_vec3 point) {
    float out = sqrtf(point.x * point.x + point.z * point.z);
    rbl_vec3 outward = out > 0 ? rbl_vec(point.x / out, 0, point.z / out) : rbl_vec(1, 0, 0);
    rbl_vec3 endward = {0, point.y < 0 ? -1.0f : 1.0f, 0};
    float past_side = out - round.disc_radius, past_end = fabsf(point.y) - round.half_length;
    rbl_vec3 normal = past_side > 0 && past_end > 0
                          ? rbl_normalize(rbl_add_scaled(rbl_scale(outward, past_side), endward, past_end))
                      : past_end > past_side ? endward
                                             : outward;
    return (rbl_plane){normal, rbl_round_reach(round, rbl_vec(0, 1, 0), normal)};
}

/// Distances along a line. It is empty if `enter` is above `leave`.
typedef struct {
    double enter, leave;
} stretch;

static const stretch NOWHERE = {INFINITY, -INFINITY}, EVERYWHERE = {-INFINITY, INFINITY};

/// Where a line is within `radius` of the origin. It is worked out from the nearest point, which loses no
/// digits when the line starts far away.
static stretch within(rbl_dvec3 from, rbl_dvec3 way, double radius) {
    double rate = rbl_ddot(way, way);
    if (rate == 0) return rbl_ddot(from, from) <= radius * radius ? EVERYWHERE : NOWHERE;
    double middle = -rbl_ddot(from, way) / rate;
    rbl_dvec3 nearest = rbl_dadd_scaled(from, way, middle);
    double square = (radius * radius - rbl_ddot(nearest, nearest)) / rate;
    return square < 0 ? NOWHERE : (stretch){middle - sqrt(square), middle + sqrt(square)};
}

bool rbl_round_chord(rbl_round round, rbl_vec3 from, rbl_vec3 way, rbl_chord *chord) {
    rbl_dvec3 start = rbl_widen(from), along = rbl_widen(way);
    stretch side =
        within((rbl_dvec3){from.x, 0, from.z}, (rbl_dvec3){way.x, 0, way.z}, rbl_round_radius(round));
    if (side.enter > side.leave) return false;
    stretch ends = within((rbl_dvec3){0, from.y, 0}, (rbl_dvec3){0, way.y, 0}, round.half_length);
    stretch all = {rbl_dmax(side.enter, ends.enter), rbl_dmin(side.leave, ends.leave)};
    if (all.enter > all.leave) all = NOWHERE;
    for (int end = -1; end <= 1 && round.ball_radius > 0; end += 2) {
        stretch ball = within(rbl_dadd_scaled(start, (rbl_dvec3){0, round.half_length, 0}, end), along,
                              round.ball_radius);
        all = (stretch){rbl_dmin(all.enter, ball.enter), rbl_dmax(all.leave, ball.leave)};
    }
    if (all.leave < 0) return false;
    *chord =
        (rbl_chord){0, (float)all.leave, rbl_negate(way),
                    rbl_round_facing(round, rbl_narrow(rbl_dadd_scaled(start, along, all.leave))).normal};
    if (all.enter <= 0) return true;
    chord->enter = (float)all.enter;
    chord->enter_normal =
        rbl_round_facing(round, rbl_narrow(rbl_dadd_scaled(start, along, all.enter))).normal;
    return true;
}
