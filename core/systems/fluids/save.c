/// Saving, loading and checking the fluids. Cavities and the list of jets are worked out again.
#include "core/base/check.h"
#include "core/material/fluids.h"
#include "core/systems/fluids/fluids.h"

/// A figure that a fluid has no use for, such as a gas's pool depth, is not checked and may be anything.
static const rbl_fluid *transfer_fluid(rbl_fluids *fluids, rbl_archive *archive, const rbl_fluid *saved) {
    rbl_hollow holder = rbl_hollow_default();
    rbl_fluid *fluid = &holder.contents;
    if (saved) *fluid = *saved;
    fluid->name = rbl_transfer_text(archive, fluid->name);
    rbl_transfer(archive, fluid->gas, fluid->density, fluid->color, fluid->flame_temperature);
    float *unchecked[] = {&fluid->ignition, &fluid->burn_rate, &fluid->pool_depth};
    for (size_t i = 0; i < RBL_COUNT_OF(unchecked); i++)
        rbl_transfer_bytes(archive, unchecked[i], sizeof(float));
    if (!rbl_is_loading(archive)) return saved;
    rbl_require_passes(archive->audit, rbl_hollow_check(&holder, &refusal));
    uint32_t kind = rbl_fluids_kind_of(fluids, fluid);
    return fluids->kinds.items[kind];
}

static void transfer_place(rbl_archive *archive, rbl_resting_place *place) {
    rbl_transfer(archive, place->position, place->exists, place->is_raised);
    rbl_expect(archive, rbl_is_bounded(place->position));
}

static void transfer_hole(rbl_archive *archive, rbl_orifice *hole) {
    rbl_transfer(archive, hole->position, hole->normal, hole->radius, hole->speed, hole->flow,
                 hole->fire.alight, hole->fire.wet_until);
    transfer_place(archive, &hole->landing);
    rbl_expect(archive, rbl_length(hole->position) < RBL_HUGE && rbl_length(hole->normal) < 2);
    rbl_expect(archive, hole->radius < RBL_WORLD_REACH && hole->speed < RBL_HUGE);
}

/// `container` is NULL when loading.
static void transfer_container(rbl_fluids *fluids, rbl_archive *archive, rbl_container *container) {
    rbl_container given = container ? *container : (rbl_container){0};
    rbl_transfer_part(archive, fluids->structure, given.part);
    rbl_transfer(archive, given.wall, given.fill, given.pressure);
    given.fluid = transfer_fluid(fluids, archive, given.fluid);
    if (!container) {
        rbl_hollow def = {given.wall, *given.fluid, given.fill, given.pressure};
        rbl_require_passes(archive->audit, rbl_hollow_check(&def, &refusal));
        rbl_require(archive->audit, def.wall > 0 && !rbl_fluids_container(fluids, given.part));
        container = rbl_fluids_list_container(fluids, given.part, &def);
        if (!container) rbl_audit_fail(archive->audit, "a wall leaves no room inside its part");
    }
    rbl_transfer(archive, container->amount);
    rbl_transfer_each (archive, &container->holes, i) transfer_hole(archive, &container->holes.items[i]);
}

static void watch_loaded(rbl_fluids *fluids, rbl_archive *archive, rbl_container *container) {
    rbl_require(archive->audit, container && !container->is_watched);
    container->is_watched = true;
    rbl_push(archive->heap, &fluids->watched, container);
    for (uint32_t i = 0; i < container->holes.count; i++) {
        if (container->holes.items[i].flow == 0) continue;
        container->is_running = true;
        rbl_push(archive->heap, &fluids->jets, (rbl_fluid_jet){container, i});
    }
}

static void transfer_pool(rbl_fluids *fluids, rbl_archive *archive, rbl_puddle *pool) {
    const rbl_fluid *fluid = transfer_fluid(fluids, archive, pool->fluid);
    if (rbl_is_loading(archive)) pool->fluid = fluid;
    transfer_place(archive, &pool->place);
    transfer_place(archive, &pool->outlet);
    rbl_transfer(archive, pool->volume, pool->fed, pool->radius, pool->floor_radius, pool->overflows,
                 pool->has_grown, pool->fire.alight, pool->fire.wet_until);
    rbl_expect(archive, pool->volume < RBL_HUGE && pool->radius < RBL_HUGE && pool->floor_radius < RBL_HUGE);
}

