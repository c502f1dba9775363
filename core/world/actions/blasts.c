/// The calls of rubble/blasts.h.
#include "core/world/blasts.h"
#include "core/base/check.h"

rbl_blast_def rbl_blast_def_default(void) {
    return (rbl_blast_def){.radius = 2.5f, .damage = 12, .shielding = RBL_SHIELDING_WITH_TNT, .visual = true};
}

bool rbl_blast_def_check(const rbl_blast_def *def, rbl_error *error) {
    return rbl_check_point("position", def->position, error) &&
           rbl_check_positive("radius", def->radius, " m", error) &&
           rbl_check_positive("damage", def->damage, "", error) &&
           rbl_check_range("tnt", def->tnt, 0, RBL_MAX_TNT, " kg", error) &&
           rbl_check_range("fireball", def->fireball, 0, RBL_WORLD_REACH, " m", error) &&
           rbl_check_count("shielding", def->shielding, 0, RBL_SHIELDING_WITH_TNT, error);
}

static bool blast(rbl_world *world, const rbl_blast_def *def, void *result, rbl_error *error) {
    (void)result;
    if (def->carve && !rbl_world_check_room_to_carve(world, error)) return false;
    rbl_world_set_off(world, def, 0, rbl_world_time(world));
    return true;
}

const rbl_blast_row rbl_blast_action = {
    .facts.phase = RBL_PHASE_FRACTURE,
    .facts.fields =
        {RBL_NEEDS(blast, position, VECTOR, "Its centre."),
         RBL_TAKES(blast, radius, NUMBER, "Metres that it reaches. Default 2.5."),
         RBL_TAKES(blast, damage, NUMBER, "Hit points at its centre. Default 12."),
         RBL_TAKES(blast, tnt, NUMBER, "Kilograms of TNT, up to 1e9, in place of `radius` and `damage`.",
                   .is_positive = true),
         RBL_TAKES(blast, fireball, NUMBER, "Metres within which it sets fire to what can burn. Default 0."),
         RBL_TAKES(blast, shielding, SWITCH,
                   "Whether what is in the way weakens it. Default true with `tnt`, else false."),
         RBL_TAKES(blast, carve, BOOL,
                   "Whether it takes only a ragged bite out of a large part. Default false."),
         RBL_TAKES(blast, visual, BOOL, "Whether its flash, fire, smoke and soot are shown. Default true.")},
    .defaults = rbl_blast_def_default,
    .check = rbl_blast_def_check,
    .perform = blast,
};
