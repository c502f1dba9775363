#include "tests/core/dynamics/rig.h"

#include <stdlib.h>

#include "core/base/cpu.h"
#include "core/dynamics/ground.h"

static void find_obstacles(const void *context, rbl_bounds bounds, rbl_item_visitor *visit, void *visitor) {
    const rig *r = context;
    for (uint32_t key = 0; key < r->obstacles.count; key++) {
        const rbl_obstacle *obstacle = &r->obstacles.items[key];
        if (obstacle->shape &&
            rbl_bounds_overlap(bounds, rbl_polytope_bounds(obstacle->shape, obstacle->pose)))
            visit(visitor, key);
    }
}

static rbl_obstacle get_obstacle(const void *context, uint32_t key) {
    return ((const rig *)context)->obstacles.items[key];
}

void rig_open(rig *r, uint32_t threads) {
    *r = (rig){.ground = {.present = true, .cell = 1},
               .random = rbl_random_stream(1, "physics"),
               .rate = 60,
               .material = {.friction = 0.5f},
               .density = DENSITY};
    r->def = (rbl_physics_def){.surroundings = {r, .find = find_obstacles, .get = get_obstacle},
                               .ground = &r->ground,
                               .ground_material = r->material,
                               .gravity = GRAVITY,
                               .bounce_speed = 1,
                               .impact_speed = 3,
                               .bodies_collide = true,
                               .use_avx2 = rbl_cpu_has_avx2()};
    r->jobs = rbl_jobs_create(&r->heap, threads, (rbl_scheduler){0});
    r->physics = rbl_physics_create(&r->heap, r->jobs, &r->def);
}

void rig_close(rig *r) {
    rbl_jobs_stop(r->jobs);
    rbl_heap_release(&r->heap);
}

void rig_reset(rig *r) {
    rbl_random random = r->random;
    rig_close(r);
    rig_open(r, 1);
    r->random = random;
}

void rig_configure(rig *r) {
    r->def.ground_material = r->material;
    rbl_physics_configure(r->physics, &r->def);
}

void rig_space(rig *r) {
    r->def.gravity = 0;
    r->ground.present = false;
    rig_configure(r);
}

void rig_field(rig *r, uint32_t samples, float cell, float (*height)(float x, float z)) {
    float *heights = rbl_alloc(&r->heap, sizeof(float) * samples * samples),
          middle = (float)(samples - 1) / 2;
    for (uint32_t row = 0; row < samples; row++)
        for (uint32_t column = 0; column < samples; column++)
            heights[row * samples + column] =
                height(((float)column - middle) * cell, ((float)row - middle) * cell);
    r->ground = (rbl_ground_def){true, .heights = heights, .columns = samples, .rows = samples, .cell = cell};
    rig_configure(r);
}

int set_up_rig(void **state) {
    *state = malloc(sizeof(rig));
    if (*state) rig_open(*state, 1);
    return !*state;
}

int tear_down_rig(void **state) {
    rig_close(*state);
    free(*state);
    return 0;
}

const rbl_polytope *box(rig *r, float x, float y, float z) {
    return rbl_shape_box(&r->heap, rbl_vec(x, y, z));
}

const rbl_polytope *rock(rig *r, rbl_vec3 size) {
    rbl_vec3 points[16];
    for (uint32_t i = 0; i < RBL_COUNT_OF(points); i++)
        points[i] = rbl_mul(rbl_random_direction(&r->random), rbl_scale(size, 0.5f));
    rbl_error error;
    const rbl_polytope *shape = rbl_shape_hull(&r->heap, points, RBL_COUNT_OF(points), &error);
    assert_non_null(shape);
    return shape;
}

rbl_piece_def make_piece(rig *r, const rbl_polytope *shape, rbl_pose pose) {
    rbl_push(&r->heap, &r->pieces, (rig_piece){shape, pose, 0});
    return (rbl_piece_def){rbl_collider_create(&r->heap, shape), pose, r->density, r->material,
                           r->pieces.count - 1};
}

