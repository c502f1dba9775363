#include "core/base/check.h"
#include "core/matter/parts/bodies.h"
#include "core/matter/parts/parts.h"
#include "core/world/world.h"

/// m/s that one push may add to a body.
static const float HARDEST_PUSH = 10000;

rbl_hit_def rbl_hit_def_default(void) { return (rbl_hit_def){.damage = 1}; }

bool rbl_hit_def_check(const rbl_hit_def *def, rbl_error *error) {
    return rbl_check_range("damage", def->damage, 0, RBL_HUGE, "", error) &&
           (!def->has_from || rbl_check_vector("from", def->from, RBL_HUGE, " m", error));
}

static bool hit(rbl_world *world, const rbl_hit_def *blow, void *result, rbl_error *error) {
    (void)result, (void)error;
    rbl_damage_hit(&world->damage, blow);
    rbl_world_settle_damage(world);
    return true;
}

const rbl_hit_row rbl_hit_action = {
    .facts.phase = RBL_PHASE_FRACTURE,
    .facts.fields = {RBL_NEEDS(hit, target, PART, NULL), RBL_TAKES(hit, damage, NUMBER, NULL),
                     RBL_TAKES(hit, from, VECTOR, NULL, RBL_GIVEN_IF(hit.has_from))},
    .defaults = rbl_hit_def_default,
    .check = rbl_hit_def_check,
    .perform = hit,
};

rbl_carve_def rbl_carve_def_default(void) {
    return (rbl_carve_def){.pose = RBL_POSE_IDENTITY, .min_size = RBL_DEFAULT_MIN_SIZE};
}

static bool check_carved_shape(const rbl_carve_def *def, rbl_error *error) {
    bool has_size = def->size.x != 0 || def->size.y != 0 || def->size.z != 0;
    if (has_size == (def->radius != 0))
        return rbl_fail(error, RBL_BAD_INPUT, "give either size or radius, above 0");
    if (!has_size) return rbl_check_positive("radius", def->radius, " m", error);
    return rbl_check_positive("size.x", def->size.x, " m", error) &&
           rbl_check_positive("size.y", def->size.y, " m", error) &&
           rbl_check_positive("size.z", def->size.z, " m", error);
}

bool rbl_carve_def_check(const rbl_carve_def *def, rbl_error *error) {
    return rbl_check_pose(def->pose, error) && check_carved_shape(def, error) &&
           rbl_check_range("min_size", def->min_size, 0, RBL_WORLD_REACH, " m", error);
}

static bool carve(rbl_world *world, const rbl_carve_def *def, void *result, rbl_error *error) {
    (void)result;
    if (!rbl_world_check_room_to_carve(world, error)) return false;
    rbl_matter_carve(&world->matter, def);
    return true;
}

const rbl_carve_row rbl_carve_action = {
    .facts.summary = "Cuts a box or a sphere out of parts and voxels.",
    .facts.phase = RBL_PHASE_FRACTURE,
    .facts.fields = {RBL_NEEDS_AS("position", carve.pose.position, VECTOR, "The centre of the shape."),
                     RBL_TAKES_AS("quaternion", carve.pose.rotation, ROTATION,
                                  "How a box is turned. Default zero."),
                     RBL_TAKES(carve, size, VECTOR,
                               "Metres along the sides of a box. Give this or `radius`."),
                     RBL_TAKES(carve, radius, NUMBER, "The radius of a sphere, in metres."),
                     RBL_TAKES(carve, min_size, NUMBER,
                               "Metres. The cut goes on through a thinner sliver. Default 0.05.")},
    .defaults = rbl_carve_def_default,
    .check = rbl_carve_def_check,
    .perform = carve,
};

static bool break_part(rbl_world *world, const rbl_part_id *target, void *result, rbl_error *error) {
    (void)result, (void)error;
    rbl_damage_destroy(&world->damage, target->index);
    rbl_world_settle_damage(world);
    return true;
}

const rbl_destroy_row rbl_destroy_action = {
    .facts.summary = "Breaks a part outright, unless it is unbreakable.",
    .facts.phase = RBL_PHASE_FRACTURE,
    .facts.fields = {RBL_NEEDS_AS("target", destroy, PART, "A part, or its name or path.")},
    .perform = break_part,
};

bool rbl_push_def_check(const rbl_push_def *def, rbl_error *error) {
    return rbl_check_vector("impulse", def->impulse, RBL_HUGE, " N s", error) &&
           (!def->has_point || rbl_check_point("point", def->point, error));
}

static bool push(rbl_world *world, const rbl_push_def *shove, void *result, rbl_error *error) {
    (void)result;
    const rbl_part *part = rbl_part_at(&world->structure, shove->target.index);
    if (part->state != RBL_PART_LOOSE) return true;

    rbl_body_id body = rbl_body_of(&world->structure, shove->target.index);
    float speed = rbl_length(shove->impulse) / rbl_physics_body(world->physics, body).mass;
    if (speed > HARDEST_PUSH)
        return rbl_fail(error, RBL_OVER_LIMIT, "impulse would throw %s at %g m/s; the limit is %g",
                        part->path, speed, HARDEST_PUSH);
    rbl_physics_push(world->physics, body, shove->impulse,
                     shove->has_point ? shove->point : rbl_part_position(&world->structure, part));
    return true;
}

const rbl_push_row rbl_push_action = {
    .facts.summary = "Shoves a loose part.",
    .facts.phase = RBL_PHASE_BODIES,
    .facts.fields = {RBL_NEEDS(push, target, PART, "A part, or its name or path."),
                     RBL_NEEDS(push, impulse, VECTOR, "Newton-seconds."),
                     RBL_TAKES(push, point, VECTOR, "Where it acts. Default the part's centre of mass.",
                               RBL_GIVEN_IF(push.has_point))},
    .check = rbl_push_def_check,
    .perform = push,
};
