/// What energy does to a material: the formulas, with no world behind them.
#pragma once

#include "rubble/material.h"
#include "rubble/vector.h"

typedef struct {
    float caliber, mass;
} rbl_projectile;

/// How far a bullet gets into a thickness, and the joules that it has left: 0 unless it gets all the way.
typedef struct {
    float depth, energy;
} rbl_penetration;

rbl_penetration rbl_penetrate(const rbl_material *material, rbl_projectile projectile, float energy,
                              float thickness);

/// The share of its energy that a bullet keeps when it glances off. `sine` is of its angle to the surface.
float rbl_ricochet_share(const rbl_material *material, float sine);

/// Metres deep, for a dent of the profile depth (1 - (d / radius)^2)^2.
float rbl_dent_depth(const rbl_material *material, float work, float radius, float thickness);