rbl_body_id add_compound(rig *r, const rbl_piece_def *pieces, uint32_t count, rbl_pose pose) {
    rbl_piece_id *ids = rbl_alloc(&r->heap, count * sizeof *ids);
    rbl_body_id body =
        rbl_physics_add_body(r->physics, &(rbl_body_def){pose, .pieces = pieces, .piece_count = count}, ids);
    for (uint32_t i = 0; i < count; i++) r->pieces.items[pieces[i].user].id = ids[i];
    rbl_free(&r->heap, ids);
    return body;
}

rbl_body_id add_body(rig *r, const rbl_polytope *shape, rbl_pose pose) {
    rbl_piece_def piece = make_piece(r, shape, RBL_POSE_IDENTITY);
    return add_compound(r, &piece, 1, pose);
}

rbl_body_id throw_body(rig *r, const rbl_polytope *shape, rbl_pose pose, rbl_vec3 velocity, rbl_vec3 spin) {
    rbl_body_id body = add_body(r, shape, pose);
    rbl_physics_set_motion(r->physics, body, (rbl_motion){velocity, spin});
    return body;
}

uint32_t add_obstacle(rig *r, const rbl_polytope *shape, rbl_pose pose) {
    rbl_push(&r->heap, &r->obstacles, (rbl_obstacle){shape, pose, .material = r->material});
    rbl_physics_obstacle_added(r->physics, r->obstacles.count - 1, rbl_polytope_bounds(shape, pose));
    return r->obstacles.count - 1;
}

void remove_obstacle(rig *r, uint32_t key) {
    r->obstacles.items[key].shape = NULL;
    rbl_physics_obstacle_removed(r->physics, key);
}

typedef struct {
    const rbl_physics *physics;
    rbl_audit audit;
} validation;

static void validate(void *context) {
    validation *self = context;
    rbl_physics_validate(self->physics, &self->audit);
}

void assert_valid(const rig *r) {
    rbl_error error;
    validation self = {r->physics, {.subject = "solver", .error = &error}};
    bool is_valid = rbl_audit_run(&self.audit, validate, &self);
    rbl_heap_release(&self.audit.heap);
    if (!is_valid) fail_msg("%s", error.message);
}

void step(rig *r) {
    for (uint32_t key = 0; key < r->obstacles.count; key++) {
        rbl_obstacle *obstacle = &r->obstacles.items[key];
        if (!obstacle->shape || rbl_length(obstacle->velocity) == 0) continue;
        obstacle->pose.position = rbl_add_scaled(obstacle->pose.position, obstacle->velocity, 1 / r->rate);
        rbl_physics_obstacle_moved(r->physics, key, rbl_polytope_bounds(obstacle->shape, obstacle->pose));
    }
    rbl_physics_step(r->physics, 1 / r->rate);
    if (RBL_IS_VALIDATING) assert_valid(r);
    rbl_physics_report report = rbl_physics_last_step(r->physics);
    for (uint32_t i = 0; i < report.impact_count; i++) rbl_push(&r->heap, &r->impacts, report.impacts[i]);
}

void run(rig *r, float seconds) {
    for (int steps = (int)(seconds * r->rate + 0.5f); steps > 0; steps--) step(r);
}

double energy_of(const rig *r, uint32_t count) {
    double energy = rbl_physics_kinetic_energy(r->physics);
    for (rbl_body_id body = 1; body <= count; body++)
        energy += (double)state_of(r, body).mass * r->def.gravity * state_of(r, body).center.y;
    return energy;
}

typedef struct {
    const rig *r;
    rbl_pose pose;
    float lowest;
} sounding;

static void sound_piece(void *context, uint32_t user) {
    sounding *s = context;
    const rig_piece *piece = &s->r->pieces.items[user];
    for (uint32_t i = 0; i < piece->shape->vertex_count; i++) {
        rbl_vec3 p = rbl_pose_apply(rbl_pose_mul(s->pose, piece->pose), surface_point(piece->shape, i));
        s->lowest = rbl_min(p.y - rbl_ground_height(&s->r->ground, p.x, p.z), s->lowest);
    }
}

float lowest_corner(const rig *r, rbl_body_id body) {
    sounding s = {r, state_of(r, body).pose, FLT_MAX};
    rbl_physics_visit_body(r->physics, body, sound_piece, &s);
    return s.lowest;
}
