#include "core/material/fluids.h"

#include "core/base/check.h"
#include "core/material/library.h"

// Densities, ignition temperatures and burn rates are typical handbook figures. The rest are a game's.
// clang-format off
const rbl_fluid rbl_builtin_fluids[] = {
    //                                  flame  ignition  burn rate  pool
    // name    gas    kg/m3   colour    C      C         kg/m2 s    depth, m
    {"water",  false, 1000,   0x5d9fd6, 0,     0,        0,         0.005f},
    {"fuel",   false, 740,    0xc99a3c, 1100,  280,      0.055f,    0.01f}, // Petrol.
    {"oil",    false, 900,    0x2b241c, 1000,  350,      0.035f,    0.015f},
    {"gas",    true,  1.85f,  0xdfe6d8, 1400,  470,      0,         0}, // Propane.
    {"air",    true,  1.2f,   0xf2f5f7, 0,     0,        0,         0},
    {0},
};
// clang-format on

rbl_hollow rbl_hollow_default(void) { return (rbl_hollow){.wall = 0.002f, .fill = 1, .pressure = 800000}; }

static bool has_contents(const rbl_hollow *hollow) {
    return hollow->contents.name || hollow->contents.density != 0;
}

rbl_hollow rbl_hollow_complete(rbl_hollow hollow) {
    if (!has_contents(&hollow)) hollow.contents = rbl_builtin_fluids[0], hollow.fill = 0;
    return hollow;
}

static bool check_liquid(const rbl_fluid *fluid, rbl_error *error) {
    return rbl_check_range("hollow.contents.pool_depth", fluid->pool_depth, 0.0001f, 1, " m", error) &&
           (fluid->flame_temperature == 0 ||
            rbl_check_range("hollow.contents.burn_rate", fluid->burn_rate, 0.0001f, 100, " kg/m2 s", error));
}

static bool check_fluid(const rbl_fluid *fluid, rbl_error *error) {
    return rbl_check_name("hollow.contents.name", fluid->name, error) &&
           rbl_check_range("hollow.contents.density", fluid->density, 0.01f, 25000, " kg/m3", error) &&
           rbl_check_color(fluid->color, error) &&
           rbl_check_range("hollow.contents.flame_temperature", fluid->flame_temperature, 0, RBL_HOTTEST,
                           " C", error) &&
           (fluid->flame_temperature == 0 ||
            rbl_check_range("hollow.contents.ignition", fluid->ignition, 1, RBL_HOTTEST, " C", error)) &&
           (fluid->gas || check_liquid(fluid, error));
}

bool rbl_hollow_check(const rbl_hollow *hollow, rbl_error *error) {
    if (hollow->wall == 0) return true;
    if (!rbl_check_range("hollow.wall", hollow->wall, 0.00005f, 1000, " m", error)) return false;
    if (!has_contents(hollow))
        return hollow->fill == 0 || hollow->fill == 1 ||
               rbl_fail(error, RBL_BAD_INPUT, "hollow: fill goes with contents");
    return rbl_check_range("hollow.fill", hollow->fill, 0, 1, "", error) &&
           check_fluid(&hollow->contents, error) &&
           (!hollow->contents.gas ||
            rbl_check_range("hollow.pressure", hollow->pressure, 1, 1e8f, " Pa", error));
}
