/// A bullet among parts. It lists strikes, and stores and logs what it does to surfaces.
#pragma once

#include "core/damage/causes/surface.h"

typedef struct {
    rbl_projectile projectile;
    rbl_vec3 position, direction;
    float energy;
    uint32_t last; ///< The part that it has just left, or 0.
} rbl_bullet;

/// The first part ahead of it, or 0, and its way through that.
uint32_t rbl_bullet_look_ahead(const rbl_structure *structure, const rbl_bullet *bullet, rbl_chord *chord);

/// Takes it to that part, and into, through or off it.
rbl_bullet_hit rbl_bullet_meet(rbl_damage *damage, rbl_bullet *bullet, uint32_t part, rbl_chord chord);

/// Turns it off the ground or voxels, and lists that hit, if it meets them flat enough.
bool rbl_bullet_skip(rbl_damage *damage, rbl_bullet *bullet, const rbl_spot *ground);
