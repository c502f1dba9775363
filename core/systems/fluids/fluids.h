/// Containers, leaks and pools. Volumes are in cubic metres; a gas's is at the pressure of the air.
///
/// What runs out is worked out each step. Where it lands, and what is alight, is looked at RBL_FLUID_RATE
/// times a second whatever the step rate.
#pragma once

#include "core/systems/heat/thermal.h"
#include "rubble/fluids.h"

#define RBL_FLUID_RATE 4.0
#define RBL_LITERS_PER_M3 1000.0

typedef struct {
    bool alight;
    double wet_until; ///< The time before which it cannot be lit again.
} rbl_fluid_fire;

/// Where a liquid comes to rest.
typedef struct {
    rbl_vec3 position;
    bool exists;    ///< It may fall for ever.
    bool is_raised; ///< On a part or voxels, which may end or go.
} rbl_resting_place;

typedef struct {
    rbl_vec3 position, normal; ///< In the part's own space.
    float radius;
    float speed; ///< m/s. 0 unless it is running.
    double flow; ///< A second.
    rbl_resting_place landing;
    uint32_t pool; ///< The index of the one that it last fed, which is only a hint.
    rbl_fluid_fire fire;
} rbl_orifice;

typedef struct {
    uint32_t part;
    rbl_hollow def;
    const rbl_polytope *cavity;
    double room;             ///< The cavity's volume.
    double amount, capacity; ///< What can come out, now and when full.
    double level;            ///< When it was last worked out. See cavity.h.
    rbl_vec3 up;             ///< Then.
    bool is_running, is_watched;
    RBL_ARRAY(rbl_orifice) holes;
} rbl_container;

typedef struct {
    rbl_resting_place place;
    const rbl_fluid *fluid;
    double volume;
    double fed; ///< What it has gained since the last tick.
    float radius;
    float floor_radius;       ///< How far the floor of a raised one is known to reach.
    bool overflows;           ///< It ends there,
    rbl_resting_place outlet; ///< and what does not fit goes here.
    bool has_grown;
    rbl_fluid_fire fire;
} rbl_puddle;

typedef struct {
    rbl_container *container;
    uint32_t hole;
} rbl_stream;

/// All zeros, with a structure and its thermal, is ready for use.
typedef struct {
    rbl_structure *structure;
    rbl_thermal *thermal;
    const rbl_matter *matter;
    rbl_names names;
    RBL_ARRAY(rbl_container *) containers;
    rbl_indices container_of;           ///< Sparse, by part: its place in those, from 1.
    RBL_ARRAY(rbl_container *) watched; ///< Those with a hole, and something left that a tilt could let out.
    RBL_ARRAY(rbl_stream) jets;         ///< The holes that are running.
    RBL_ARRAY(rbl_puddle) pools;
} rbl_fluids;

// containers.c

/// Hollows out a new part, whose wall must leave a cavity.
void rbl_fluids_add_container(rbl_fluids *fluids, uint32_t index, const rbl_hollow *def);

/// NULL if the part is solid.
rbl_container *rbl_fluids_container(const rbl_fluids *fluids, uint32_t part);

/// Opens a wall. The position and the outward normal are in world space.
void rbl_fluids_pierce(rbl_fluids *fluids, rbl_container *container, rbl_vec3 position, rbl_vec3 normal,
                       float radius);

/// Lets out all that was in a part which is gone.
void rbl_fluids_spill(rbl_fluids *fluids, rbl_container *container);

/// Makes the container of a part that is gone as it was built.
void rbl_fluids_refill(rbl_fluids *fluids, rbl_container *container);

/// Brings the mass of a present part up to date with its contents.
void rbl_container_weigh(const rbl_fluids *fluids, const rbl_container *container, bool exactly);

rbl_container_info rbl_container_describe(const rbl_fluids *fluids, const rbl_container *container);
uint64_t rbl_fluids_hash(const rbl_fluids *fluids, uint64_t hash);

// leaks.c

void rbl_fluids_step(rbl_fluids *fluids);

/// Pascals above the air's.
double rbl_container_pressure(const rbl_container *container);

rbl_leak rbl_stream_describe(const rbl_fluids *fluids, rbl_stream jet);

/// Takes a container's holes off the list of those that run.
void rbl_fluids_stop_jets(rbl_fluids *fluids, rbl_container *container);

// pools.c

/// Follows a liquid through the air, and down walls and slopes. It passes through loose parts.
rbl_resting_place rbl_fluids_follow(const rbl_fluids *fluids, rbl_vec3 from, rbl_vec3 velocity);

/// Adds to the pool at a place, or starts one. Returns its index, which is the best `hint` for next time.
uint32_t rbl_fluids_pour(rbl_fluids *fluids, const rbl_fluid *fluid, rbl_resting_place place, double volume,
                         uint32_t hint);

/// The pool that pouring at a place would add to, or NULL.
rbl_puddle *rbl_fluids_pool_at(const rbl_fluids *fluids, const rbl_fluid *fluid, rbl_resting_place place,
                               uint32_t hint);

/// Joins pools that have run together, lets down those whose floor has gone, and drops the empty ones.
void rbl_fluids_settle_pools(rbl_fluids *fluids);

// fire.c

/// Lights jets and pools, burns the pools for one tick, and has their flames heat what is near.
void rbl_fluids_burn(rbl_fluids *fluids);

/// A liquid that cannot burn puts out the parts around where it lands. `volume` is 0 for a jet.
void rbl_fluids_splash(rbl_fluids *fluids, const rbl_fluid *fluid, rbl_vec3 position, double volume);

void rbl_fluids_extinguish(rbl_fluids *fluids, const rbl_extinguish_def *def);

static inline rbl_context *rbl_fluids_context(const rbl_fluids *fluids) { return fluids->structure->context; }
