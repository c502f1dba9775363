#include "core/show/flinch.h"

#include "core/matter/parts/parts.h"
#include "rubble/maths.h"

static const float FLASH_SECONDS = 0.07f, SHAKE_SECONDS = 0.35f, SHAKE_HERTZ = 11;

/// The top of a part swings by this share of its height, and by no more than so many metres.
static const float SHAKE_SHARE = 0.07f, WIDEST_SHAKE = 0.135f;

static float seconds_since_struck(const rbl_structure *structure, const rbl_part *part) {
    const rbl_context *context = structure->context;
    return part->was_struck ? (float)(context->step - part->struck_step) / context->rules.rate : FLT_MAX;
}

bool rbl_part_flashes(const rbl_structure *structure, const rbl_part *part) {
    return seconds_since_struck(structure, part) < FLASH_SECONDS;
}

rbl_vec3 rbl_part_shake(const rbl_structure *structure, const rbl_part *part) {
    float seconds = seconds_since_struck(structure, part);
    if (seconds >= SHAKE_SECONDS) return rbl_vec(0, 0, 0);

    rbl_vec3 away = rbl_normalize(rbl_vec(part->struck_toward.x, 0, part->struck_toward.z));
    if (rbl_dot(away, away) == 0) away = rbl_vec(1, 0, 0);
    float height = rbl_bounds_size(rbl_part_bounds(structure, part)).y;
    float fade = 1 - seconds / SHAKE_SECONDS, wave = (float)rbl_sin(RBL_TAU_F * SHAKE_HERTZ * seconds);
    return rbl_scale(away, rbl_min(SHAKE_SHARE * height, WIDEST_SHAKE) * fade * fade * wave);
}
