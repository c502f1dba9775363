/// Disjoint sets of indices. A group is named by its lowest member.
#pragma once

#include "core/base/heap.h"

/// Each index by itself. A block of the heap.
static inline uint32_t *rbl_groups_create(rbl_heap *heap, uint32_t count) {
    uint32_t *groups = rbl_alloc(heap, count * sizeof *groups);
    for (uint32_t i = 0; i < count; i++) groups[i] = i;
    return groups;
}

static inline uint32_t rbl_groups_find(uint32_t *groups, uint32_t member) {
    while (groups[member] != member) member = groups[member] = groups[groups[member]];
    return member;
}

static inline void rbl_groups_join(uint32_t *groups, uint32_t a, uint32_t b) {
    a = rbl_groups_find(groups, a);
    b = rbl_groups_find(groups, b);
    groups[a > b ? a : b] = a > b ? b : a;
}
