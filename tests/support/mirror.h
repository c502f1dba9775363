/// A copy of what a world draws, which learns of nothing but through the world's list of changes.
#pragma once

#include "core/base/array.h"
#include "rubble/rubble.h"

typedef struct {
    uint64_t id; ///< 0 while there is nothing.
    uint64_t shape;
    rbl_pose pose;
    uint64_t look;
} reflection;

/// Start from all zeros, and end with mirror_free.
typedef struct {
    rbl_heap heap;
    RBL_ARRAY(reflection) parts, chunks; ///< By id.
    uint32_t chunk_count;
} mirror;

/// Takes the world's changes. Returns NULL if the copy then agrees with the world, or else what is wrong.
const char *mirror_follow(mirror *self, rbl_world *world);

void mirror_free(mirror *self);
