/// Spring lattices: point masses joined by damped springs, which snap into stubs. They are part of the
/// outcome. Points and links are numbered from 1, as they are in events and errors.
#pragma once

#include "rubble/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Ids count from 1 in order of creation, and zero is null.
typedef struct {
    uint32_t index;
} rbl_lattice_id;

enum {
    RBL_MAX_LATTICES = 100000,
    RBL_MAX_LATTICE_POINTS = 1000000, ///< In one lattice as built.
    RBL_MAX_LATTICE_LINKS = 4000000,  ///< In one lattice as built.
    RBL_MAX_SUBSTEP_RATE = 250000,    ///< Substeps a second that a lattice as built may need.
};

typedef struct {
    rbl_vec3 position; ///< In the lattice's frame.
    float mass;        ///< Kilograms, 1e-6 to 1e9.
    bool pinned;       ///< Fixed where it is.
} rbl_point_def;

typedef struct {
    uint32_t a, b;      ///< Two points, at least a millimetre apart.
    float stiffness;    ///< N/m, 1e-6 or more. Default 10,000.
    float damping;      ///< N s/m, on the speed at which its length changes. Default 10.
    float break_strain; ///< The share of its length by which it may stretch or shrink. Default 0.2.
    float length;       ///< Metres at rest. The default, 0, is the distance between its points.
} rbl_link_def;

rbl_link_def rbl_link_def_default(void);

typedef struct {
    const char *name; ///< Default "lattice".
    rbl_pose pose;
    rbl_vec3 velocity; ///< That its free points start with.
    rbl_vec3 spin;     ///< That they start with: radians a second about its centre of mass, in world space.
    const rbl_point_def *points;
    const rbl_link_def *links;
    uint32_t point_count, link_count;
    float break_energy; ///< Joules that both ends of a link must have before it can snap. Default 0.
    float friction;     ///< Combines with that of what it touches as sqrt(a b). Default 0.5.
    float substep_rate; ///< The fewest substeps a second. Default 240. It takes more if it needs them.
    float thickness;    ///< Metres across a strut as drawn. The default, 0, follows the links' lengths.
    rbl_color color;    ///< Of a strut with no energy.
} rbl_lattice_def;

rbl_lattice_def rbl_lattice_def_default(void);

/// Refuses a lattice that would need more than RBL_MAX_SUBSTEP_RATE to be stable.
rbl_lattice_id rbl_world_add_lattice(rbl_world *world, const rbl_lattice_def *def, rbl_error *error);

typedef struct {
    rbl_lattice_id lattice;
    uint32_t point;
    rbl_vec3 force;  ///< Newtons, in world space.
    double duration; ///< Seconds, above 0. Default INFINITY. It need not be a whole number of steps.
} rbl_thrust_def;

rbl_thrust_def rbl_thrust_def_default(void);

/// Pushes a point from now on. Thrusts add up.
bool rbl_world_thrust(rbl_world *world, const rbl_thrust_def *def, rbl_error *error);

typedef struct {
    rbl_lattice_id lattice;
    uint32_t point;
    bool pinned;
} rbl_pin_def;

/// Stops a point and fixes it where it is, or frees it.
bool rbl_world_pin(rbl_world *world, const rbl_pin_def *def, rbl_error *error);

/// Each says whether the call of the same name would take these values, now or later.
bool rbl_thrust_def_check(const rbl_world *world, const rbl_thrust_def *def, rbl_error *error);
bool rbl_pin_def_check(const rbl_world *world, const rbl_pin_def *def, rbl_error *error);

// Queries. Each gives all zeros for a lattice, point or link that does not exist.

uint32_t rbl_world_lattice_count(const rbl_world *world);

typedef struct {
    const char *name;
    uint32_t points;   ///< Those built, then two free ends for each snap.
    uint32_t links;    ///< Whole links and stubs: those built, and one more for each snap.
    uint32_t broken;   ///< Links that have snapped.
    uint32_t substeps; ///< In a step.
    uint32_t stalls;   ///< Steps that it has sat out because they would have added energy.
    bool asleep;
    float thickness;
    rbl_color color;
} rbl_lattice_info;

/// Takes constant time.
rbl_lattice_info rbl_world_lattice(const rbl_world *world, rbl_lattice_id id);

typedef struct {
    double mass;
    double energy;    ///< Joules: the sum of the next three. It rises by no more than `work` does.
    double kinetic;   ///< Of the points.
    double elastic;   ///< In the springs.
    double potential; ///< Of the points' height above y = 0.
    double work;      ///< Joules put in so far by thrusts, blasts and moving parts.
    double trimmed;   ///< Joules of integration error taken out so far.
    rbl_vec3 center;  ///< Of mass.
    rbl_vec3 momentum;
    rbl_vec3 angular_momentum; ///< About `center`.
} rbl_lattice_totals;

/// Takes time in proportion to the points.
rbl_lattice_totals rbl_world_lattice_totals(const rbl_world *world, rbl_lattice_id id);

typedef struct {
    rbl_vec3 position, velocity;
    float mass;
    float energy;    ///< Joules: the level that `break_energy` is compared with.
    uint32_t parent; ///< Of a free end, the point that its stub hangs from. Else 0.
    bool pinned;
} rbl_point_info;

rbl_point_info rbl_world_lattice_point(const rbl_world *world, rbl_lattice_id id, uint32_t point);

/// A link that snaps keeps its number for the stub at its first point. The other stub takes a new one.
typedef struct {
    uint32_t a, b; ///< Of a stub, `b` is the free end.
    bool is_stub;
    rbl_vec3 ends[2];
    float length;  ///< At rest.
    float strain;  ///< Above 0 when stretched.
    float tension; ///< Newtons in its spring.
    float heat[2]; ///< The energy at each end, from 0 to 1, where 1 is about enough to snap a link.
} rbl_link_info;

rbl_link_info rbl_world_lattice_link(const rbl_world *world, rbl_lattice_id id, uint32_t link);

#ifdef __cplusplus
}
#endif
