/// The calls of rubble/lattice.h that build lattices and act on them.

#include "core/base/check.h"
#include "core/world/world.h"

/// m/s2 that one thrust may give its point.
static const double HARDEST_THRUST = 1e9;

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

static bool add_lattice(rbl_world *world, const void *def, void *result, rbl_error *error) {
    if (rbl_world_lattice_count(world) == RBL_MAX_LATTICES)
        return rbl_fail(error, RBL_OVER_LIMIT, "a world may have at most %d lattices", RBL_MAX_LATTICES);
    if (!rbl_lattice_def_check(&world->context.heap, def, error)) return false;

    const rbl_lattice *lattice = rbl_lattices_add(&world->lattices, def);
    rbl_bounds drawn = rbl_lattice_drawn_bounds(&world->lattices, lattice);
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
    return &world->lattices.all.items[id.index - 1];
}

static bool check_target(const rbl_world *world, rbl_lattice_id id, uint32_t point, rbl_error *error) {
    if (id.index < 1 || id.index > rbl_world_lattice_count(world))
        return rbl_fail(error, RBL_BAD_INPUT, "there is no lattice %u", id.index);
    return rbl_check_point_number(point, lattice_at(world, id)->nodes.count, error);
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
    .facts.fields = {RBL_NEEDS(thrust, lattice, COUNT, NULL),
                     RBL_NEEDS(thrust, point, COUNT, "The point's number."),
                     RBL_NEEDS(thrust, force, VECTOR, "Newtons, along the world's axes."),
                     RBL_TAKES(thrust, duration, DOUBLE, "Seconds that it lasts. Default to the scene's end.",
                               .is_positive = true)},
    .defaults = rbl_thrust_def_default,
    .check_in_world = rbl_thrust_def_check,
    .perform = thrust,
};

bool rbl_pin_def_check(const rbl_world *world, const rbl_pin_def *def, rbl_error *error) {
    return check_target(world, def->lattice, def->point, error);
}

static bool pin(rbl_world *world, const rbl_pin_def *hold, void *result, rbl_error *error) {
    (void)result, (void)error;
    rbl_lattice_pin(lattice_at(world, hold->lattice), hold->point - 1, hold->pinned);
    return true;
}

const rbl_pin_row rbl_pin_action = {
    .facts.phase = RBL_PHASE_LATTICES,
    .facts.fields = {RBL_NEEDS(pin, lattice, COUNT, NULL),
                     RBL_NEEDS(pin, point, COUNT, "The point's number."), RBL_TAKES(pin, pinned, BOOL, NULL)},
    .check_in_world = rbl_pin_def_check,
    .perform = pin,
};
