/// What a driven object does to what cannot get out of its way.
#pragma once

#include "core/damage/damage.h"

/// A driven part meets an attached part of another object.
typedef struct {
    uint32_t part; ///< The one of the two that gives way, or the other object's if neither can.
    uint32_t other;
    rbl_vec3 point;
    rbl_vec3 normal; ///< From the other toward the part.
    float speed;     ///< Of approach.
} rbl_ram;

/// All zeros but for the first two fields is ready for use. It keeps nothing from one call to the next.
typedef struct {
    rbl_damage *damage;
    const rbl_matter *matter;
    RBL_ARRAY(rbl_ram) rams;
    RBL_ARRAY(rbl_carve_def) furrows; ///< Through voxels.
    RBL_ARRAY(rbl_vec3) points;
    rbl_indices doomed;
} rbl_rammer;

/// Clears the way for an object's step to `destination`. Attached parts in the way are torn loose, and voxels
/// are carved. Replaces the damage's `strikes` with those on the grounded parts in the way, and on the loose
/// ones that the object has squeezed against something firm.
void rbl_ram_ahead(rbl_rammer *rammer, uint32_t object, rbl_pose destination);
