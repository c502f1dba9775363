#include "core/matter/parts/bodies.h"
#include "core/matter/parts/parts.h"
#include "core/matter/parts/support.h"
#include "core/world/blasts.h"
#include "core/world/world.h"

static void enter(rbl_world *world, rbl_phase phase) { rbl_meter_switch(&world->context.meter, phase); }

/// Lists the parts now, because damage may take bodies apart before they are removed.
static void list_escaped(rbl_world *world, const rbl_physics_report *report) {
    world->scratch.count = 0;
    for (uint32_t i = 0; i < report->escaped_count; i++)
        rbl_physics_visit_body(world->physics, report->escaped[i], rbl_collect,
                               &(rbl_collector){&world->context.heap, &world->scratch});
    rbl_sort_indices(world->scratch.items, world->scratch.count);
}

static void remove_escaped(rbl_world *world) {
    uint32_t *parts = world->scratch.items, count = 0;
    for (uint32_t i = 0; i < world->scratch.count; i++) {
        const rbl_part *part = rbl_part_at(&world->structure, parts[i]);
        if (!rbl_part_is_present(part)) continue;
        rbl_emit(&world->context, (rbl_event){.type = RBL_EVENT_OUT_OF_BOUNDS,
                                              .part = {parts[i]},
                                              .position = rbl_part_position(&world->structure, part),
                                              .mass = rbl_part_mass(part)});
        parts[count++] = parts[i];
    }
    rbl_support_remove(&world->structure, parts, count, RBL_PART_REMOVED);
}

static void move_bodies(rbl_world *world) {
    rbl_world_leave_marks(world); // While the parts are where the events found them.
    rbl_voxels_step(&world->voxels);
    rbl_physics_step(world->physics, rbl_step_seconds(&world->context));
    rbl_physics_report report = rbl_physics_last_step(world->physics);
    rbl_meter_charge(&world->context.meter, report.work_ns);
    list_escaped(world, &report);

    if (report.impact_count) {
        enter(world, RBL_PHASE_FRACTURE);
        rbl_damage_impacts(&world->damage, report.impacts, report.impact_count);
        rbl_world_settle_damage(world);
    }
    remove_escaped(world);
}

/// It only reads the outcome.
static void step_show(rbl_world *world) {
    enter(world, RBL_PHASE_DEBRIS);
    world->stage_has_changed = rbl_world_update_debris_surroundings(world) || world->voxels.were_edited;
    rbl_each_module (world, each) {
        if (each->module->tier != RBL_TIER_SHOW || !each->module->step) continue;
        enter(world, each->module->phase);
        each->module->step(each->self);
    }
}

static bool step(rbl_world *world, const void *def, void *result, rbl_error *error) {
    (void)def, (void)result, (void)error;
    world->context.step++;
    rbl_bodies_settle(&world->structure);
    rbl_tools_step(&world->tools);
    rbl_soil_step(&world->soil);

    enter(world, RBL_PHASE_HEAT);
    rbl_thermal_step(&world->thermal);
    rbl_world_step_fuses(world);
    rbl_fluids_step(&world->fluids);

    enter(world, RBL_PHASE_STRESS);
    rbl_world_step_stress(world);

    // Before the bodies, which must move with the momentum that lattices leave them.
    enter(world, RBL_PHASE_LATTICES);
    rbl_lattices_step(&world->lattices);

    enter(world, RBL_PHASE_BODIES);
    move_bodies(world);
    rbl_world_follow_blows(world, rbl_world_time(world));
    rbl_thermal_follow(&world->thermal);

    step_show(world);
    rbl_kept_events_module.step(world);
    rbl_tracker_step(&world->tracker);
    rbl_slots_end_step(&world->structure);
    return true;
}

bool rbl_world_step(rbl_world *world, rbl_error *error) {
    if (!rbl_world_measure(world, RBL_PHASE_SUPPORT, step, NULL, NULL, error)) return false;
    rbl_error fault;
    if (RBL_IS_VALIDATING && !rbl_world_validate(world, &fault) && fault.status == RBL_BAD_INPUT)
        rbl_panic(__FILE__, __LINE__, fault.message);
    return true;
}
