/// A step, which is a walk over the table of modules.
#include "core/world/world.h"

static bool step(rbl_world *world, const void *def, void *result, rbl_error *error) {
    (void)def, (void)result, (void)error;
    rbl_meter *meter = &world->context.meter;
    world->context.step++;
    rbl_each_module (world, each) {
        if (!each->module->step) continue;
        if (meter->phase != each->module->phase) rbl_meter_switch(meter, each->module->phase);
        each->module->step(each->self);
    }
    return true;
}

bool rbl_world_step(rbl_world *world, rbl_error *error) {
    if (!rbl_world_measure(world, RBL_PHASE_SUPPORT, step, NULL, NULL, error)) return false;
    rbl_error fault;
    if (RBL_IS_VALIDATING && !rbl_world_validate(world, &fault) && fault.status == RBL_BAD_INPUT)
        rbl_panic(__FILE__, __LINE__, fault.message);
    return true;
}
