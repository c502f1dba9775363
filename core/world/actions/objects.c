/// The calls of rubble/objects.h.
#include "core/matter/parts/objects.h"

#include "core/base/check.h"
#include "core/matter/parts/parts.h"
#include "core/world/building/build.h"
#include "core/world/world.h"

/// Returns the index of an object, or 0 with an error. The parts that a voxel grid leaves have an object too,
/// but it was never built and has no frame to move.
static uint32_t find_target(const rbl_world *world, rbl_object_id target, rbl_error *error) {
    uint32_t index = rbl_world_check_object(world, target, error);
    const rbl_object *object = rbl_object_at(&world->structure, index);
    if (!object->first_part || rbl_part_at(&world->structure, object->first_part)->origin != RBL_ORIGIN_PIECE)
        return index;
    return rbl_fail(error, RBL_BAD_INPUT, "'%s' is a voxel grid, not an object of parts", object->name);
}

rbl_release_def rbl_release_def_default(void) { return (rbl_release_def){0}; }

bool rbl_release_def_check(const rbl_release_def *def, rbl_error *error) {
    return rbl_check_motion(def->velocity, def->spin, error);
}

static bool release(rbl_world *world, const rbl_release_def *given, void *result, rbl_error *error) {
    (void)result;
    uint32_t object = find_target(world, given->target, error);
    if (!object) return false;
    rbl_object_release(&world->structure, object, (rbl_motion){given->velocity, given->spin});
    return true;
}

const rbl_release_row rbl_release_action = {
    .facts.summary = "Ungrounds an object, so that it falls.",
    .facts.phase = RBL_PHASE_SUPPORT,
    .facts.fields = {RBL_NEEDS(release, target, OBJECT, "An object, its name, or all its parts."),
                     RBL_TAKES(release, velocity, VECTOR, "Throws it, in m/s."),
                     RBL_TAKES(release, spin, VECTOR, "Sets it turning, in degrees a second.",
                               .is_angular = true)},
    .defaults = rbl_release_def_default,
    .check = rbl_release_def_check,
    .perform = release,
};

rbl_move_def rbl_move_def_default(void) { return (rbl_move_def){.pose = RBL_POSE_IDENTITY}; }

bool rbl_move_def_check(const rbl_move_def *def, rbl_error *error) {
    if (!def->has_position && !def->has_rotation)
        return rbl_fail(error, RBL_BAD_INPUT, "give position, rotation or both");
    return rbl_check_pose(def->pose, error);
}

static bool check_destination(const rbl_structure *structure, uint32_t object, rbl_pose from, rbl_pose to,
                              rbl_error *error) {
    rbl_each_part (structure, object, i) {
        const rbl_part *part = rbl_part_at(structure, i);
        rbl_vec3 arrival = rbl_pose_apply(to, rbl_pose_unapply(from, rbl_part_position(structure, part)));
        if (rbl_part_is_present(part) && !rbl_check_point("", arrival, NULL))
            return rbl_fail(error, RBL_BAD_INPUT,
                            "this would put %s out of the world, which reaches %g m each way", part->path,
                            RBL_WORLD_REACH);
    }
    return true;
}

static bool move(rbl_world *world, const rbl_move_def *given, void *result, rbl_error *error) {
    (void)result;
    uint32_t object = find_target(world, given->target, error);
    if (!object) return false;
    rbl_structure *structure = &world->structure;
    rbl_pose from = rbl_object_frame(structure, object);
    rbl_pose to = rbl_object_stands(structure, object) ? rbl_object_at(structure, object)->seat : from;
    if (given->has_position) to.position = given->pose.position;
    if (given->has_rotation) to.rotation = rbl_quat_normalize(given->pose.rotation);
    if (!check_destination(structure, object, from, to, error)) return false;
    rbl_object_move(structure, object, to);
    rbl_soil_forget(&world->soil, object);
    rbl_stress_reset_object(world->stress, object);
    return true;
}

const rbl_move_row rbl_move_action = {
    .facts.summary = "Places an object.",
    .facts.phase = RBL_PHASE_SUPPORT,
    .facts.fields = {RBL_NEEDS(move, target, OBJECT, "An object, its name, or all its parts."),
                     RBL_TAKES_AS("position", move.pose.position, VECTOR,
                                  "Where its frame goes. Default where it is.",
                                  RBL_GIVEN_IF(move.has_position)),
                     RBL_TAKES_AS("quaternion", move.pose.rotation, ROTATION,
                                  "How its frame is turned. Default as it is.",
                                  RBL_GIVEN_IF(move.has_rotation))},
    .defaults = rbl_move_def_default,
    .check = rbl_move_def_check,
    .perform = move,
};

rbl_drive_def rbl_drive_def_default(void) { return (rbl_drive_def){0}; }

