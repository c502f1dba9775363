/// Containers, leaks and pools. Volumes are in cubic metres; a gas's is at the pressure of the air.
///
/// What runs out is worked out each step. Where it lands, and what is alight, is looked at RBL_FLUID_RATE
/// times a second whatever the step rate.
#pragma once

#include "core/systems/heat/thermal.h"
#include "rubble/fluids.h"

enum { RBL_MOST_HOLES = 64 };

/// Metres: the least drop that makes an edge for a pool to overflow.
#define RBL_POOL_STEP 0.05f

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
    double flow; ///< Cubic metres a second.
    rbl_resting_place landing;
    uint32_t pool; ///< The index of the one that it last fed, which is only a hint.
    rbl_fluid_fire fire;
} rbl_orifice;

static inline void rbl_orifice_stop(rbl_orifice *hole) {
    hole->speed = 0;
    hole->flow = 0;
    hole->fire.alight = false;
}

typedef struct {
    uint32_t part;
    const rbl_fluid *fluid;
    float wall;     ///< Metres thick.
    float fill;     ///< The share of its capacity that it was built with.
    float pressure; ///< Of a gas when full, in pascals above the air's. 0 for a liquid.
    const rbl_polytope *cavity;
    double room;             ///< The cavity's volume.
    double amount, capacity; ///< What can come out, now and when full.
    double level;            ///< As it was last worked out. See cavity.h.
    rbl_vec3 up;     ///< The direction in which that was measured, or zero to have the next step look again.
    bool is_running; ///< One of its holes has a flow.
    bool is_watched; ///< It is in the list of those.
    RBL_ARRAY(rbl_orifice) holes;
} rbl_container;

typedef struct {
    rbl_resting_place place;
    const rbl_fluid *fluid;
    double volume;
    double fed; ///< What it has gained since the last tick.
    float radius;
    float floor_radius;       ///< How far the floor of a raised one is known to reach.
    bool overflows;           ///< The floor has an edge just beyond that.
    rbl_resting_place outlet; ///< Where what goes over that edge lands.
    bool has_grown;           ///< It may have reached other pools since the last tick.
    rbl_fluid_fire fire;
} rbl_puddle;

/// A hole that is running.
typedef struct {
    rbl_container *container;
    uint32_t hole;
} rbl_fluid_jet;

/// All zeros, with a structure and its thermal, is ready for use.
typedef struct {
    rbl_structure *structure;
    rbl_thermal *thermal;
    const rbl_matter *matter;
    RBL_ARRAY(const rbl_fluid *) kinds; ///< Each fluid once, so that equal ones are equal pointers.
    rbl_names kind_keys;                ///< For each of those in turn, all its figures as text.
    RBL_ARRAY(rbl_container *) containers;
    rbl_indices container_of;           ///< Sparse, by part: its place in those, from 1.
    RBL_ARRAY(rbl_container *) watched; ///< Those with a hole, and something left that a tilt could let out.
    RBL_ARRAY(rbl_fluid_jet) jets;      ///< The holes that are running.
    RBL_ARRAY(rbl_puddle) pools;
    rbl_event_queue unheeded; ///< The events of containers.
} rbl_fluids;

extern const rbl_module rbl_fluids_module;

// fluids.c

/// Opens the holes, and spills the containers, that the events since the last call tell of.
void rbl_fluids_follow(rbl_fluids *fluids);

// save.c

rbl_transfer_function rbl_fluids_transfer, rbl_fluids_transfer_caches;
void rbl_fluids_validate(const void *self, rbl_audit *audit);

// containers.c

/// The index in `kinds` of a valid fluid, which is added if it is new.
uint32_t rbl_fluids_kind_of(rbl_fluids *fluids, const rbl_fluid *fluid);

/// Records an empty container, and leaves its part as it is. NULL if the wall leaves no cavity.
rbl_container *rbl_fluids_list_container(rbl_fluids *fluids, uint32_t part, const rbl_hollow *def);

/// Frees the container of a part that is gone for good.
void rbl_fluids_drop_container(rbl_fluids *fluids, rbl_container *container);

/// Hollows out a new part, whose wall must leave a cavity.
void rbl_fluids_add_container(rbl_fluids *fluids, uint32_t index, const rbl_hollow *def);

/// NULL if the part is solid.
rbl_container *rbl_fluids_container(const rbl_fluids *fluids, uint32_t part);

/// Opens a wall. The position and the outward normal are in world space.
void rbl_fluids_pierce(rbl_fluids *fluids, rbl_container *container, rbl_vec3 position, rbl_vec3 normal,
                       float radius);

/// Makes the container of a part that is gone as it was built.
void rbl_fluids_refill(rbl_fluids *fluids, rbl_container *container);

/// Brings the mass of a present part up to date with its contents.
void rbl_container_weigh(const rbl_fluids *fluids, const rbl_container *container, bool exactly);

rbl_container_info rbl_container_describe(const rbl_fluids *fluids, const rbl_container *container);

/// Pascals above the air's.
double rbl_container_pressure(const rbl_container *container);

rbl_leak rbl_fluid_jet_describe(const rbl_fluids *fluids, rbl_fluid_jet jet);

/// Takes a container's holes off the list of those that run.
void rbl_fluids_stop_jets(rbl_fluids *fluids, rbl_container *container);

// leaks.c

/// Lets a step's worth run out of the watched containers, and lists the jets.
void rbl_fluids_leak(rbl_fluids *fluids, bool is_tick);

// pools.c

/// Follows a liquid through the air, and down walls and slopes. It passes through loose parts.
rbl_resting_place rbl_fluids_trace(const rbl_fluids *fluids, rbl_vec3 from, rbl_vec3 velocity);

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
