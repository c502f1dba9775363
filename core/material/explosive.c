#include "core/material/explosive.h"

#include "core/base/check.h"
#include "rubble/blasts.h"

const char *const rbl_trigger_names[] = {"shot", "heated", "blasted", "broken", NULL};

static const float LONGEST_DELAY = 100000, MOST_TNT_PER_KG = 1000;

rbl_explosive rbl_explosive_default(void) {
    return (rbl_explosive){.damage = 12,
                           .shielding = true,
                           .triggers = RBL_ALL_TRIGGERS,
                           .delay = 0.1f,
                           .temperature = 250,
                           .threshold = 1,
                           .fireball = RBL_FIREBALL_BY_SIZE};
}

bool rbl_explosive_check(const rbl_explosive *e, rbl_error *error) {
    if (!rbl_check_range("explode.tnt", e->tnt, 0, RBL_MAX_TNT, " kg", error) ||
        !rbl_check_range("explode.tnt_per_kg", e->tnt_per_kg, 0, MOST_TNT_PER_KG, "", error) ||
        !rbl_check_range("explode.radius", e->radius, 0, RBL_WORLD_REACH, " m", error))
        return false;
    if (!rbl_explosive_is_live(e)) return true;
    if ((e->tnt > 0) + (e->tnt_per_kg > 0) + (e->radius > 0) > 1)
        return rbl_fail(error, RBL_BAD_INPUT, "explode: give only one of tnt, tnt_per_kg and radius");
    return rbl_check_positive("explode.damage", e->damage, "", error) &&
           rbl_check_count("explode.triggers", e->triggers, 1, RBL_ALL_TRIGGERS, error) &&
           rbl_check_range("explode.delay", e->delay, 0, LONGEST_DELAY, " s", error) &&
           rbl_check_range("explode.temperature", e->temperature, RBL_COLDEST, RBL_HOTTEST, " C", error) &&
           rbl_check_positive("explode.threshold", e->threshold, "", error) &&
           (e->fireball == RBL_FIREBALL_BY_SIZE ||
            rbl_check_range("explode.fireball", e->fireball, 0, RBL_WORLD_REACH, " m", error));
}
