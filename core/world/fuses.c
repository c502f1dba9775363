/// Explosions: what lights a fuse or opens a container, and how a blast is set off.
#include "core/matter/parts/parts.h"
#include "core/world/blasts.h"

/// By convention.
static const float JOULES_PER_KG_OF_TNT = 4.184e6f;

/// How hard the chunks of a part that explodes are thrown. A plain hit is 1.
static const float VIOLENCE = 2.5f;

/// Degrees Celsius, and seconds.
static const float FIREBALL_TEMPERATURE = 1400, FIREBALL_DURATION = 1;

static void follow_container(rbl_world *world, const rbl_event *event) {
    rbl_container *container = rbl_fluids_container(&world->fluids, event->part.index);
    if (!container) return;
    if (!rbl_part_is_present(rbl_part_at(&world->structure, event->part.index))) {
        rbl_fluids_spill(&world->fluids, container);
    } else if (event->type == RBL_EVENT_HOLE && (event->through || event->depth >= container->def.wall)) {
        rbl_fluids_pierce(&world->fluids, container, event->position, event->normal, event->radius);
        if (event->through)
            rbl_fluids_pierce(&world->fluids, container, event->exit, event->exit_normal, event->radius);
    }
}

static void follow_fuse(rbl_fuses *fuses, const rbl_event *event, double now) {
    uint32_t part = event->part.index;
    if (event->type == RBL_EVENT_HOLE && event->blow == RBL_BLOW_BULLET)
        rbl_fuses_light(fuses, part, RBL_TRIGGER_SHOT, RBL_BLOW_BULLET, now);
    if (event->type == RBL_EVENT_IGNITE) rbl_fuses_light(fuses, part, RBL_TRIGGER_HEATED, RBL_BLOW_HEAT, now);
    if (event->type != RBL_EVENT_FRACTURE) return;
    if (event->blow == RBL_BLOW_BULLET) rbl_fuses_light(fuses, part, RBL_TRIGGER_SHOT, RBL_BLOW_BULLET, now);
    rbl_fuses_light(fuses, part, RBL_TRIGGER_BROKEN, event->blow, now);
}

static void notice(void *self, const rbl_change *change) {
    rbl_world *world = self;
    rbl_event_type type = change->event->type;
    bool may_light = type == RBL_EVENT_HOLE || type == RBL_EVENT_IGNITE || type == RBL_EVENT_FRACTURE;
    if (change->part && (may_light || rbl_fluids_container(&world->fluids, change->part)))
        rbl_push(&world->context.heap, &world->blows, *change->event);
}

const rbl_module rbl_triggers_module = {.name = "triggers", .notice = notice, .heeds = RBL_HEEDS(EVENT)};

/// Each is copied, since a spill logs an event, which may move them all.
void rbl_world_follow_blows(rbl_world *world, double now) {
    for (uint32_t i = 0; i < world->blows.count; i++) {
        rbl_event event = world->blows.items[i];
        follow_fuse(&world->fuses, &event, now);
        follow_container(world, &event);
    }
    world->blows.count = 0;
}

static void light_fireball(rbl_world *world, const rbl_blast_def *blast) {
    rbl_thermal_add_source(&world->thermal, &(rbl_heat_def){.position = blast->position,
                                                            .radius = blast->fireball,
                                                            .temperature = FIREBALL_TEMPERATURE,
                                                            .duration = FIREBALL_DURATION,
                                                            .flame = true});
}

void rbl_world_set_off(rbl_world *world, const rbl_blast_def *def, uint32_t source, double now) {
    rbl_meter *meter = &world->context.meter;
    rbl_blast_def blast = rbl_blast_complete(*def);
    rbl_meter_switch(meter, RBL_PHASE_FRACTURE);
    rbl_shield_raise(&world->shield, &blast, now, source);
    rbl_matter_blast(&world->matter, &world->shield);
    rbl_meter_switch(meter, RBL_PHASE_HEAT);
    if (blast.fireball > 0) light_fireball(world, &blast);
    rbl_world_follow_blows(world, now);

    rbl_meter_switch(meter, RBL_PHASE_DEBRIS);
    rbl_debris_shove(&world->debris, &world->shield);
    rbl_world_show_blast(world, &blast);
}

static void light_hot_fuses(rbl_world *world, double now) {
    for (uint32_t i = 0; i < world->thermal.updated.count; i++) {
        uint32_t part = world->thermal.updated.items[i];
        const rbl_explosive *charge = rbl_fuses_armed(&world->fuses, part, RBL_TRIGGER_HEATED);
        if (charge && rbl_part_is_present(rbl_part_at(&world->structure, part)) &&
            rbl_thermal_read(&world->thermal, part).surface_temperature >= charge->temperature)
            rbl_fuses_light(&world->fuses, part, RBL_TRIGGER_HEATED, RBL_BLOW_HEAT, now);
    }
}

static void explode(rbl_world *world, rbl_fuse fuse) {
    rbl_blast_def blast = rbl_fuses_blast(&world->fuses, fuse.part);
    rbl_emit(&world->context,
             (rbl_event){.type = RBL_EVENT_EXPLODE,
                         .part = {fuse.part},
                         .blow = fuse.cause,
                         .position = blast.position,
                         .radius = blast.fireball > 0 ? blast.fireball : rbl_blast_fireball(&blast),
                         .energy = JOULES_PER_KG_OF_TNT * rbl_blast_like_tnt(&blast),
                         .due = (float)fuse.due});
    rbl_meter_switch(&world->context.meter, RBL_PHASE_FRACTURE);
    rbl_damage_destroy(&world->damage, fuse.part);
    for (uint32_t i = 0; i < world->damage.strikes.count; i++) {
        world->damage.strikes.items[i].blow = RBL_BLOW_BLAST;
        world->damage.strikes.items[i].violence = VIOLENCE;
    }
    rbl_world_settle_damage(world);
    rbl_world_set_off(world, &blast, fuse.part, fuse.due);
    rbl_meter_switch(&world->context.meter, RBL_PHASE_HEAT);
}

void rbl_world_step_fuses(rbl_world *world) {
    double now = rbl_world_time(world);
    rbl_world_follow_blows(world, now);
    light_hot_fuses(world, now);
    for (rbl_fuse fuse; rbl_fuses_take(&world->fuses, now, &fuse);) explode(world, fuse);
}

bool rbl_world_fuse(const rbl_world *world, rbl_part_id part, double *due) {
    const rbl_fuse *fuse = rbl_fuses_find(&world->fuses, part.index);
    if (fuse) *due = fuse->due;
    return fuse != NULL;
}
