#include "core/base/check.h"
#include "core/world/world.h"

rbl_heat_def rbl_heat_def_default(void) {
    return (rbl_heat_def){.radius = 0.5f, .temperature = 900, .duration = 60, .visual = true};
}

bool rbl_heat_def_check(const rbl_heat_def *def, rbl_error *error) {
    return rbl_check_point("position", def->position, error) &&
           rbl_check_positive("radius", def->radius, " m", error) &&
           rbl_check_range("temperature", def->temperature, RBL_COLDEST, RBL_HOTTEST, " C", error) &&
           rbl_check_positive("duration", def->duration, " s", error);
}

static bool heat(rbl_world *world, const rbl_heat_def *def, void *result, rbl_error *error) {
    (void)result, (void)error;
    rbl_thermal_add_source(&world->thermal, def);
    return true;
}

const rbl_heat_row rbl_heat_action = {
    .facts.summary = "Heats what is in reach for a while, or cools it.",
    .facts.phase = RBL_PHASE_HEAT,
    .facts.fields = {RBL_NEEDS(heat, position, VECTOR, "Its centre."),
                     RBL_TAKES(heat, radius, NUMBER, "Metres that it reaches. Default 0.5."),
                     RBL_TAKES(heat, temperature, NUMBER, "Degrees Celsius, from -273 to 6000. Default 900."),
                     RBL_TAKES(heat, duration, NUMBER, "Seconds of the scene that it lasts. Default 60."),
                     RBL_TAKES(heat, flame, BOOL,
                               "An open flame, which lights things at a lower temperature. Default false."),
                     RBL_TAKES(heat, visual, BOOL, "Whether that flame is drawn. Default true.")},
    .defaults = rbl_heat_def_default,
    .check = rbl_heat_def_check,
    .perform = heat,
};

rbl_extinguish_def rbl_extinguish_def_default(void) { return (rbl_extinguish_def){.radius = 1}; }

bool rbl_extinguish_def_check(const rbl_extinguish_def *def, rbl_error *error) {
    return rbl_check_point("position", def->position, error) &&
           rbl_check_positive("radius", def->radius, " m", error);
}

static bool extinguish(rbl_world *world, const rbl_extinguish_def *def, void *result, rbl_error *error) {
    (void)result, (void)error;
    rbl_thermal_extinguish(&world->thermal, def);
    rbl_fluids_extinguish(&world->fluids, def);
    return true;
}

const rbl_extinguish_row rbl_extinguish_action = {
    .facts.summary = "Puts out and cools what is in reach.",
    .facts.phase = RBL_PHASE_HEAT,
    .facts.fields = {RBL_NEEDS(extinguish, position, VECTOR, "Its centre."),
                     RBL_TAKES(extinguish, radius, NUMBER, "Metres that it reaches. Default 1.")},
    .defaults = rbl_extinguish_def_default,
    .check = rbl_extinguish_def_check,
    .perform = extinguish,
};

rbl_part_heat rbl_world_part_heat(const rbl_world *world, rbl_part_id part) {
    if (!rbl_world_check_part(world, part, NULL)) return (rbl_part_heat){0};
    return rbl_thermal_read(&world->thermal, part.index);
}

rbl_burning_parts rbl_world_burning_parts(const rbl_world *world) {
    return (rbl_burning_parts){world->thermal.burning.items, world->thermal.burning.count};
}

uint32_t rbl_world_heat_source_count(const rbl_world *world) { return world->thermal.sources.count; }

rbl_heat_def rbl_world_heat_source(const rbl_world *world, uint32_t index) {
    return index < world->thermal.sources.count ? world->thermal.sources.items[index].def : (rbl_heat_def){0};
}
