/// Measuring a sphere, capsule or cylinder, in its own space.
#pragma once

#include "core/geometry/measure.h"

static inline float rbl_round_radius(rbl_round round) { return round.ball_radius + round.disc_radius; }
static inline bool rbl_is_round(rbl_round round) { return rbl_round_radius(round) > 0; }
static inline bool rbl_is_sphere(rbl_round round) { return round.ball_radius > 0 && round.half_length == 0; }

/// How far it reaches from its centre along a unit direction, when it lies along the unit `axis`.
static inline float rbl_round_reach(rbl_round round, rbl_vec3 axis, rbl_vec3 direction) {
    float reach = round.ball_radius + round.half_length * fabsf(rbl_dot(axis, direction));
    return round.disc_radius > 0 ? reach + round.disc_radius * rbl_length(rbl_cross(axis, direction)) : reach;
}

/// The box about its centre, when it lies along the unit `axis`.
static inline rbl_bounds rbl_round_bounds(rbl_round round, rbl_vec3 axis) {
    rbl_vec3 half = rbl_add_scaled(rbl_vec(round.ball_radius, round.ball_radius, round.ball_radius),
                                   rbl_vec_abs(axis), round.half_length);
    if (round.disc_radius > 0) {
        rbl_vec3 s = rbl_mul(axis, axis), sines = {sqrtf(s.y + s.z), sqrtf(s.z + s.x), sqrtf(s.x + s.y)};
        half = rbl_add_scaled(half, sines, round.disc_radius);
    }
    return (rbl_bounds){rbl_negate(half), half};
}

/// From its centre to its lowest point, when it lies along the unit `axis`.
rbl_vec3 rbl_round_lowest(rbl_round round, rbl_vec3 axis);

rbl_mass rbl_round_mass(rbl_round round);

/// The plane that touches it where its surface is nearest to a point, which may be inside.
rbl_plane rbl_round_facing(rbl_round round, rbl_vec3 point);

/// As rbl_polytope_chord.
bool rbl_round_chord(rbl_round round, rbl_vec3 from, rbl_vec3 way, rbl_chord *chord);
