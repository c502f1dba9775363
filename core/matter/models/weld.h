/// Numbering points so that those which all but coincide share a number.
#pragma once

#include "core/base/array.h"
#include "rubble/vector.h"

/// For each point, the index of an earlier one that stands for it and is within `reach` along each axis, or
/// else its own. A block of the heap. The points' box must be under a million times `reach` across.
uint32_t *rbl_weld(rbl_heap *heap, const rbl_vec3 *points, uint32_t count, float reach);

/// An edge of a triangle, or a whole triangle, filed under its vertices.
typedef struct {
    uint32_t vertices[3]; ///< Ascending. The last is 0 for an edge.
    uint32_t owner;
    bool is_reversed; ///< Its owner goes round them the other way.
} rbl_filed;

rbl_filed rbl_file_edge(uint32_t from, uint32_t to, uint32_t owner);
rbl_filed rbl_file_triangle(const uint32_t vertices[3], uint32_t owner);

/// By their vertices, and then by their owners.
void rbl_filed_sort(rbl_filed *items, uint32_t count);

/// Where the run of those with the same vertices as `items[first]` ends.
uint32_t rbl_filed_run_end(const rbl_filed *items, uint32_t count, uint32_t first);
