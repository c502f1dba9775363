/// Hollow parts, what they hold, and the leaks and pools that come of it. All of it is outcome.
#pragma once

#include "rubble/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/// A liquid or a gas.
typedef struct {
    const char *name;
    bool gas;
    float density; ///< kg/m3, 0.01 to 25,000. Of a gas, at the pressure of the air.
    rbl_color color;
    float flame_temperature; ///< Degrees Celsius, up to 5000. 0 if it does not burn.
    float ignition;          ///< Degrees Celsius of a flame, or of a part that it touches, that light it.
    float burn_rate;         ///< kg/s from each square metre of a burning pool.
    float pool_depth;        ///< Metres to which a pool spreads out.
} rbl_fluid;

/// Ends with a NULL name.
extern const rbl_fluid rbl_builtin_fluids[];

/// What makes a part a container.
typedef struct {
    float wall;         ///< Metres thick. 0 leaves the part solid, and the rest unread.
    rbl_fluid contents; ///< Such as one of rbl_builtin_fluids. Default all zeros, which is none.
    float fill;         ///< The share of its capacity that the contents take, 0 to 1. Default 1.
    float pressure;     ///< Of a gas when full, in pascals above the air's. Default 800,000.
} rbl_hollow;

/// With a wall of 2 mm.
rbl_hollow rbl_hollow_default(void);

/// A gas is counted in the liters that would come out of it, at the pressure of the air.
typedef struct {
    const rbl_fluid *contents; ///< Lives as long as the world.
    float wall;
    double liters, capacity;
    double level;    ///< The height of a liquid's surface, in world space.
    double pressure; ///< Of a gas, in pascals above the air's.
    double flow;     ///< Liters a second, through all its holes.
    uint32_t holes;
} rbl_container_info;

/// False if the part is solid.
bool rbl_world_container(const rbl_world *world, rbl_part_id part, rbl_container_info *info);

typedef struct {
    rbl_part_id part;
    rbl_vec3 position, direction; ///< Of the hole and the jet, in world space.
    rbl_vec3 landing;             ///< Where a liquid comes down. For a gas, the end of its jet.
    float radius;                 ///< Of the hole, in metres.
    float speed;                  ///< m/s, out of the hole.
    float flow;                   ///< Liters a second.
    const rbl_fluid *fluid;
    bool alight;
} rbl_leak;

/// The holes that are running.
uint32_t rbl_world_leak_count(const rbl_world *world);
rbl_leak rbl_world_leak(const rbl_world *world, uint32_t index);

/// A level disc.
typedef struct {
    rbl_vec3 position; ///< Of its centre, on the surface that it lies on.
    float radius;
    double liters;
    const rbl_fluid *fluid;
    bool alight;
} rbl_pool;

uint32_t rbl_world_pool_count(const rbl_world *world);
rbl_pool rbl_world_pool(const rbl_world *world, uint32_t index);

#ifdef __cplusplus
}
#endif
