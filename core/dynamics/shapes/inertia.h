/// How a body's mass is spread, and how that makes it turn.
#pragma once

#include "core/geometry/measure.h"

/// Sums over a body's pieces, in its frame. They are doubles so that pieces can be taken out again.
typedef struct {
    rbl_vec3 origin; ///< That the sums are about: some point near the pieces.
    double mass;
    double first[3];
    double inertia[3][3];
} rbl_moments;

typedef struct {
    rbl_quat axes;    ///< Takes the principal axes into the body's frame.
    rbl_vec3 moments; ///< kg m2 about them, ascending, and all above 0.
} rbl_inertia;

/// Adds a solid whose centre and orientation are `pose`. A negative density takes it out.
void rbl_moments_add(rbl_moments *moments, const rbl_mass *solid, rbl_pose pose, float density);

rbl_vec3 rbl_moments_center(const rbl_moments *moments);

/// About the centre of mass.
rbl_inertia rbl_moments_inertia(const rbl_moments *moments);

/// The turn by |v| radians about v.
static inline rbl_quat rbl_quat_from_turn(rbl_vec3 v) {
    // The series is good to a float's precision for small angles. Larger ones are halved, then doubled back.
    float x = 0.25f * rbl_dot(v, v), scale = 0.5f;
    uint32_t halvings = 0;
    for (; x > 0.25f && halvings < 32; halvings++) x *= 0.25f, scale *= 0.5f;
    if (x < 1e-10f) x = 0;
    float sine = scale * (1 + x * (-1 / 6.0f + x * (1 / 120.0f - x * (1 / 5040.0f))));
    float cosine = 1 + x * (-0.5f + x * (1 / 24.0f + x * (-1 / 720.0f + x * (1 / 40320.0f))));
    for (; halvings > 0; halvings--) {
        sine *= 2 * cosine;
        cosine = 2 * cosine * cosine - 1;
    }
    return (rbl_quat){v.x * sine, v.y * sine, v.z * sine, cosine};
}
