/// Building lattices and acting on them.
#include "core/matter/lattices/lattices.h"

#include "core/base/check.h"
#include "core/world/world.h"

enum { BLAST_POINT_NS = 3, SHOVE_NS = 60 };

static const float LIGHTEST = 1e-6f, HEAVIEST = 1e9f;  ///< Kilograms.
static const float SOFTEST = 1e-6f;                    ///< N/m.
static const float SHORTEST = 0.001f, LONGEST = 40000; ///< Metres.
static const float FASTEST = 10000, FASTEST_SPIN = 1000, MOST_FRICTION = 10, THICKEST = 100;

/// m/s2 that one thrust may give its point.
static const double HARDEST_THRUST = 1e9;

/// A blast throws a point as it would a lump of steel of the same mass. kg/m3.
static const float POINT_DENSITY = 7860;

/// m/s of approach that throws chunks as a plain hit does.
static const float PLAIN_SPEED = 10;

rbl_link_def rbl_link_def_default(void) {
    return (rbl_link_def){.stiffness = 10000, .damping = 10, .break_strain = 0.2f};
}

rbl_lattice_def rbl_lattice_def_default(void) {
    return (rbl_lattice_def){.name = "lattice",
                             .pose = RBL_POSE_IDENTITY,
                             .friction = 0.5f,
                             .substep_rate = 240,
                             .color = 0x5b7fb5};
}

/// Says which point or link an error is about, and returns false.
static bool blame(const char *what, uint32_t index, rbl_error *error) {
    return error && rbl_fail(error, error->status, "%s %u: %s", what, index + 1, error->message);
}

static bool check_point(const rbl_lattice_def *def, const rbl_point_def *point, rbl_error *error) {
    return rbl_check_point("position", point->position, error) &&
           rbl_check_point("position", rbl_pose_apply(def->pose, point->position), error) &&
           rbl_check_range("mass", point->mass, LIGHTEST, HEAVIEST, " kg", error);
}

static bool check_number(uint32_t point, uint32_t count, rbl_error *error) {
    return (point >= 1 && point <= count) ||
           rbl_fail(error, RBL_BAD_INPUT, "there is no point %u: the points are 1 to %u", point, count);
}

static bool check_link(const rbl_lattice_def *def, const rbl_link_def *link, rbl_error *error) {
    if (!check_number(link->a, def->point_count, error) || !check_number(link->b, def->point_count, error))
        return false;
    if (link->a == link->b) return rbl_fail(error, RBL_BAD_INPUT, "it joins point %u to itself", link->a);
    float distance = rbl_distance(def->points[link->a - 1].position, def->points[link->b - 1].position);
    if (distance < 0.99f * SHORTEST)
        return rbl_fail(error, RBL_BAD_INPUT,
                        "points %u and %u are %g m apart, and must be at least %g m apart", link->a, link->b,
                        distance, SHORTEST);
    return rbl_check_range("stiffness", link->stiffness, SOFTEST, RBL_HUGE, " N/m", error) &&
           rbl_check_range("damping", link->damping, 0, RBL_HUGE, " N s/m", error) &&
           rbl_check_positive("break_strain", link->break_strain, "", error) &&
           (link->length == 0 || rbl_check_range("length", link->length, SHORTEST, LONGEST, " m", error));
}