bool rbl_drive_def_check(const rbl_drive_def *def, rbl_error *error) {
    return rbl_check_motion(def->velocity, def->spin, error) &&
           (def->duration == 0 || rbl_check_positive("duration", (float)def->duration, " s", error));
}

static bool was_ever_grounded(const rbl_structure *structure, uint32_t object) {
    rbl_each_part (structure, object, i) {
        const rbl_part *part = rbl_part_at(structure, i);
        if (part->was_grounded || part->traits.grounded) return true;
    }
    return false;
}

static bool drive(rbl_world *world, const rbl_drive_def *given, void *result, rbl_error *error) {
    (void)result;
    uint32_t object = find_target(world, given->target, error);
    if (!object) return false;
    if (!was_ever_grounded(&world->structure, object))
        return rbl_fail(error, RBL_BAD_INPUT,
                        "'%s' has no grounded part to drive; ground one, or use push for what is loose",
                        rbl_object_at(&world->structure, object)->name);
    rbl_drives_set(&world->drives, object, (rbl_motion){given->velocity, given->spin},
                   given->duration > 0 ? given->duration : RBL_ENDLESS_DRIVE);
    return true;
}

const rbl_drive_row rbl_drive_action = {
    .facts.summary = "Moves an object's attached parts, whatever is in their way.",
    .facts.phase = RBL_PHASE_BODIES,
    .facts.fields = {RBL_NEEDS(drive, target, OBJECT, "An object, its name, or all its parts."),
                     RBL_TAKES(drive, velocity, VECTOR, "Of its frame, in m/s. Default none."),
                     RBL_TAKES(drive, spin, VECTOR,
                               "About the origin of its frame, in degrees a second. Default none.",
                               .is_angular = true),
                     RBL_TAKES(drive, duration, DOUBLE,
                               "Seconds that it lasts. Default until the next drive.", .is_positive = true)},
    .defaults = rbl_drive_def_default,
    .check = rbl_drive_def_check,
    .perform = drive,
};

static void clear_away(rbl_world *world, uint32_t object) {
    rbl_object_remove(&world->structure, object);
    rbl_stress_reset_object(world->stress, object);
    rbl_each_part (&world->structure, object, i) rbl_world_forget_part(world, i);
    rbl_world_forget_object(world, object);
}

static bool take_away(rbl_world *world, const rbl_object_id *target, void *result, rbl_error *error) {
    (void)result;
    uint32_t object = find_target(world, *target, error);
    if (!object) return false;
    clear_away(world, object);
    rbl_slots_set_removed(&world->structure, object, true);
    return true;
}

const rbl_remove_row rbl_remove_action = {
    .facts.summary = "Takes an object away, with its debris.",
    .facts.phase = RBL_PHASE_SUPPORT,
    .facts.fields = {RBL_NEEDS_AS("target", remove, OBJECT, "An object, its name, or all its parts.")},
    .perform = take_away,
};

static bool restore(rbl_world *world, const rbl_object_id *target, void *result, rbl_error *error) {
    (void)result;
    uint32_t object = find_target(world, *target, error);
    if (!object) return false;
    clear_away(world, object);
    rbl_slots_set_removed(&world->structure, object, false);
    rbl_object_rebuild(&world->structure, object);
    rbl_ties_restore(&world->ties, object);
    rbl_stress_reset_object(world->stress, object);
    return true;
}

const rbl_restore_row rbl_restore_action = {
    .facts.summary = "Puts an object back as it was built.",
    .facts.phase = RBL_PHASE_BUILD,
    .facts.fields = {RBL_NEEDS_AS("target", restore, OBJECT, "An object, its name, or all its parts.")},
    .perform = restore,
};

rbl_part_list rbl_world_expiring_parts(const rbl_world *world) {
    return (rbl_part_list){world->structure.slots.discarded.items, world->structure.slots.expiring};
}

rbl_object_id rbl_world_find_object(const rbl_world *world, const char *name, rbl_error *error) {
    const rbl_name *found = rbl_names_find(&world->structure.object_names, "object name", name, error);
    if (found && found->uses == 1) return (rbl_object_id){rbl_object_at(&world->structure, found->value)->id};
    if (found) rbl_fail(error, RBL_BAD_INPUT, "several objects are named '%s'; give a handle", name);
    return (rbl_object_id){0};
}

rbl_object_info rbl_world_object(const rbl_world *world, rbl_object_id id) {
    uint32_t object = rbl_world_check_object(world, id, NULL);
    if (!object) return (rbl_object_info){0};
    return (rbl_object_info){.pose = rbl_object_frame(&world->structure, object),
                             .parts_added = rbl_object_at(&world->structure, object)->parts_added};
}

rbl_settlement rbl_world_settlement(const rbl_world *world, rbl_object_id id) {
    return rbl_soil_settlement(&world->soil, rbl_world_check_object(world, id, NULL));
}
