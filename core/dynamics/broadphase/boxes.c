// Where a piece is going, and the roomy box that holds it on its way.
#include "core/dynamics/broadphase/broadphase.h"

/// A box is padded by this share of its piece's radius, and stretched to hold this many steps of travel.
static const float BOX_PADDING = 0.05f;
static const float BOX_STEPS = 2;

/// Where bodies pass through each other, a longer box makes few more pairs.
static const float LONE_BOX_STEPS = 6;

/// Of its radius: how far a piece's outline may turn before its extent is measured again.
static const float MOST_DRIFT = 0.5f;

static float half_perimeter(rbl_bounds box) { return rbl_dot(rbl_bounds_size(box), rbl_vec(1, 1, 1)); }

/// A box about a piece where it stands, however it turns by up to `angular_travel`, with `margin` to spare.
static rbl_bounds turning_bounds(const rbl_piece *piece, float angular_travel, float margin) {
    rbl_bounds box = rbl_bounds_grow(piece->extent, piece->drift + angular_travel);
    rbl_vec3 radii = {piece->collider->radius, piece->collider->radius, piece->collider->radius};
    rbl_vec3 center = rbl_point_round(piece->center);
    return rbl_bounds_grow((rbl_bounds){rbl_add(center, rbl_vec_max(box.min, rbl_negate(radii))),
                                        rbl_add(center, rbl_vec_min(box.max, radii))},
                           margin);
}

static void measure_extent(const rbl_physics *physics, rbl_piece *piece) {
    piece->extent = physics->kernels->bounds(piece->collider, &piece->basis);
    piece->drift = 0;
}

/// Returns whether the piece needed a new box. `bulge` is the part of its angular travel that moves its
/// centre.
static bool fit_box(const rbl_physics *physics, rbl_piece *piece, rbl_sweep *sweep, float bulge) {
    float radius = piece->collider->radius, padding = BOX_PADDING * radius,
          angular_travel = sweep->angular_travel - bulge;
    float margin = 0.5f * RBL_MOST_MARGIN + physics->sag + bulge;
    rbl_vec3 ahead = rbl_scale(sweep->travel, physics->def.bodies_collide ? BOX_STEPS : LONE_BOX_STEPS);
    float angular_ahead = physics->def.bodies_collide ? angular_travel : LONE_BOX_STEPS * angular_travel;
    // Its vertices are looked at only when what is known of them is not enough, and they would tell more.
    bool fills_sphere = angular_ahead >= radius - piece->collider->inner_radius;
    if (!fills_sphere && piece->drift > MOST_DRIFT * radius) measure_extent(physics, piece);
    for (;; measure_extent(physics, piece)) {
        rbl_bounds now = turning_bounds(piece, angular_travel, margin);
        rbl_bounds roomy =
            rbl_bounds_grow(rbl_bounds_sweep(turning_bounds(piece, angular_ahead, margin), ahead), padding);
        if (rbl_bounds_contain(sweep->box, rbl_bounds_sweep(now, sweep->travel)) &&
            half_perimeter(sweep->box) < 1.1f * half_perimeter(roomy))
            return false;
        if (piece->drift == 0 || fills_sphere) {
            sweep->box = roomy;
            return true;
        }
    }
}

// Gravity is left out: the margins allow for it.
bool rbl_predict_piece(const rbl_physics *physics, const rbl_body *body, uint32_t index) {
    rbl_piece *piece = &physics->pieces.items[index];
    rbl_sweep *sweep = &physics->sweeps.items[index];
    piece->turn = rbl_scale(body->motion.spin, physics->seconds);
    float radians = rbl_radians_felt(body, piece, piece->turn);
    sweep->travel = rbl_scale(body->motion.velocity, physics->seconds);
    sweep->angular_travel = rbl_angular_travel_of(piece->collider, radians);
    float bulge = 0;
    if (body->piece_count > 1) {
        // The piece's centre follows an arc. Its travel is the chord, and its angular travel takes in the
        // bulge.
        rbl_vec3 chord = rbl_sub(rbl_rotate(rbl_quat_from_turn(piece->turn), piece->arm), piece->arm);
        sweep->travel = rbl_add(sweep->travel, chord);
        bulge = rbl_length(piece->arm) * rbl_min(0.125f * radians * radians, 2);
        sweep->angular_travel += bulge;
    }
    return fit_box(physics, piece, sweep, bulge);
}