void rbl_fluids_transfer(void *self, rbl_archive *archive) {
    rbl_fluids *fluids = self;
    bool is_loading = rbl_is_loading(archive);
    for (uint32_t i = 0, count = rbl_transfer_count(archive, fluids->containers.count, 1); i < count; i++)
        transfer_container(fluids, archive, is_loading ? NULL : fluids->containers.items[i]);
    for (uint32_t i = 0, count = rbl_transfer_count(archive, fluids->watched.count, 1); i < count; i++) {
        uint32_t part = is_loading ? 0 : fluids->watched.items[i]->part;
        rbl_transfer(archive, part);
        if (is_loading) watch_loaded(fluids, archive, rbl_fluids_container(fluids, part));
    }
    rbl_transfer_each (archive, &fluids->pools, i) transfer_pool(fluids, archive, &fluids->pools.items[i]);
}

/// These are all guesses and hints, for which the zeros of a new container will do.
void rbl_fluids_transfer_caches(void *self, rbl_archive *archive) {
    rbl_fluids *fluids = self;
    for (uint32_t i = 0; i < fluids->containers.count; i++) {
        rbl_container *container = fluids->containers.items[i];
        rbl_transfer(archive, container->level, container->up);
        for (uint32_t k = 0; k < container->holes.count; k++)
            rbl_transfer(archive, container->holes.items[k].pool);
    }
}

/// Returns how many of its holes are running.
static uint32_t validate_container(const rbl_fluids *fluids, const rbl_container *container,
                                   rbl_audit *audit) {
    const rbl_part *part = rbl_part_at(fluids->structure, container->part);
    rbl_require(audit, rbl_fluids_container(fluids, container->part) == container);
    rbl_require(audit, part->traits.wall == container->wall && container->room > 0);
    rbl_require(audit, container->amount >= 0 && container->amount <= container->capacity);
    rbl_require(audit, container->holes.count <= RBL_MOST_HOLES);
    rbl_require(audit, !container->is_watched || part->origin < RBL_ORIGIN_DISCARDED);
    uint32_t running = 0;
    for (uint32_t i = 0; i < container->holes.count; i++) {
        const rbl_orifice *hole = &container->holes.items[i];
        rbl_require(audit, hole->radius > 0 && hole->speed >= 0 && hole->flow >= 0);
        rbl_require(audit, !hole->fire.alight || (hole->flow > 0 && container->fluid->flame_temperature > 0));
        running += hole->flow > 0;
    }
    rbl_require(audit, container->is_running == (running > 0) && (container->is_watched || !running));
    return running;
}

static void validate_pool(const rbl_puddle *pool, rbl_audit *audit) {
    rbl_require(audit, !pool->fluid->gas && pool->place.exists);
    rbl_require(audit, pool->volume > 0 && pool->fed >= 0 && pool->radius >= 0 && pool->floor_radius >= 0);
    rbl_require(audit, !pool->fire.alight || pool->fluid->flame_temperature > 0);
    rbl_require(audit, pool->place.is_raised || !pool->overflows);
    // Pouring would never end if an outlet led back up.
    if (pool->overflows && pool->outlet.exists)
        rbl_require(audit, pool->outlet.position.y < pool->place.position.y - 0.75f * RBL_POOL_STEP);
}

void rbl_fluids_validate(const void *self, rbl_audit *audit) {
    const rbl_fluids *fluids = self;
    uint32_t running = 0, watched = 0;
    for (uint32_t i = 0; i < fluids->containers.count; i++) {
        running += validate_container(fluids, fluids->containers.items[i], audit);
        watched += fluids->containers.items[i]->is_watched;
    }
    rbl_require(audit,
                running == fluids->jets.count && watched == fluids->watched.count && !fluids->unheeded.count);
    for (uint32_t i = 0; i < fluids->jets.count; i++) {
        rbl_fluid_jet jet = fluids->jets.items[i];
        rbl_require(audit,
                    jet.hole < jet.container->holes.count && jet.container->holes.items[jet.hole].flow > 0);
    }
    for (uint32_t i = 0; i < fluids->pools.count; i++) validate_pool(&fluids->pools.items[i], audit);
}
