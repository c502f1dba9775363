/// A bullet among parts. It lists strikes, and stores and logs what it does to surfaces.
#pragma once

#include "core/damage/causes/surface.h"

typedef struct {
    rbl_projectile projectile;
    rbl_vec3 position, direction;
    float energy;
    uint32_t last; ///< The part that it has just left, or 0.
} rbl_bullet;

/// The line that it is flying along.
rbl_matter_ray rbl_bullet_ray(const rbl_bullet *bullet);

/// Takes it to a part that its ray meets, and into, through or off it.
rbl_bullet_hit rbl_bullet_meet(rbl_damage *damage, rbl_bullet *bullet, uint32_t part);

/// Turns it off the ground or voxels, and lists that hit, if it meets them flat enough.
bool rbl_bullet_skip(rbl_damage *damage, rbl_bullet *bullet, const rbl_spot *ground);
