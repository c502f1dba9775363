#include "core/show/launch.h"

#include "core/matter/parts/parts.h"

// m/s, and radians a second, for a plain hit. Each is drawn from half to one and a half times this.
static const float OUTWARD_SPEED_AT_RIM = 2.4f, AWAY_SPEED = 2, SPIN = 5;
static const float UP_SPEED_AT_BOTTOM = 1.2f, UP_SPEED_AT_TOP = 3;

rbl_launch rbl_launch_begin(const rbl_structure *structure, const rbl_strike *strike) {
    const rbl_part *part = rbl_part_at(structure, strike->part);
    rbl_bounds bounds = rbl_part_bounds(structure, part);
    return (rbl_launch){
        .strike = *strike,
        .pose = part->last_pose,
        .motion = part->last_motion,
        .middle = rbl_part_position(structure, part),
        .radius = rbl_max(rbl_length(rbl_bounds_size(bounds)) / 2, FLT_EPSILON),
        .bottom = bounds.min.y,
        .height = rbl_max(rbl_bounds_size(bounds).y, FLT_EPSILON),
        .random = rbl_part_random(structure, part, "launch"),
    };
}

static float vary(rbl_launch *launch, float usual) {
    return usual * launch->strike.violence * rbl_random_range(&launch->random, 0.5f, 1.5f);
}

rbl_motion rbl_launch_motion(rbl_launch *launch, rbl_vec3 position) {
    rbl_vec3 arm = rbl_sub(position, launch->middle);
    rbl_vec3 velocity = rbl_add(launch->motion.velocity, rbl_cross(launch->motion.spin, arm));
    velocity = rbl_add_scaled(velocity, arm, vary(launch, OUTWARD_SPEED_AT_RIM) / launch->radius);
    velocity = rbl_add_scaled(velocity, launch->strike.toward, vary(launch, AWAY_SPEED));
    float up = rbl_clamp((position.y - launch->bottom) / launch->height, 0, 1);
    velocity.y += vary(launch, UP_SPEED_AT_BOTTOM + up * (UP_SPEED_AT_TOP - UP_SPEED_AT_BOTTOM));

    rbl_vec3 axis = rbl_random_direction(&launch->random);
    return (rbl_motion){velocity, rbl_add_scaled(launch->motion.spin, axis, vary(launch, SPIN))};
}
