#include "core/world/events.h"

#include "core/world/world.h"

static void transfer_log(void *self, rbl_archive *archive) {
    rbl_event_log *log = self;
    rbl_transfer(archive, log->count, log->hash);
    rbl_expect(archive, log->count <= INT64_MAX);
}

const rbl_module rbl_event_log_module = {"event log", RBL_TIER_OUTCOME, .transfer = transfer_log};

static uint32_t count_kept(const rbl_kept_events *kept) { return kept->events.count - kept->expired; }

static rbl_event_generations generations_now(const rbl_world *world, const rbl_event *event) {
    return (rbl_event_generations){rbl_world_part_generation(world, event->part),
                                   rbl_world_part_generation(world, event->other)};
}

/// The event comes last, so that each has its generations even if memory runs out in between.
static void keep(rbl_world *world, const rbl_event *event) {
    rbl_push(&world->context.heap, &world->kept_events.generations, generations_now(world, event));
    rbl_push(&world->context.heap, &world->kept_events.events, *event);
}

static void notice(void *world, const rbl_change *change) { keep(world, change->event); }

/// Has an event name the part that is always gone, in place of one whose id has been freed. Doing that when
/// the event is looked at, and not when the id is freed, spares each step a search. Nobody can tell.
static rbl_event *look_at(const rbl_world *world, uint32_t index) {
    rbl_event *event = &world->kept_events.events.items[index];
    rbl_event_generations *then = &world->kept_events.generations.items[index];
    event->part = rbl_world_part_of_generation(world, event->part, then->part);
    event->other = rbl_world_part_of_generation(world, event->other, then->other);
    *then = generations_now(world, event);
    return event;
}

rbl_events rbl_world_events(const rbl_world *world, uint64_t *seen) {
    const rbl_kept_events *kept = &world->kept_events;
    uint64_t total = world->context.events.count, unseen = *seen < total ? total - *seen : 0;
    *seen = total;
    uint32_t count = unseen < count_kept(kept) ? (uint32_t)unseen : count_kept(kept);
    uint32_t first = kept->events.count - count;
    for (uint32_t i = first; i < kept->events.count; i++) look_at(world, i);
    return (rbl_events){count ? kept->events.items + first : NULL, count, unseen - count};
}

static void end_step(void *self) {
    rbl_world *world = self;
    rbl_kept_events *kept = &world->kept_events;
    memmove(kept->step_ends + 1, kept->step_ends, RBL_EVENT_STEPS * sizeof *kept->step_ends);
    kept->step_ends[0] = world->context.events.count;

    uint64_t recent = kept->step_ends[0] - kept->step_ends[RBL_EVENT_STEPS];
    uint64_t wanted = recent > kept->max_events ? recent : kept->max_events;
    if (wanted >= count_kept(kept)) return;
    uint32_t count = (uint32_t)wanted;
    kept->expired = kept->events.count - count;

    // Waiting until a third has expired bounds how often any one event is moved.
    if (kept->expired < count / 2) return;
    rbl_erase(&kept->events, 0, kept->expired);
    rbl_erase(&kept->generations, 0, kept->expired);
    kept->expired = 0;
}

/// An event says how many fields it has, so a later release may add more to the end of a type's list.
static void transfer_event(const rbl_world *world, rbl_archive *archive, rbl_event *event) {
    rbl_transfer_choice(archive, event->type, rbl_event_names);
    const rbl_field *fields = rbl_event_fields(event->type);
    uint8_t known = 0;
    while (fields[known].name) known++;
    uint8_t count = known;
    rbl_transfer(archive, event->step, count);
    rbl_expect(archive, count <= known && event->step <= world->context.step);
    for (const rbl_field *field = fields; field < fields + count; field++) {
        void *value = (char *)event + field->offset;
        rbl_transfer_bytes(archive, value, rbl_event_field_size(field));
        rbl_expect(archive, !field->choices || *(const uint32_t *)value < rbl_count_names(field->choices));
    }
    rbl_expect(archive, event->part.index <= rbl_world_part_count(world) &&
                            event->other.index <= rbl_world_part_count(world));
}

static void transfer_kept(void *self, rbl_archive *archive) {
    rbl_world *world = self;
    rbl_kept_events *kept = &world->kept_events;
    rbl_transfer_bytes(archive, kept->step_ends, sizeof kept->step_ends);
    uint32_t count = rbl_transfer_count(archive, count_kept(kept), 2 * sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        if (rbl_is_loading(archive)) {
            rbl_event event = {0};
            transfer_event(world, archive, &event);
            keep(world, &event);
        } else {
            transfer_event(world, archive, look_at(world, kept->expired + i));
        }
    }
}

static void validate(const void *self, rbl_audit *audit) {
    const rbl_world *world = self;
    const rbl_kept_events *kept = &world->kept_events;
    uint64_t total = world->context.events.count;
    rbl_require(audit, kept->generations.count == kept->events.count && kept->expired <= kept->events.count);
    rbl_require(audit, count_kept(kept) <= total && kept->step_ends[0] <= total);
    for (int i = 0; i < RBL_EVENT_STEPS; i++)
        rbl_require(audit, kept->step_ends[i + 1] <= kept->step_ends[i]);
    rbl_require(audit, count_kept(kept) >= total - kept->step_ends[RBL_EVENT_STEPS]);
}

const rbl_module rbl_kept_events_module = {
    "kept events",
    RBL_TIER_HOST,
    .step = end_step,
    .phase = RBL_PHASE_PARTICLES,
    .notice = notice,
    .heeds = RBL_HEEDS(EVENT),
    .transfer = transfer_kept,
    .validate = validate,
};
