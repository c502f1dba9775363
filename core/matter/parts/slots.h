/// The indices, names and paths of parts and objects, which are given back so that a world can go on without
/// end.
///
/// A restore discards the pieces that were cut from an object. An object that was made in play and then
/// removed is forgotten once RBL_REMOVED_OBJECTS_KEPT more have been, and all its parts are discarded. What
/// is discarded keeps its record until the end of the next step. Its index is then vacant, and is used again.
#pragma once

#include "core/matter/parts/structure.h"

enum { RBL_PATH_SIZE = 2 * RBL_MAX_NAME + sizeof "//4294967295" };

/// Gives the next `count` new parts consecutive indices, and returns the first. It ends any earlier
/// reservation. Without one, a new part goes after all others.
uint32_t rbl_parts_reserve(rbl_structure *structure, uint32_t count);

/// Each gives a new record its index, and lists it. A part also gets its path, and an object its id.
uint32_t rbl_slots_place_part(rbl_structure *structure, const rbl_part *part);
uint32_t rbl_slots_place_object(rbl_structure *structure, const rbl_object *object);

/// The index of the object with an id, or 0 if there is none or it has been forgotten.
uint32_t rbl_slots_find_object(const rbl_structure *structure, rbl_object_id id);

static inline bool rbl_slots_have_forgotten(const rbl_slots *slots) {
    return slots->objects_by_id.count < slots->objects_made;
}

/// Gives the traits of a part that is being added their own copies of its `tag_count` tags, and of
/// `joint_to`.
void rbl_slots_keep_labels(rbl_structure *structure, rbl_traits *traits, const char *const *tags,
                           const char *joint_to);

/// Takes an object's pieces, which are all gone, out of the lists, and lets new pieces have their paths.
void rbl_slots_discard_pieces(rbl_structure *structure, uint32_t object);

/// Notes that an object has been removed, or has been restored.
void rbl_slots_set_removed(rbl_structure *structure, uint32_t index, bool is_removed);

/// Frees what was discarded before the last step, and forgets the objects that have been removed for longest.
void rbl_slots_end_step(rbl_structure *structure);

// For loading

/// These two list a record under its name, which is replaced by the kept one. A part goes last in its object.
void rbl_slots_list_part(rbl_structure *structure, uint32_t index);
void rbl_slots_list_object(rbl_structure *structure, uint32_t index);

/// Gives an index the record of a part that is always gone, and is safe to use. It keeps its generation.
void rbl_slots_blank(rbl_structure *structure, uint32_t index);
