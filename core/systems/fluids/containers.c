/// A container's life: built, pierced and refilled.
#include <stdio.h>

#include "core/base/sparse.h"
#include "core/geometry/measure.h"
#include "core/geometry/precise.h"
#include "core/geometry/shapes.h"
#include "core/matter/parts/parts.h"
#include "core/systems/fluids/cavity.h"
#include "core/systems/fluids/fluids.h"

enum { CAVITY_NS = 4000 };

/// The share by which the mass of a body, or of a stressed part, may lag behind. Each change wakes it.
static const float MASS_LAG = 0.01f;

/// Seconds a metre: a jet of gas reaches this times its speed and its hole's radius.
static const float GAS_REACH = 1.2f;

static rbl_heap *heap_of(const rbl_fluids *fluids) { return &rbl_fluids_context(fluids)->heap; }

static float density_of(const rbl_container *container, const rbl_part *part) {
    double shell = rbl_dmax(part->volume - container->room, 0) * part->traits.material->density;
    return (float)((shell + container->amount * container->fluid->density) / part->volume);
}

uint32_t rbl_fluids_kind_of(rbl_fluids *fluids, const rbl_fluid *fluid) {
    rbl_heap *heap = heap_of(fluids);
    char key[2 * RBL_MAX_NAME + 128];
    snprintf(key, sizeof key, "%d %a %x %a %a %a %a %s", fluid->gas, fluid->density, fluid->color,
             fluid->flame_temperature, fluid->ignition, fluid->burn_rate, fluid->pool_depth, fluid->name);
    const rbl_name *name = rbl_names_add(&fluids->kind_keys, heap, key);
    if (fluids->kinds.count < fluids->kind_keys.names.count) {
        rbl_fluid *kept = memcpy(rbl_alloc(heap, sizeof *kept), fluid, sizeof *kept);
        kept->name = rbl_copy_text(heap, fluid->name);
        rbl_push(heap, &fluids->kinds, kept);
    }
    return (uint32_t)(name - fluids->kind_keys.names.items);
}

rbl_container *rbl_fluids_list_container(rbl_fluids *fluids, uint32_t part, const rbl_hollow *def) {
    rbl_assert(def->wall > 0 && !rbl_fluids_container(fluids, part));
    rbl_heap *heap = heap_of(fluids);
    const rbl_polytope *cavity =
        rbl_cavity_of(fluids->structure->clipper, rbl_part_at(fluids->structure, part)->shape, def->wall);
    if (!cavity) return NULL;
    uint32_t kind = rbl_fluids_kind_of(fluids, &def->contents);
    rbl_container *container = rbl_alloc(heap, sizeof *container);
    *container = (rbl_container){part,
                                 fluids->kinds.items[kind],
                                 def->wall,
                                 def->fill,
                                 def->contents.gas ? def->pressure : 0,
                                 .cavity = rbl_polytope_copy(heap, cavity)};
    container->room = rbl_polytope_mass(container->cavity).volume;
    container->capacity = container->room * (def->contents.gas ? def->pressure / RBL_ATMOSPHERE : 1);
    rbl_push(heap, &fluids->containers, container);
    rbl_sparse_set(heap, &fluids->container_of, part, fluids->containers.count);
    return container;
}

void rbl_fluids_drop_container(rbl_fluids *fluids, rbl_container *container) {
    rbl_assert(!container->is_watched && !container->is_running);
    rbl_container *last = fluids->containers.items[--fluids->containers.count];
    fluids->containers.items[rbl_sparse_get(&fluids->container_of, container->part) - 1] = last;
    rbl_sparse_hand_over(&fluids->container_of, container->part, last->part);
    rbl_free(heap_of(fluids), container->holes.items);
    rbl_free(heap_of(fluids), container->cavity);
    rbl_free(heap_of(fluids), container);
}

