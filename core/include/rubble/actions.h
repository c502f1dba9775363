/// Things done to a world. When one returns, health, bonds and support are up to date.
/// An action on a part that is gone does nothing, and is no error. Points are in world space.
#pragma once

#include "rubble/world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    rbl_part_id target;
    float damage;  ///< Hit points, 0 or more; 0 only flashes and shakes. Default 1.
    bool has_from; ///< Without an attacker, chunks fly evenly outward.
    rbl_vec3 from; ///< The attacker. The part shakes, and its chunks fly, away from here.
} rbl_hit_def;

rbl_hit_def rbl_hit_def_default(void);
bool rbl_world_hit(rbl_world *world, const rbl_hit_def *def, rbl_error *error);

#define RBL_DEFAULT_MIN_SIZE 0.05f

/// A box if it has a size, or a sphere if it has a radius.
typedef struct {
    rbl_pose pose;  ///< Of its centre.
    rbl_vec3 size;  ///< Metres, each above 0.
    float radius;   ///< Metres, above 0. The sphere has 26 facets.
    float min_size; ///< Metres, 0 or more. The cut goes on through a thinner sliver. Default 0.05.
} rbl_carve_def;

rbl_carve_def rbl_carve_def_default(void);

/// Splits each part that the shape reaches into convex pieces, and breaks those inside it. It passes over
/// unbreakable parts. It removes the voxels whose middles are inside it.
bool rbl_world_carve(rbl_world *world, const rbl_carve_def *def, rbl_error *error);

/// Breaks a part outright, unless it is unbreakable.
bool rbl_world_break(rbl_world *world, rbl_part_id target, rbl_error *error);

typedef struct {
    rbl_part_id target;
    rbl_vec3 impulse; ///< Newton-seconds.
    bool has_point;   ///< Without one it acts at the part's centre of mass.
    rbl_vec3 point;
} rbl_push_def;

/// Shoves the body of a loose part. An attached part does not move.
bool rbl_world_push(rbl_world *world, const rbl_push_def *def, rbl_error *error);

/// Each says whether the call of the same name would take these values, whatever the target, so that an
/// action which is kept for later can be refused now.
bool rbl_hit_def_check(const rbl_hit_def *def, rbl_error *error);
bool rbl_carve_def_check(const rbl_carve_def *def, rbl_error *error);
bool rbl_push_def_check(const rbl_push_def *def, rbl_error *error);

#ifdef __cplusplus
}
#endif
