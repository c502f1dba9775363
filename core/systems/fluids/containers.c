/// A container's life: built, pierced, spilt and refilled.
#include "core/base/hash.h"
#include "core/base/sparse.h"
#include "core/geometry/measure.h"
#include "core/geometry/precise.h"
#include "core/geometry/shapes.h"
#include "core/matter/parts/bodies.h"
#include "core/matter/parts/parts.h"
#include "core/systems/fluids/cavity.h"
#include "core/systems/fluids/fluids.h"

enum { MOST_HOLES = 64, CAVITY_NS = 4000, PUFF_BITS = 60 };

/// The share by which the mass of a body, or of a stressed part, may lag behind. Each change wakes it.
static const float MASS_LAG = 0.01f;

/// m/s at which the gas of a broken container is seen to spread.
static const float PUFF_SPEED = 6;

static rbl_heap *heap_of(const rbl_fluids *fluids) { return &rbl_fluids_context(fluids)->heap; }

static float density_of(const rbl_container *container, const rbl_part *part) {
    double shell = rbl_dmax(part->volume - container->room, 0) * part->traits.material->density;
    return (float)((shell + container->amount * container->def.contents.density) / part->volume);
}

void rbl_fluids_add_container(rbl_fluids *fluids, uint32_t index, const rbl_hollow *def) {
    rbl_structure *structure = fluids->structure;
    rbl_heap *heap = heap_of(fluids);
    rbl_part *part = rbl_part_at(structure, index);
    rbl_container *container = rbl_alloc(heap, sizeof *container);
    *container = (rbl_container){
        index, *def,
        .cavity = rbl_polytope_copy(heap, rbl_cavity_of(structure->clipper, part->shape, def->wall))};
    container->def.contents.name = rbl_names_add(&fluids->names, heap, def->contents.name)->text;
    container->room = rbl_polytope_mass(container->cavity).volume;
    container->capacity = container->room * (def->contents.gas ? def->pressure / RBL_ATMOSPHERE : 1);
    rbl_push(heap, &fluids->containers, container);
    rbl_sparse_set(heap, &fluids->container_of, index, fluids->containers.count);
    rbl_meter_charge(&structure->context->meter, CAVITY_NS);

    double solid = rbl_part_mass(part);
    part->traits.wall = def->wall;
    rbl_fluids_refill(fluids, container);
    double change = rbl_part_mass(part) - solid;
    structure->mass_built += change;
    structure->mass_present += change;
    rbl_object_at(structure, part->traits.object)->mass += change;
}

rbl_container *rbl_fluids_container(const rbl_fluids *fluids, uint32_t part) {
    uint32_t place = rbl_sparse_get(&fluids->container_of, part);
    return place ? fluids->containers.items[place - 1] : NULL;
}

/// Widens the nearest hole in place of a new one, if the two overlap or there is no room for more.
static bool widen(const rbl_container *container, rbl_orifice hole) {
    if (!container->holes.count) return false;
    rbl_orifice *nearest = container->holes.items;
    for (rbl_orifice *other = nearest; other < container->holes.items + container->holes.count; other++)
        if (rbl_distance(other->position, hole.position) < rbl_distance(nearest->position, hole.position))
            nearest = other;
    float wider = rbl_max(nearest->radius, hole.radius);
    bool overlaps = rbl_distance(nearest->position, hole.position) < wider;
    if (!overlaps && container->holes.count < MOST_HOLES) return false;
    nearest->radius = overlaps ? wider : sqrtf(nearest->radius * nearest->radius + hole.radius * hole.radius);
    return true;
}

void rbl_fluids_pierce(rbl_fluids *fluids, rbl_container *container, rbl_vec3 position, rbl_vec3 normal,
                       float radius) {
    rbl_pose pose = rbl_part_pose(fluids->structure, rbl_part_at(fluids->structure, container->part));
    rbl_orifice hole = {rbl_pose_unapply(pose, position), rbl_unrotate(pose.rotation, normal),
                        .radius = radius};
    if (!widen(container, hole)) rbl_push(heap_of(fluids), &container->holes, hole);

    container->up = rbl_vec(0, 0, 0); // No pose has this, so the next step looks again.
    if (!container->is_watched) rbl_push(heap_of(fluids), &fluids->watched, container);
    container->is_watched = true;
}

void rbl_fluids_spill(rbl_fluids *fluids, rbl_container *container) {
    const rbl_part *part = rbl_part_at(fluids->structure, container->part);
    const rbl_fluid *fluid = &container->def.contents;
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
    rbl_resting_place place = rbl_fluids_follow(fluids, event.position, rbl_vec(0, 0, 0));
    rbl_fluids_pour(fluids, fluid, place, amount, 0);
    rbl_fluids_splash(fluids, fluid, place.position, amount);
}

void rbl_fluids_refill(rbl_fluids *fluids, rbl_container *container) {
    rbl_part *part = rbl_part_at(fluids->structure, container->part);
    rbl_fluids_stop_jets(fluids, container);
    container->holes.count = 0;
    container->amount = container->capacity * container->def.fill;
    part->traits.hollow_density = density_of(container, part);
}

void rbl_container_weigh(const rbl_fluids *fluids, const rbl_container *container, bool exactly) {
    const rbl_part *part = rbl_part_at(fluids->structure, container->part);
    bool may_lag = !exactly && (part->piece || rbl_part_is_stressed(fluids->structure, part));
    float density = density_of(container, part);
    if (part->traits.hollow_density - density > (may_lag ? MASS_LAG * density : 0))
        rbl_part_set_density(fluids->structure, container->part, density);
}

rbl_container_info rbl_container_describe(const rbl_fluids *fluids, const rbl_container *container) {
    const rbl_part *part = rbl_part_at(fluids->structure, container->part);
    // One that has been removed is full already, for when it is restored.
    double amount = rbl_part_is_present(part) ? container->amount : 0;
    rbl_container_info info = {
        .contents = &container->def.contents,
        .wall = container->def.wall,
        .liters = amount * RBL_LITERS_PER_M3,
        .capacity = container->capacity * RBL_LITERS_PER_M3,
        .holes = container->holes.count,
    };
    for (uint32_t i = 0; i < container->holes.count; i++)
        info.flow += container->holes.items[i].flow * RBL_LITERS_PER_M3;
    if (info.contents->gas) {
        info.pressure = amount > 0 ? rbl_container_pressure(container) : 0;
        return info;
    }
    rbl_pose pose = rbl_part_pose(fluids->structure, part);
    rbl_vec3 up = rbl_unrotate(pose.rotation, rbl_vec(0, 1, 0));
    info.level = pose.position.y + rbl_cavity_level(container->cavity, up, amount, container->level);
    return info;
}

uint64_t rbl_fluids_hash(const rbl_fluids *fluids, uint64_t hash) {
    for (uint32_t i = 0; i < fluids->containers.count; i++) {
        const rbl_container *container = fluids->containers.items[i];
        hash = rbl_hash(rbl_hash(hash, container->amount), container->holes.count);
    }
    for (uint32_t i = 0; i < fluids->pools.count; i++) {
        const rbl_puddle *pool = &fluids->pools.items[i];
        hash = rbl_hash(rbl_hash(hash, pool->place.position), pool->volume);
        hash = rbl_hash(rbl_hash(hash, pool->radius), pool->fire.alight);
    }
    return hash;
}
