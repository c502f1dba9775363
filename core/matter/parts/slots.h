/// The indices of parts. Those of the pieces that a restore discards are used again, so that an object can be
/// broken and restored without end. A discarded piece keeps its record for as long as the event log may name
/// it.
#pragma once

#include "core/matter/parts/structure.h"

/// Gives the next `count` new parts consecutive indices, and returns the first. It ends any earlier
/// reservation. Without one, a new part goes after all others.
uint32_t rbl_parts_reserve(rbl_structure *structure, uint32_t count);

/// Gives a new part's record its index and its path, and lists it under its name and in its object.
uint32_t rbl_slots_place(rbl_structure *structure, const rbl_part *part);

/// Takes an object's pieces, which are all gone, out of those lists, and lets new pieces have their paths.
void rbl_slots_discard_pieces(rbl_structure *structure, uint32_t object);

/// Frees the pieces that were discarded before the last step.
void rbl_slots_end_step(rbl_structure *structure);
