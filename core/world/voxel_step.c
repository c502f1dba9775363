/// The voxels' share of a step: fillings are checked, fragments fall and land, and the solvers learn of
/// edits.
#include "core/matter/parts/bodies.h"
#include "core/matter/parts/parts.h"
#include "core/world/voxels.h"

/// The particles of a landing fly at this share of its speed, within these m/s.
static const float BURST_SHARE = 0.35f, SLOWEST_BURST = 1, FASTEST_BURST = 6;

static void spend(rbl_world *world, rbl_voxel_fragment *fragment) {
    fragment->grid->mass_lost += fragment->mass;
    rbl_free(&world->context.heap, fragment->spans);
    rbl_voxel_mesh_free(&world->voxels->picture_heap, fragment->mesh);
    fragment->spans = NULL;
}

void rbl_voxels_drop_spent(rbl_voxels *voxels) {
    rbl_voxel_fragment *all = voxels->fragments.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < voxels->fragments.count; i++)
        if (all[i].spans) all[kept++] = all[i];
    voxels->fragments.count = kept;
}

static rbl_event event_of(const rbl_voxel_fragment *fragment, rbl_event_type type, rbl_vec3 position) {
    return (rbl_event){type, .grid = fragment->grid->index, .voxels = rbl_event_count(fragment->voxels),
                       .position = position, .mass = (float)fragment->mass};
}

void rbl_voxels_burst(rbl_world *world, rbl_voxel_fragment *fragment, rbl_blow blow,
                      const rbl_fragment_landing *landing) {
    rbl_event event = event_of(fragment, RBL_EVENT_BURST, landing->point);
    event.blow = blow;
    event.other.index = landing->part;
    event.speed = landing->speed;
    rbl_emit(&world->context, event);
    rbl_voxels_spray(
        world, &(rbl_voxel_spray){fragment->grid, fragment->spans, fragment->voxels, fragment->shift,
                                  rbl_fragment_position(fragment),
                                  rbl_add_scaled(fragment->velocity, landing->normal, landing->speed),
                                  rbl_clamp(BURST_SHARE * landing->speed, SLOWEST_BURST, FASTEST_BURST)});
    spend(world, fragment);
}

/// As between parts, the one that is struck takes half of the energy. A loose one takes momentum too.
static void strike_part(rbl_world *world, double mass, const rbl_fragment_landing *landing) {
    rbl_structure *structure = &world->structure;
    const rbl_part *part = rbl_part_at(structure, landing->part);
    rbl_vec3 toward = rbl_negate(landing->normal);
    if (part->state == RBL_PART_LOOSE) {
        rbl_body_id body = rbl_body_of(structure, landing->part);
        mass = 1 / (1 / mass + 1 / rbl_physics_body(world->physics, body).mass);
        rbl_physics_push(world->physics, body, rbl_scale(toward, (float)mass * landing->speed),
                         landing->point);
    }
    if (landing->speed <= RBL_HARD_LANDING || part->traits.unbreakable) return;
    float energy = (float)mass * landing->speed * landing->speed / 2;
    float damage = energy / 2 / (part->traits.material->toughness * rbl_part_mass(part));
    world->damage.strikes.count = 0;
    rbl_push(&world->context.heap, &world->damage.strikes,
             (rbl_strike){landing->part, RBL_BLOW_IMPACT, damage, landing->point, toward, .violence = 1});
    rbl_world_settle_damage(world);
    rbl_meter_switch(&world->context.meter, RBL_PHASE_BODIES);
}

static bool stay_as_rubble(rbl_world *world, rbl_voxel_fragment *fragment,
                           const rbl_fragment_landing *landing) {
    rbl_voxel_fragment stopped = *fragment;
    stopped.velocity = rbl_add_scaled(fragment->velocity, landing->normal, landing->speed);
    uint32_t part = rbl_voxels_make_rubble(world, &stopped);
    if (!part) return false;
    rbl_event event = event_of(fragment, RBL_EVENT_IMPACT, landing->point);
    event.part.index = part;
    event.other.index = landing->part;
    event.blow = RBL_BLOW_IMPACT;
    event.normal = landing->normal;
    event.speed = landing->speed;
    event.energy = event.mass * event.speed * event.speed / 2;
    event.mass = 0;
    rbl_emit(&world->context, event);
    fragment->mass = 0; // The parts have it now.
    spend(world, fragment);
    return true;
}

static void move(rbl_world *world, rbl_voxel_fragment *fragment) {
    rbl_voxels *voxels = world->voxels;
    rbl_fragment_landing landing =
        rbl_fragment_fall(fragment, &voxels->grids, &world->structure, &voxels->nearby);
    rbl_vec3 position = rbl_fragment_position(fragment), reach = rbl_vec_abs(position);
    if (landing.has_landed) {
        double mass = fragment->mass;
        if (!fragment->grid->def.rubble || !stay_as_rubble(world, fragment, &landing))
            rbl_voxels_burst(world, fragment, RBL_BLOW_IMPACT, &landing);
        // The rubble of its own grid was falling with it a moment ago.
        if (landing.part &&
            rbl_part_at(&world->structure, landing.part)->traits.object != fragment->grid->object)
            strike_part(world, mass, &landing);
    } else if (rbl_max(reach.x, rbl_max(reach.y, reach.z)) > RBL_WORLD_REACH) {
        rbl_emit(&world->context, event_of(fragment, RBL_EVENT_OUT_OF_BOUNDS, position));
        spend(world, fragment);
    }
}

bool rbl_world_step_voxels(rbl_world *world) {
    rbl_voxels *voxels = world->voxels;
    if (!voxels) return false;
    bool changed = voxels->edited.count > 0;
    for (uint32_t i = 0; i < voxels->edited.count; i++) {
        rbl_grid *grid = voxels->grids.all.items[voxels->edited.items[i]];
        rbl_voxels_settle_fillings(world, grid);
        for (int solver = 0; solver < RBL_SOLVERS; solver++)
            rbl_scenery_refresh(&voxels->scenery[solver], grid);
        grid->is_edited = false;
    }
    voxels->edited.count = 0;
    for (uint32_t i = 0; i < voxels->fragments.count; i++) move(world, &voxels->fragments.items[i]);
    rbl_voxels_drop_spent(voxels);
    return changed;
}
