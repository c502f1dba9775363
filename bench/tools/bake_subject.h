/// What is to be baked: the present parts of the objects of one name, and the voxels of the grids that have
/// it.
#pragma once

#include "bench/tools/bake_maps.h"

/// What it points to is valid until the world changes.
typedef struct {
    const char *name;
    solid_list solids;
    const char *material; ///< That there is most of, not counting what vanishes unless all does.
    rbl_kind kind;        ///< Of the largest part of that material.
    bool grounded;        ///< Whether any of it is.
} bake_subject;

/// `name` may be NULL where there is only one to choose from.
bool bake_subject_find(pool *memory, const rbl_world *world, const char *name, bake_subject *subject,
                       rbl_error *error);