static bool check_lattice(const rbl_lattice_def *def, rbl_error *error) {
    if (!rbl_check_name("name", def->name, error) || !rbl_check_pose(def->pose, error) ||
        !rbl_check_vector("velocity", def->velocity, FASTEST, " m/s", error) ||
        !rbl_check_vector("spin", def->spin, FASTEST_SPIN, " radians a second", error) ||
        !rbl_check_count("the number of points", def->point_count, 1, RBL_MAX_LATTICE_POINTS, error) ||
        !rbl_check_count("the number of links", def->link_count, 0, RBL_MAX_LATTICE_LINKS, error) ||
        !rbl_check_range("break_energy", def->break_energy, 0, RBL_HUGE, " J", error) ||
        !rbl_check_range("friction", def->friction, 0, MOST_FRICTION, "", error) ||
        !rbl_check_range("substep_rate", def->substep_rate, 1, RBL_MAX_SUBSTEP_RATE, " a second", error) ||
        !rbl_check_range("thickness", def->thickness, 0, THICKEST, " m", error))
        return false;
    for (uint32_t i = 0; i < def->point_count; i++)
        if (!check_point(def, &def->points[i], error)) return blame("point", i, error);
    for (uint32_t i = 0; i < def->link_count; i++)
        if (!check_link(def, &def->links[i], error)) return blame("link", i, error);
    return true;
}

/// A little above `value`, so that it is still enough when it has been printed to three digits.
static double rounded_up(double value) { return 1.006 * value; }

/// Refuses a lattice whose substep would be too short, and names the point that needs the shortest.
static bool check_pace(rbl_heap *heap, const rbl_lattice_def *def, rbl_error *error) {
    struct {
        double stiffness, damping;
    } *sums = rbl_alloc(heap, def->point_count * sizeof *sums);
    for (const rbl_link_def *link = def->links; link < def->links + def->link_count; link++) {
        sums[link->a - 1].stiffness += link->stiffness, sums[link->b - 1].stiffness += link->stiffness;
        sums[link->a - 1].damping += link->damping, sums[link->b - 1].damping += link->damping;
    }
    uint32_t worst = 0;
    rbl_pace fastest = {0};
    for (uint32_t i = 0; i < def->point_count; i++) {
        rbl_pace pace = rbl_pace_of_point(def->points[i].mass, sums[i].stiffness, sums[i].damping);
        if (rbl_pace_substep_rate(pace) > rbl_pace_substep_rate(fastest)) worst = i, fastest = pace;
    }
    rbl_free(heap, sums);
    double needed = rbl_pace_substep_rate(fastest);
    if (needed <= RBL_MAX_SUBSTEP_RATE) return true;

    double swing =
        rbl_pace_substep_rate((rbl_pace){.swing_squared = fastest.swing_squared}) / RBL_MAX_SUBSTEP_RATE;
    double decay = rbl_pace_substep_rate((rbl_pace){.decay = fastest.decay}) / RBL_MAX_SUBSTEP_RATE;
    double too_stiff = swing * swing, factor = rbl_dmax(too_stiff, decay);
    const char *cause = decay <= 1 ? "stiffness" : too_stiff <= 1 ? "damping" : "stiffness and damping";
    return rbl_fail(error, RBL_OVER_LIMIT,
                    "point %u would need %.0f substeps a second to be stable, and the limit is %d: raise its "
                    "mass to %.3g kg, or divide the %s of its links by %.3g",
                    worst + 1, ceil(needed), RBL_MAX_SUBSTEP_RATE,
                    rounded_up(factor * def->points[worst].mass), cause, rounded_up(factor));
}

static bool add_lattice(rbl_world *world, const void *def, void *result, rbl_error *error) {
    if (rbl_world_lattice_count(world) == RBL_MAX_LATTICES)
        return rbl_fail(error, RBL_OVER_LIMIT, "a world may have at most %d lattices", RBL_MAX_LATTICES);
    if (!check_lattice(def, error) || !check_pace(&world->context.heap, def, error)) return false;
    if (!world->lattices) world->lattices = rbl_lattices_create(&world->structure, RBL_HARD_LANDING);
    const rbl_lattice *lattice = rbl_lattices_add(world->lattices, def);
    rbl_dbounds points = world->lattices->kernels->survey_points(lattice).bounds;
    rbl_bounds drawn = rbl_bounds_grow((rbl_bounds){rbl_narrow(points.min), rbl_narrow(points.max)},
                                       rbl_max(lattice->thickness, SHORTEST));
    world->structure.built_bounds = rbl_bounds_union(world->structure.built_bounds, drawn);
    *(rbl_lattice_id *)result = (rbl_lattice_id){lattice->number};
    return true;
}

