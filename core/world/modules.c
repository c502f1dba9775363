#include "core/world/modules.h"

#include "core/matter/parts/bodies.h"
#include "core/world/stages.h"
#include "core/world/world.h"

static void tell(void *context, const rbl_change *change) {
    const rbl_world *world = context;
    for (uint64_t left = world->heeders[change->kind]; left; left &= left - 1) {
        const rbl_instance *heeder = &world->modules[__builtin_ctzll(left)];
        heeder->module->notice(heeder->self, change);
    }
}

static void list_heeders(rbl_world *world) {
    _Static_assert(RBL_MOST_MODULES <= 64, "each module needs a bit");
    rbl_each_module (world, each) {
        for (int kind = 0; kind < RBL_CHANGE_KINDS; kind++)
            world->heeders[kind] |= (uint64_t)(each->module->heeds >> kind & 1) << (each - world->modules);
    }
    world->context.listener = (rbl_listener){tell, world};
}

void rbl_world_list_modules(rbl_world *world) {
    // Modules step, load and are validated in this order.
    const rbl_instance table[] = {
        // What the host gave
        {&rbl_settings_module, &world->settings}, // Before the rules, whose loading configures both solvers.
        {&rbl_life_rules_module, &world->debris},
        {&rbl_sounds_module, &world->sounds},
        {&rbl_library_module, &world->library},
        {&rbl_rules_module, world},
        {&rbl_moulds_module, &world->structure.moulds},

        // Parts
        {&rbl_clock_module, &world->context},
        {&rbl_parts_module, &world->structure},
        {&rbl_looks_module, &world->structure},
        {&rbl_new_bodies_stage, world},

        // Tools and soil
        {&rbl_tools_module, &world->tools},
        {&rbl_soil_module, &world->soil},

        // Heat, fuses and fluids
        {&rbl_thermal_module, &world->thermal},
        {&rbl_fuses_module, &world->fuses},
        {&rbl_explosions_stage, world},
        {&rbl_fluids_module, &world->fluids},

        // Stress
        {&rbl_stress_module, world->stress},
        {&rbl_overloads_stage, world},

        // Driven objects clear their way here, and move just before the bodies do
        {&rbl_drives_module, &world->drives},
        {&rbl_ramming_stage, world},

        // Lattices and voxels come before the bodies, which move with the momentum that lattices leave them
        {&rbl_lattices_module, &world->lattices},
        {&rbl_marking_stage, world},
        {&rbl_voxels_module, &world->voxels},
        {&rbl_voxel_show_module, &world->voxels},

        // Bodies
        {&rbl_bodies_module, &world->structure},
        {&rbl_ties_module, &world->ties},
        {&rbl_motion_stage, world},
        {&rbl_aftermath_stage, world},
        {&rbl_broken_ties_stage, &world->ties},

        // Damage
        {&rbl_damage_module, &world->damage},

        // The show, which only reads the outcome
        {&rbl_scenery_stage, world},
        {&rbl_queue_module, &world->queue},
        {&rbl_debris_module, &world->debris},
        {&rbl_marks_module, &world->marks},
        {&rbl_flinches_module, &world->flinches},
        {&rbl_effects_module, world},
        {&rbl_stains_module, &world->stains},
        {&rbl_plumes_module, &world->plumes},
        {&rbl_particles_module, &world->particles},

        // What waits for the host
        {&rbl_event_log_module, &world->context.events},
        {&rbl_kept_events_module, world},
        {&rbl_tracker_module, &world->tracker},
        {&rbl_slots_stage, world},

        {0},
    };
    _Static_assert(sizeof table <= sizeof world->modules, "RBL_MOST_MODULES is too small");
    memcpy(world->modules, table, sizeof table);
    list_heeders(world);
}

void rbl_world_forget_part(rbl_world *world, uint32_t part) {
    rbl_each_module (world, each)
        if (each->module->forget_part) each->module->forget_part(each->self, part);
}

void rbl_world_forget_object(rbl_world *world, uint32_t object) {
    rbl_each_module (world, each)
        if (each->module->forget_object) each->module->forget_object(each->self, object);
}

void rbl_world_audit(const rbl_world *world, rbl_audit *audit) {
    rbl_each_module (world, each) {
        audit->subject = each->module->name;
        if (each->module->validate) each->module->validate(each->self, audit);
    }
}

typedef struct {
    const rbl_world *world;
    rbl_audit audit;
} validation;

static void validate(void *context) {
    validation *self = context;
    rbl_world_audit(self->world, &self->audit);
}

bool rbl_world_validate(const rbl_world *world, rbl_error *error) {
    validation self = {world, {.error = error, .heap.allocator = world->context.heap.allocator}};
    bool is_valid = rbl_audit_run(&self.audit, validate, &self);
    rbl_heap_release(&self.audit.heap);
    return is_valid;
}
