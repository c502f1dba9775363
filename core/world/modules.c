#include "core/world/modules.h"

#include "core/world/world.h"

void rbl_world_list_modules(rbl_world *world) {
    // Modules step, load and are validated in this order.
    const rbl_instance table[] = {
        // What the host gave

        // Parts

        // Tools and soil

        // Heat, fuses and fluids

        // Stress

        // Lattices and voxels

        // Bodies

        // Damage

        // The show

        // What waits for the host

        {0},
    };
    _Static_assert(sizeof table <= sizeof world->modules, "RBL_MOST_MODULES is too small");
    memcpy(world->modules, table, sizeof table);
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
    validation self = {world, {.error = error}};
    bool is_valid = rbl_audit_run(&self.audit, validate, &self);
    rbl_heap_release(&self.audit.heap);
    return is_valid;
}