rbl_lattice_id rbl_world_add_lattice(rbl_world *world, const rbl_lattice_def *def, rbl_error *error) {
    rbl_lattice_id id = {0};
    rbl_world_measure(world, RBL_PHASE_BUILD, add_lattice, def, &id, error);
    return id;
}

static rbl_lattice *lattice_at(const rbl_world *world, rbl_lattice_id id) {
    return &world->lattices->all.items[id.index - 1];
}

static bool check_target(const rbl_world *world, rbl_lattice_id id, uint32_t point, rbl_error *error) {
    if (id.index < 1 || id.index > rbl_world_lattice_count(world))
        return rbl_fail(error, RBL_BAD_INPUT, "there is no lattice %u", id.index);
    return check_number(point, lattice_at(world, id)->nodes.count, error);
}

rbl_thrust_def rbl_thrust_def_default(void) { return (rbl_thrust_def){.duration = INFINITY}; }

bool rbl_thrust_def_check(const rbl_world *world, const rbl_thrust_def *def, rbl_error *error) {
    if (!check_target(world, def->lattice, def->point, error) ||
        !rbl_check_vector("force", def->force, RBL_HUGE, " N", error))
        return false;
    if (!(def->duration > 0))
        return rbl_fail(error, RBL_BAD_INPUT, "duration must be above 0 s, got %g", def->duration);
    const rbl_lattice *lattice = lattice_at(world, def->lattice);
    double pull = rbl_dlength(rbl_widen(def->force)) / lattice->facts.items[def->point - 1].mass;
    return pull <= HARDEST_THRUST ||
           rbl_fail(error, RBL_OVER_LIMIT, "force would speed point %u up at %g m/s2; the limit is %g",
                    def->point, pull, HARDEST_THRUST);
}

static bool thrust(rbl_world *world, const rbl_thrust_def *push, void *result, rbl_error *error) {
    (void)result, (void)error;
    rbl_lattice *lattice = lattice_at(world, push->lattice);
    rbl_push(&world->context.heap, &lattice->thrusts,
             (rbl_thrust){push->point - 1, rbl_widen(push->force), push->duration});
    rbl_lattice_wake(lattice);
    return true;
}

const rbl_thrust_row rbl_thrust_action = {
    .facts.phase = RBL_PHASE_LATTICES,
    .facts.fields = {RBL_NEEDS(thrust, lattice, COUNT, NULL), RBL_NEEDS(thrust, point, COUNT, "Its number."),
                     RBL_NEEDS(thrust, force, VECTOR, "Newtons, along the world's axes."),
                     RBL_TAKES(thrust, duration, DOUBLE, "Seconds. Without it, to the end.",
                               .is_positive = true)},
    .defaults = rbl_thrust_def_default,
    .check_in_world = rbl_thrust_def_check,
    .perform = thrust,
};

bool rbl_world_thrust(rbl_world *world, const rbl_thrust_def *def, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_THRUST, .thrust = *def}, NULL, error);
}

bool rbl_pin_def_check(const rbl_world *world, const rbl_pin_def *def, rbl_error *error) {
    return check_target(world, def->lattice, def->point, error);
}

static bool pin(rbl_world *world, const rbl_pin_def *hold, void *result, rbl_error *error) {
    (void)result, (void)error;
    rbl_lattice *lattice = lattice_at(world, hold->lattice);
    rbl_lattice_node *node = &lattice->nodes.items[hold->point - 1];
    node->inverse_mass = hold->pinned ? 0 : 1 / lattice->facts.items[hold->point - 1].mass;
    if (hold->pinned) node->velocity = (rbl_dvec3){0};
    rbl_lattice_wake(lattice);
    return true;
}

