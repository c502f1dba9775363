/// What a blast does to parts.
#pragma once

#include "core/damage/damage.h"
#include "core/damage/waves/shield.h"

/// Replaces `strikes` by those of the blast that a shield was raised against.
void rbl_damage_blast(rbl_damage *damage, rbl_shield *shield);

/// Shoves the parts that a blast has struck, and that are loose now that it is dealt.
void rbl_damage_shove(rbl_damage *damage, rbl_shield *shield);
