/// The fluids as a module: their step, and what they do about other modules' changes.
#include "core/systems/fluids/fluids.h"

#include "core/geometry/measure.h"
#include "core/matter/parts/parts.h"

enum { PUFF_BITS = 60 };

/// m/s at which the gas of a broken container is seen to spread.
static const float PUFF_SPEED = 6;

/// Lets out all that was in a part which is gone.
static void spill(rbl_fluids *fluids, rbl_container *container) {
    const rbl_part *part = rbl_part_at(fluids->structure, container->part);
    const rbl_fluid *fluid = container->fluid;
    double amount = container->amount;
    container->amount = 0;
    rbl_fluids_stop_jets(fluids, container);
    if (amount == 0 || part->state == RBL_PART_REMOVED) return;

    rbl_event event = {.type = RBL_EVENT_LEAK,
                       .part = {container->part},
                       .position = rbl_part_position(fluids->structure, part),
                       .liters = (float)(amount * RBL_LITERS_PER_M3)};
    rbl_emit(rbl_fluids_context(fluids), event);
    if (fluid->gas) {
        rbl_emit(rbl_fluids_context(fluids),
                 (rbl_event){.type = RBL_EVENT_DEBRIS,
                             .part = event.part,
                             .blow = RBL_BLOW_DESTROY,
                             .kind = RBL_BITS_STEAM,
                             .count = PUFF_BITS,
                             .position = event.position,
                             .radius = rbl_length(rbl_polytope_span(part->shape)) / 2,
                             .speed = PUFF_SPEED});
        return;
    }
    rbl_resting_place place = rbl_fluids_trace(fluids, event.position, rbl_vec(0, 0, 0));
    rbl_fluids_pour(fluids, fluid, place, amount, 0);
    rbl_fluids_splash(fluids, fluid, place.position, amount);
}

static void follow(rbl_fluids *fluids, const rbl_event *event) {
    rbl_container *container = rbl_fluids_container(fluids, event->part.index);
    if (!rbl_part_is_present(rbl_part_at(fluids->structure, event->part.index))) {
        spill(fluids, container);
    } else if (event->type == RBL_EVENT_HOLE && (event->through || event->depth >= container->wall)) {
        rbl_fluids_pierce(fluids, container, event->position, event->normal, event->radius);
        if (event->through)
            rbl_fluids_pierce(fluids, container, event->exit, event->exit_normal, event->radius);
    }
}

void rbl_fluids_follow(rbl_fluids *fluids) {
    for (uint32_t i = 0; i < fluids->unheeded.count; i++) {
        rbl_event event = fluids->unheeded.items[i]; // A spill logs an event, which may move them all.
        follow(fluids, &event);
    }
    fluids->unheeded.count = 0;
}

static void step(void *self) {
    rbl_fluids *fluids = self;
    if (!fluids->watched.count && !fluids->pools.count) return;
    const rbl_context *context = rbl_fluids_context(fluids);
    double rate = context->rules.rate;
    bool is_tick =
        floor(context->step * RBL_FLUID_RATE / rate) > floor((context->step - 1) * RBL_FLUID_RATE / rate);
    rbl_fluids_leak(fluids, is_tick);
    if (!is_tick) return;
    rbl_fluids_burn(fluids);
    rbl_fluids_settle_pools(fluids);
}

static void notice(void *self, const rbl_change *change) {
    rbl_fluids *fluids = self;
    rbl_container *container = rbl_fluids_container(fluids, change->part);
    if (!container) return;
    if (change->kind == RBL_CHANGE_VACATED)
        rbl_fluids_drop_container(fluids, container);
    else
        rbl_push(&rbl_fluids_context(fluids)->heap, &fluids->unheeded, *change->event);
}

static void forget_part(void *self, uint32_t part) {
    rbl_container *container = rbl_fluids_container(self, part);
    if (container) rbl_fluids_refill(self, container);
}

const rbl_module rbl_fluids_module = {
    .name = "fluids",
    .step = step,
    .phase = RBL_PHASE_HEAT,
    .notice = notice,
    .heeds = RBL_HEEDS(EVENT) | RBL_HEEDS(VACATED),
    .forget_part = forget_part,
    .transfer = rbl_fluids_transfer,
    .transfer_caches = rbl_fluids_transfer_caches,
    .validate = rbl_fluids_validate,
};