const rbl_pin_row rbl_pin_action = {
    .facts.phase = RBL_PHASE_LATTICES,
    .facts.fields = {RBL_NEEDS(pin, lattice, COUNT, NULL), RBL_NEEDS(pin, point, COUNT, "Its number."),
                     RBL_TAKES(pin, pinned, BOOL, NULL)},
    .check_in_world = rbl_pin_def_check,
    .perform = pin,
};

bool rbl_world_pin(rbl_world *world, const rbl_pin_def *def, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_PIN, .pin = *def}, NULL, error);
}

/// As in a body's hard landing, the part takes half of the energy.
static void strike(rbl_world *world, const rbl_point_impact *impact) {
    const rbl_part *part = rbl_part_at(&world->structure, impact->part);
    if (!rbl_part_is_present(part) || part->traits.unbreakable) return;
    rbl_strike blow = {
        .part = impact->part,
        .blow = RBL_BLOW_IMPACT,
        .damage = impact->energy / 2 / (part->traits.material->toughness * rbl_part_mass(part)),
        .point = impact->point,
        .toward = impact->toward,
        .violence = rbl_min(impact->speed / PLAIN_SPEED, 1),
    };
    world->damage.strikes.count = 0;
    rbl_push(&world->context.heap, &world->damage.strikes, blow);
    rbl_meter_switch(&world->context.meter, RBL_PHASE_FRACTURE);
    rbl_world_settle_damage(world);
}

void rbl_world_step_lattices(rbl_world *world) {
    if (!world->lattices) return;
    rbl_lattices_step(world->lattices,
                      rbl_world_material(world, world->context.rules.ground.material)->friction);
    const rbl_contacts *contacts = &world->lattices->contacts;
    for (uint32_t i = 0; i < contacts->impacts.count; i++) strike(world, &contacts->impacts.items[i]);
}

/// A free end is thrown as a point of its parent's mass would be, so that a stub is not torn round.
static void blast_lattice(rbl_lattice *lattice, rbl_shield *shield, rbl_meter *meter) {
    rbl_meter_charge(meter, (uint64_t)lattice->nodes.count * BLAST_POINT_NS);
    for (uint32_t i = 0; i < lattice->nodes.count; i++) {
        rbl_lattice_node *node = &lattice->nodes.items[i];
        rbl_vec3 position = rbl_narrow(node->position);
        float hit_points = rbl_blast_felt(shield, position);
        if (hit_points == 0 || node->inverse_mass == 0) continue;
        uint32_t like = i < lattice->point_count ? i : rbl_spring_get(lattice, rbl_stub_of_tip(lattice, i)).a;
        float mass = (float)lattice->facts.items[like].mass;
        rbl_vec3 impulse =
            rbl_blast_impulse(&shield->blast, hit_points, position, mass / POINT_DENSITY, POINT_DENSITY);
        rbl_dvec3 before = node->velocity, after = rbl_dadd_scaled(before, rbl_widen(impulse), 1.0 / mass);
        node->velocity = after;
        lattice->work += 0.5 * (rbl_ddot(after, after) - rbl_ddot(before, before)) / node->inverse_mass;
        rbl_lattice_wake(lattice);
        rbl_meter_charge(meter, SHOVE_NS);
    }
}

void rbl_world_blast_lattices(rbl_world *world, rbl_shield *shield) {
    for (uint32_t i = 0; i < rbl_world_lattice_count(world); i++) {
        rbl_lattice *lattice = &world->lattices->all.items[i];
        if (!lattice->asleep || rbl_bounds_overlap(lattice->bed, rbl_blast_bounds(&shield->blast)))
            blast_lattice(lattice, shield, &world->context.meter);
    }
}

static void notice(void *self, const rbl_change *change) {
    (void)change;
    rbl_world *world = self;
    if (world->lattices) world->lattices->is_stirred = true;
}

const rbl_module rbl_lattices_module = {
    .name = "lattices",
    .notice = notice,
    .heeds = RBL_HEEDS(APPEARED) | RBL_HEEDS(VANISHED) | RBL_HEEDS(SUPPORT) | RBL_HEEDS(ATTACHED),
};
