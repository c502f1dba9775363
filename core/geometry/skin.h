/// Keeping skins.
#pragma once

#include "core/base/heap.h"
#include "rubble/error.h"
#include "rubble/skin.h"

/// One block of the heap, for rbl_free.
rbl_skin *rbl_skin_copy(rbl_heap *heap, const rbl_skin *skin);

/// Makes a skin with only the counts of `like`. Its arrays are left to be filled in.
rbl_skin *rbl_skin_allocate(rbl_heap *heap, const rbl_skin *like);

/// Whether a caller's skin has triangles, whose corners are finite vertices of it.
bool rbl_skin_check(const rbl_skin *skin, rbl_error *error);

/// Of the triangles that a line passes through from their front, finds the nearest to `from`. `distance` is
/// along the unit `direction`, and may be below 0. Neither result is set if there is none.
bool rbl_skin_meets_line(const rbl_skin *skin, rbl_vec3 from, rbl_vec3 direction, float *distance,
                         rbl_vec3 *normal);
