#include "core/matter/lattices/lattices.h"

#include "core/base/hash.h"
#include "core/matter/parts/parts.h"

enum { BUILD_NS = 40, MOVED_PART_NS = 40 };

/// A lattice falls asleep when no point has been faster than this many m/s for so many seconds. One that
/// nothing holds may be drifting, and must be all but still.
static const double HELD_CALM = 1e-3, FREE_CALM = 1e-6, CALM_SECONDS = 0.5;

/// Metres around a sleeping lattice in which a change to the parts wakes it.
static const float BED_MARGIN = 0.05f;

/// Metres in a step. A part that is faster may pass a point unseen.
static const float MOST_PART_TRAVEL = 2;

rbl_lattices *rbl_lattices_create(rbl_structure *structure, float impact_speed) {
    rbl_context *context = structure->context;
    rbl_lattices *lattices = rbl_alloc(&context->heap, sizeof *lattices);
    lattices->context = context;
    lattices->kernels = context->use_avx2 ? &rbl_lattice_kernels_avx2 : &rbl_lattice_kernels_portable;
    lattices->contacts.structure = structure;
    lattices->contacts.impact_speed = impact_speed;
    return lattices;
}

rbl_lattice *rbl_lattices_add(rbl_lattices *lattices, const rbl_lattice_def *def) {
    rbl_lattice lattice;
    rbl_lattice_init(&lattice, &lattices->context->heap, def);
    lattice.number = lattices->all.count + 1;
    rbl_push(&lattices->context->heap, &lattices->all, lattice);
    rbl_meter_charge(&lattices->context->meter, ((uint64_t)def->point_count + def->link_count) * BUILD_NS);
    return &lattices->all.items[lattices->all.count - 1];
}

static double ground_top(const rbl_ground_def *ground) {
    if (!ground->present) return -INFINITY;
    if (!ground->heights) return 0;
    float top = -FLT_MAX;
    for (uint32_t i = 0; i < ground->columns * ground->rows; i++) top = rbl_max(top, ground->heights[i]);
    return top;
}

static void note_travel(void *context, uint32_t index) {
    rbl_contacts *contacts = context;
    const rbl_structure *structure = contacts->structure;
    const rbl_part *part = rbl_part_at(structure, index);
    rbl_body_state body =
        rbl_physics_body(structure->physics, rbl_physics_body_of(structure->physics, part->piece));
    rbl_vec3 swing = rbl_cross(body.motion.spin, rbl_sub(rbl_part_position(structure, part), body.center));
    float travel = rbl_length(rbl_add(body.motion.velocity, swing)) * rbl_step_seconds(structure->context);
    contacts->part_travel = rbl_clamp(travel, contacts->part_travel, MOST_PART_TRAVEL);
    contacts->work_ns += MOVED_PART_NS;
}

/// False if no part can have come, gone or moved since the last call.
static bool parts_may_have_changed(rbl_lattices *lattices) {
    bool was_stirred = lattices->is_stirred;
    lattices->is_stirred = rbl_physics_awake_count(lattices->contacts.structure->physics);
    return was_stirred || lattices->is_stirred;
}

static bool has_pin(const rbl_lattice *lattice) {
    for (uint32_t i = 0; i < lattice->nodes.count; i++)
        if (lattice->nodes.items[i].inverse_mass == 0) return true;
    return false;
}

static bool is_calm(const rbl_lattices *lattices, const rbl_lattice *lattice, double fastest_squared) {
    if (lattice->thrusts.count || fastest_squared > HELD_CALM * HELD_CALM) return false;
    return fastest_squared <= FREE_CALM * FREE_CALM || lattices->contacts.touched || has_pin(lattice);
}

static bool carries_a_body(const rbl_contacts *contacts) {
    for (uint32_t i = 0; i < contacts->bodies.count; i++)
        if (contacts->bodies.items[i].is_pushed) return true;
    return false;
}

static void step_awake(rbl_lattices *lattices, rbl_lattice *lattice) {
    rbl_point_survey points = rbl_lattice_advance(lattices, lattice);
    if (!is_calm(lattices, lattice, points.fastest) || carries_a_body(&lattices->contacts)) {
        lattice->calm_seconds = 0;
        return;
    }
    lattice->calm_seconds += rbl_step_seconds(lattices->context);
    if (lattice->calm_seconds < CALM_SECONDS) return;
    lattice->asleep = true;
    lattice->bed = rbl_bounds_grow((rbl_bounds){rbl_narrow(points.bounds.min), rbl_narrow(points.bounds.max)},
                                   BED_MARGIN);
    lattice->parts_there = rbl_contacts_hash_parts(&lattices->contacts, lattice->bed);
}

void rbl_lattices_step(rbl_lattices *lattices, float ground_friction) {
    rbl_contacts *contacts = &lattices->contacts;
    // The rules cannot change once steps have begun.
    if (!lattices->knows_ground) contacts->ground_top = ground_top(&lattices->context->rules.ground);
    lattices->knows_ground = true;
    contacts->ground_friction = ground_friction;
    contacts->part_travel = 0;
    contacts->work_ns = 0;
    contacts->impacts.count = 0;
    rbl_physics_visit_moved(contacts->structure->physics, note_travel, contacts);

    bool parts_changed = parts_may_have_changed(lattices);
    for (uint32_t i = 0; i < lattices->all.count; i++) {
        rbl_lattice *lattice = &lattices->all.items[i];
        if (lattice->asleep && parts_changed &&
            rbl_contacts_hash_parts(contacts, lattice->bed) != lattice->parts_there)
            rbl_lattice_wake(lattice);
        if (!lattice->asleep) step_awake(lattices, lattice);
    }
    rbl_meter_charge(&lattices->context->meter, contacts->work_ns + lattices->all.count);
}

uint64_t rbl_lattices_hash(const rbl_lattices *lattices, uint64_t hash) {
    for (uint32_t i = 0; i < lattices->all.count; i++) {
        const rbl_lattice *lattice = &lattices->all.items[i];
        double record[] = {lattice->spring_count, lattice->elastic, lattice->work, lattice->asleep};
        hash = rbl_hash_bytes(rbl_hash(hash, record), lattice->nodes.items,
                              lattice->nodes.count * sizeof(rbl_lattice_node));
    }
    return hash;
}
