/// blast, overpressure, and parts that explode.
#include "lua/bindings/building/explosives.h"

#include "lua/bindings/acting/actions.h"
#include "lua/sandbox/errors.h"

#define KILOGRAMS .positive = true, .max = RBL_MAX_TNT

typedef struct {
    double tnt, distance;
} overpressure_request;

static const option overpressure_options[] = {
    {"tnt", "Kilograms.", OPTION_DOUBLE, IN(overpressure_request, tnt), .required = true, KILOGRAMS},
    {"distance", "Metres from the charge.", OPTION_DOUBLE, IN(overpressure_request, distance),
     .required = true, .max = INFINITY},
    {0},
};

typedef struct {
    rbl_explosive def;
    script_strings when;
    bool has_size, has_damage, has_when;
} explode_request;

#define EXPLODE(member) .stored_at = IN(explode_request, def.member)
#define SIZE(member) EXPLODE(member), IN(explode_request, has_size)

const option explode_options[] = {
    {"tnt", "Kilograms of TNT.", OPTION_FLOAT, SIZE(tnt), KILOGRAMS},
    {"tnt_per_kg", "In place of `tnt`: kilograms of TNT for each that the part weighs, with its contents.",
     OPTION_FLOAT, SIZE(tnt_per_kg), .positive = true},
    {"radius", "In place of `tnt`: the metres that a blast by hit points reaches.", OPTION_FLOAT,
     SIZE(radius), .positive = true},
    {"damage", "With `radius`, the hit points at the centre. Default 12.", OPTION_FLOAT, EXPLODE(damage),
     IN(explode_request, has_damage)},
    {"when",
     "The triggers that light its fuse: \"shot\", \"heated\", \"blasted\" or \"broken\". Default all four.",
     OPTION_TEXTS, IN(explode_request, when), IN(explode_request, has_when)},
    {"delay", "Seconds from the trigger to the blast. Default 0.1.", OPTION_FLOAT, EXPLODE(delay)},
    {"temperature", "Degrees Celsius that count as heated. Default 250.", OPTION_FLOAT, EXPLODE(temperature)},
    {"threshold", "Hit points of a blast that count as blasted. Default 1.", OPTION_FLOAT,
     EXPLODE(threshold)},
    {"fireball", "Metres within which it lights what can burn. Default `1.5 * tnt^(1/3)`, or `radius / 2`.",
     OPTION_FLOAT, EXPLODE(fireball), .max = RBL_WORLD_REACH},
    {"shielding", "Whether what stands in the way takes some or all of the blast. Default true.",
     OPTION_BOOLEAN, EXPLODE(shielding)},
    {0},
};

static uint32_t read_triggers(lua_State *L, script_strings names) {
    if (!names.count) raise_bad_input(L, "explode.when must name something; explode = false is for never");
    uint32_t triggers = 0;
    for (size_t i = 0; i < names.count; i++) {
        rbl_error error;
        int trigger = rbl_choose(rbl_trigger_names, "explode.when", names.items[i], &error);
        if (trigger < 0) raise_error(L, &error);
        triggers |= RBL_TRIGGER_BIT(trigger);
    }
    return triggers;
}

void read_explosive(lua_State *L, int index, rbl_explosive *explosive) {
    if (lua_isboolean(L, index) && !lua_toboolean(L, index)) {
        *explosive = (rbl_explosive){0};
        return;
    }
    if (!lua_istable(L, index))
        raise_wrong_value(L, index, "explode", "a table such as { tnt = 1 }, or false");
    rbl_explosive base = rbl_explosive_is_live(explosive) ? *explosive : rbl_explosive_default();
    explode_request request = {base};
    rbl_explosive *def = &request.def;
    def->tnt = def->tnt_per_kg = def->radius = 0;
    options_read(L, index, explode_options, "explode", &request);
    if (!request.has_size) def->tnt = base.tnt, def->tnt_per_kg = base.tnt_per_kg, def->radius = base.radius;
    if (!rbl_explosive_is_live(def)) raise_bad_input(L, "explode: give one of tnt, tnt_per_kg and radius");
    if (request.has_damage && def->radius == 0) raise_bad_input(L, "explode: damage goes with radius");
    if (request.has_when) def->triggers = read_triggers(L, request.when);
    *explosive = *def;
}

static int call_blast(lua_State *L) {
    action_request request = action_read(L, rbl_action_default(RBL_ACTION_BLAST));
    rbl_blast_def *blast = &request.action.blast;
    if (blast->tnt > 0 && (action_gives(&request, "radius") || action_gives(&request, "damage")))
        raise_bad_input(L, "give tnt, or radius and damage, not both");
    blast->shielding = rbl_blast_is_shielded(blast); // So that the log states it.
    return action_submit(L, &request, action_run);
}

static int call_overpressure(lua_State *L) {
    overpressure_request request;
    binding_read(L, &request);
    lua_pushnumber(L, rbl_overpressure(request.tnt, request.distance));
    return 1;
}

const binding blast_calls[] = {
    {"blast", call_blast, "Damages and shoves what is in reach.", action_options[RBL_ACTION_BLAST]},
    {"overpressure", call_overpressure, "The peak overpressure of TNT in free air, in pascals.",
     overpressure_options, .gives = "number"},
    {0},
};
