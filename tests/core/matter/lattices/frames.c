#include "tests/core/matter/lattices/frames.h"

void frame_begin(frame *self, float stiffness, float damping) {
    self->def = rbl_lattice_def_default();
    self->def.points = self->points;
    self->def.links = self->links;
    self->link = (rbl_link_def){.stiffness = stiffness, .damping = damping, .break_strain = 1e9f};
}

uint32_t frame_point(frame *self, rbl_vec3 position, float mass) {
    assert_true(self->def.point_count < FRAME_MOST_POINTS);
    self->points[self->def.point_count] = (rbl_point_def){.position = position, .mass = mass};
    return ++self->def.point_count;
}

rbl_link_def *frame_link(frame *self, uint32_t a, uint32_t b) {
    assert_true(self->def.link_count < FRAME_MOST_LINKS);
    rbl_link_def *link = &self->links[self->def.link_count++];
    *link = self->link;
    link->a = a;
    link->b = b;
    return link;
}

void frame_block(frame *self, uint32_t nx, uint32_t ny, uint32_t nz) {
    for (uint32_t i = 0; i < nx * ny * nz; i++) {
        uint32_t x = i % nx, y = i / nx % ny, z = i / nx / ny;
        rbl_vec3 position = rbl_vec((float)x, (float)y, (float)z);
        uint32_t point = frame_point(self, position, 1);
        for (uint32_t other = 1; other < point; other++)
            if (rbl_distance(self->points[other - 1].position, position) < 1.5f)
                frame_link(self, other, point);
    }
}

rbl_lattice_id frame_add(const frame *self, rbl_world *world) {
    rbl_error error;
    rbl_lattice_id id = rbl_world_add_lattice(world, &self->def, &error);
    if (!id.index) fail_msg("%s", error.message);
    return id;
}

void set_rules(rbl_world *world, rbl_rules rules) {
    rbl_error error;
    if (!rbl_world_set_rules(world, &rules, &error)) fail_msg("%s", error.message);
}

rbl_world *outer_space(void) {
    rbl_world *world = world_with("off");
    set_rules(world, (rbl_rules){.rate = 60});
    return world;
}

void thrust(rbl_world *world, rbl_lattice_id lattice, uint32_t point, rbl_vec3 force, double seconds) {
    rbl_error error;
    if (!rbl_world_thrust(world, &(rbl_thrust_def){lattice, point, force, seconds}, &error))
        fail_msg("%s", error.message);
}
