/// The voxels' share of a step: fillings are checked, fragments fall and land, and the solvers learn of
/// edits.
#include "core/matter/voxels/voxels.h"

/// The particles of a landing fly at this share of its speed, within these m/s.
static const float BURST_SHARE = 0.35f, SLOWEST_BURST = 1, FASTEST_BURST = 6;

static void spend(rbl_voxels *voxels, rbl_voxel_fragment *fragment) {
    fragment->grid->mass_lost += fragment->mass;
    rbl_free(&voxels->context->heap, fragment->spans);
    rbl_voxel_mesh_free(&voxels->picture_heap, fragment->mesh);
    fragment->spans = NULL;
}

void rbl_voxels_drop_spent(rbl_voxels *voxels) {
    rbl_keep_if(&voxels->fragments, i, voxels->fragments.items[i].spans);
}

static rbl_event event_of(const rbl_voxel_fragment *fragment, rbl_event_type type, rbl_vec3 position) {
    return (rbl_event){type, .grid = fragment->grid->index, .voxels = rbl_event_count(fragment->voxels),
                       .position = position, .mass = (float)fragment->mass};
}

void rbl_voxels_burst(rbl_voxels *voxels, rbl_voxel_fragment *fragment, rbl_blow blow,
                      const rbl_fragment_landing *landing) {
    rbl_event event = event_of(fragment, RBL_EVENT_BURST, landing->point);
    event.blow = blow;
    event.other.index = landing->key;
    event.speed = landing->speed;
    rbl_emit(voxels->context, event);
    rbl_voxels_spray(
        voxels, &(rbl_voxel_spray){fragment->grid, fragment->spans, fragment->voxels, fragment->shift,
                                   rbl_fragment_position(fragment),
                                   rbl_add_scaled(fragment->velocity, landing->normal, landing->speed),
                                   rbl_clamp(BURST_SHARE * landing->speed, SLOWEST_BURST, FASTEST_BURST)});
    spend(voxels, fragment);
}

/// Strikes the convex piece that a fragment of some mass has landed on. A loose one takes momentum too.
static void strike_piece(const rbl_voxels *voxels, const rbl_voxel_fragment *fragment, double mass,
                         const rbl_fragment_landing *landing) {
    const rbl_matter *matter = voxels->matter;
    rbl_convex piece = rbl_matter_convex(matter, RBL_FOR_MATTER, landing->key);
    // The rubble of its own grid was falling with it a moment ago.
    if (piece.object == fragment->grid->object) return;
    rbl_vec3 toward = rbl_negate(landing->normal);
    if (piece.body) {
        mass = 1 / (1 / mass + 1 / rbl_physics_body(matter->physics, piece.body).mass);
        rbl_physics_push(matter->physics, piece.body, rbl_scale(toward, (float)mass * landing->speed),
                         landing->point);
    }
    if (landing->speed <= RBL_HARD_LANDING) return;

    float energy = (float)mass * landing->speed * landing->speed / 2;
    rbl_matter_strike strike =
        rbl_landing_strike(landing->key, landing->point, toward, energy, landing->speed);
    strike.violence = 1; // Its own burst throws the chunks, however slowly it came.
    rbl_matter_take_strike(rbl_matter_owner(matter, landing->key), strike);
}

static bool stay_as_rubble(rbl_voxels *voxels, rbl_voxel_fragment *fragment,
                           const rbl_fragment_landing *landing) {
    rbl_voxel_fragment stopped = *fragment;
    stopped.velocity = rbl_add_scaled(fragment->velocity, landing->normal, landing->speed);
    uint32_t part = rbl_voxels_make_rubble(voxels, &stopped);
    if (!part) return false;
    rbl_event event = event_of(fragment, RBL_EVENT_IMPACT, landing->point);
    event.part.index = part;
    event.other.index = landing->key;
    event.blow = RBL_BLOW_IMPACT;
    event.normal = landing->normal;
    event.speed = landing->speed;
    event.energy = event.mass * event.speed * event.speed / 2;
    event.mass = 0;
    rbl_emit(voxels->context, event);
    fragment->mass = 0; // The parts have it now.
    spend(voxels, fragment);
    return true;
}

static void move(rbl_voxels *voxels, rbl_voxel_fragment *fragment) {
    rbl_fragment_landing landing =
        rbl_fragment_fall(fragment, &voxels->grids, voxels->context, voxels->matter, &voxels->nearby);
    rbl_vec3 position = rbl_fragment_position(fragment), reach = rbl_vec_abs(position);
    if (landing.has_landed) {
        double mass = fragment->mass;
        if (!fragment->grid->def.rubble || !stay_as_rubble(voxels, fragment, &landing))
            rbl_voxels_burst(voxels, fragment, RBL_BLOW_IMPACT, &landing);
        if (landing.key) strike_piece(voxels, fragment, mass, &landing);
    } else if (rbl_max(reach.x, rbl_max(reach.y, reach.z)) > RBL_WORLD_REACH) {
        rbl_emit(voxels->context, event_of(fragment, RBL_EVENT_OUT_OF_BOUNDS, position));
        spend(voxels, fragment);
    }
}

void rbl_voxels_step(void *self) {
    rbl_voxels *voxels = self;
    voxels->were_edited = voxels->edited.count > 0;
    for (uint32_t i = 0; i < voxels->edited.count; i++) {
        rbl_grid *grid = voxels->grids.all.items[voxels->edited.items[i]];
        rbl_voxels_settle_fillings(voxels, grid);
        for (int solver = 0; solver < RBL_SOLVERS; solver++)
            rbl_scenery_refresh(&voxels->scenery[solver], grid);
        grid->is_edited = false;
    }
    voxels->edited.count = 0;
    for (uint32_t i = 0; i < voxels->fragments.count; i++) move(voxels, &voxels->fragments.items[i]);
    rbl_voxels_drop_spent(voxels);
}
