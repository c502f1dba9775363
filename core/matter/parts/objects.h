/// A whole object at a time.
#pragma once

#include "core/matter/parts/structure.h"

/// Ungrounds its parts. Those that were attached fall as bodies, which start with `motion`.
void rbl_object_release(rbl_structure *structure, uint32_t object, rbl_motion motion);

/// Whether any of its parts is attached.
bool rbl_object_stands(const rbl_structure *structure, uint32_t object);

/// Where its frame is: that of its attached parts if it has any, else that of its heaviest body.
rbl_pose rbl_object_frame(const rbl_structure *structure, uint32_t object);

/// Takes that frame to `pose`, and all its parts with it. Its bodies arrive at rest.
void rbl_object_move(rbl_structure *structure, uint32_t object, rbl_pose pose);

/// Shifts its standing parts a little, under whatever rests on them.
void rbl_object_nudge(rbl_structure *structure, uint32_t object, rbl_pose pose);

/// Takes its parts out of the world.
void rbl_object_remove(rbl_structure *structure, uint32_t object);

/// Brings back a removed object as it was built, and discards its pieces.
void rbl_object_rebuild(rbl_structure *structure, uint32_t object);