void rbl_fluids_add_container(rbl_fluids *fluids, uint32_t index, const rbl_hollow *def) {
    rbl_structure *structure = fluids->structure;
    rbl_part *part = rbl_part_at(structure, index);
    rbl_container *container = rbl_fluids_list_container(fluids, index, def);
    rbl_assert(container);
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
    if (!overlaps && container->holes.count < RBL_MOST_HOLES) return false;
    nearest->radius = overlaps ? wider : sqrtf(nearest->radius * nearest->radius + hole.radius * hole.radius);
    return true;
}

void rbl_fluids_pierce(rbl_fluids *fluids, rbl_container *container, rbl_vec3 position, rbl_vec3 normal,
                       float radius) {
    rbl_assert(radius > 0);
    rbl_pose pose = rbl_part_pose(fluids->structure, rbl_part_at(fluids->structure, container->part));
    rbl_orifice hole = {rbl_pose_unapply(pose, position), rbl_unrotate(pose.rotation, normal),
                        .radius = radius};
    if (!widen(container, hole)) rbl_push(heap_of(fluids), &container->holes, hole);

    container->up = rbl_vec(0, 0, 0); // No pose has this, so the next step looks again.
    if (!container->is_watched) rbl_push(heap_of(fluids), &fluids->watched, container);
    container->is_watched = true;
}

void rbl_fluids_stop_jets(rbl_fluids *fluids, rbl_container *container) {
    if (!container->is_running) return;
    container->is_running = false;
    for (uint32_t i = 0; i < container->holes.count; i++) rbl_orifice_stop(&container->holes.items[i]);
    rbl_keep_if(&fluids->jets, i, fluids->jets.items[i].container != container);
}

void rbl_fluids_refill(rbl_fluids *fluids, rbl_container *container) {
    rbl_part *part = rbl_part_at(fluids->structure, container->part);
    rbl_fluids_stop_jets(fluids, container);
    container->holes.count = 0;
    container->amount = container->capacity * container->fill;
    part->traits.hollow_density = density_of(container, part);
}

void rbl_container_weigh(const rbl_fluids *fluids, const rbl_container *container, bool exactly) {
    const rbl_part *part = rbl_part_at(fluids->structure, container->part);
    rbl_assert(rbl_part_is_present(part) && part->traits.wall == container->wall);
    bool may_lag = !exactly && (part->piece || rbl_part_is_stressed(fluids->structure, part));
    float density = density_of(container, part);
    if (part->traits.hollow_density - density > (may_lag ? MASS_LAG * density : 0))
        rbl_part_set_density(fluids->structure, container->part, density);
}

double rbl_container_pressure(const rbl_container *container) {
    return RBL_ATMOSPHERE * container->amount / container->room;
}

rbl_leak rbl_fluid_jet_describe(const rbl_fluids *fluids, rbl_fluid_jet jet) {
    rbl_assert(jet.hole < jet.container->holes.count);
    const rbl_orifice *hole = &jet.container->holes.items[jet.hole];
    rbl_pose pose = rbl_part_pose(fluids->structure, rbl_part_at(fluids->structure, jet.container->part));
    rbl_leak leak = {
        .part = {jet.container->part},
        .position = rbl_pose_apply(pose, hole->position),
        .direction = rbl_rotate(pose.rotation, hole->normal),
        .landing = hole->landing.position,
        .radius = hole->radius,
        .speed = hole->speed,
        .flow = (float)(hole->flow * RBL_LITERS_PER_M3),
        .fluid = jet.container->fluid,
        .alight = hole->fire.alight,
    };
    if (leak.fluid->gas)
        leak.landing = rbl_add_scaled(leak.position, leak.direction, GAS_REACH * hole->radius * hole->speed);
    return leak;
}

rbl_container_info rbl_container_describe(const rbl_fluids *fluids, const rbl_container *container) {
    const rbl_part *part = rbl_part_at(fluids->structure, container->part);
    // One that has been removed is full already, for when it is restored.
    double amount = rbl_part_is_present(part) ? container->amount : 0;
    rbl_container_info info = {
        .contents = container->fluid,
        .wall = container->wall,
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
