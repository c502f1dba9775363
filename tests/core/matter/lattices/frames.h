/// Lattices for tests. Each call fails the test if the world refuses.
#pragma once

#include "tests/support/worlds.h"

enum { FRAME_MOST_POINTS = 128, FRAME_MOST_LINKS = 1024 };

/// A definition with room for its points and links.
typedef struct {
    rbl_lattice_def def;
    rbl_link_def link; ///< What new links are like. At first it never snaps.
    rbl_point_def points[FRAME_MOST_POINTS];
    rbl_link_def links[FRAME_MOST_LINKS];
} frame;

void frame_begin(frame *self, float stiffness, float damping);

/// Returns its number.
uint32_t frame_point(frame *self, rbl_vec3 position, float mass);
rbl_link_def *frame_link(frame *self, uint32_t a, uint32_t b);

/// Points of 1 kg a metre apart, along x, then y, then z, each linked to all that are within 1.5 m.
void frame_block(frame *self, uint32_t nx, uint32_t ny, uint32_t nz);

rbl_lattice_id frame_add(const frame *self, rbl_world *world);

/// A world with no gravity and no ground.
rbl_world *outer_space(void);
void set_rules(rbl_world *world, rbl_rules rules);

void thrust(rbl_world *world, rbl_lattice_id lattice, uint32_t point, rbl_vec3 force, double seconds);

static inline rbl_vec3 position_of(const rbl_world *world, rbl_lattice_id lattice, uint32_t point) {
    return rbl_world_lattice_point(world, lattice, point).position;
}
