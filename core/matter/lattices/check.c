/// The checks of what a lattice is built from.
#include "core/base/check.h"
#include "core/matter/lattices/lattice.h"

static const float LIGHTEST = 1e-6f, HEAVIEST = 1e9f;  ///< Kilograms.
static const float SOFTEST = 1e-6f;                    ///< N/m.
static const float SHORTEST = 0.001f, LONGEST = 40000; ///< Metres.
static const float FASTEST = 10000, FASTEST_SPIN = 1000, MOST_FRICTION = 10, THICKEST = 100;

/// Says which point or link an error is about, and returns false.
static bool blame(const char *what, uint32_t index, rbl_error *error) {
    return error && rbl_fail(error, error->status, "%s %u: %s", what, index + 1, error->message);
}

static bool check_point(const rbl_lattice_def *def, const rbl_point_def *point, rbl_error *error) {
    return rbl_check_point("position", point->position, error) &&
           rbl_check_point("position", rbl_pose_apply(def->pose, point->position), error) &&
           rbl_check_range("mass", point->mass, LIGHTEST, HEAVIEST, " kg", error);
}

bool rbl_check_point_number(uint32_t point, uint32_t count, rbl_error *error) {
    return (point >= 1 && point <= count) ||
           rbl_fail(error, RBL_BAD_INPUT, "there is no point %u: the points are 1 to %u", point, count);
}

static bool check_link(const rbl_lattice_def *def, const rbl_link_def *link, rbl_error *error) {
    if (!rbl_check_point_number(link->a, def->point_count, error) ||
        !rbl_check_point_number(link->b, def->point_count, error))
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

bool rbl_lattice_def_check(rbl_heap *heap, const rbl_lattice_def *def, rbl_error *error) {
    return check_lattice(def, error) && check_pace(heap, def, error);
}
