/// What sprites that are alike share. A mould never changes, and lasts as long as its world.
#pragma once

#include "core/base/module.h"
#include "core/matter/sprites/sprite.h"

typedef struct {
    uint64_t key; ///< A hash of all that it is made from.
    const rbl_sprite *sprite;
    const rbl_polytope *hull;
    const rbl_skin *skin;
} rbl_mould;

/// All zeros is an empty list.
typedef RBL_ARRAY(rbl_mould) rbl_moulds;

extern const rbl_module rbl_moulds_module;

/// The mould for a definition that rbl_sprite_create would take. It is made now if there is none.
rbl_mould rbl_moulds_find(rbl_moulds *moulds, rbl_context *context, rbl_clipper *clipper,
                          const rbl_sprite_def *def, rbl_vanish vanish);

/// The solver weighs a part by its shape, so a sprite's hull is made of something lighter, and weighs as its
/// prisms do. Returns that material, as a block of the heap.
const rbl_material *rbl_mould_material(rbl_heap *heap, const rbl_mould *mould, const rbl_material *material);
