/// A number for each part, or anything else with an index, that is 0 until it is set. It takes memory only up
/// to the highest index that has been set.
#pragma once

#include "core/base/array.h"

static inline uint32_t rbl_sparse_get(const rbl_indices *values, uint32_t index) {
    return index < values->count ? values->items[index] : 0;
}

/// Makes room for an index now. A table that any blow may set does this as parts are made, so that the first
/// blow does not pay for the whole world.
static inline void rbl_sparse_cover(rbl_heap *heap, rbl_indices *values, uint32_t index) {
    uint32_t count = values->count;
    if (index < count) return;
    rbl_set_count(heap, values, index + 1);
    memset(values->items + count, 0, (index + 1 - count) * sizeof *values->items);
}

static inline void rbl_sparse_set(rbl_heap *heap, rbl_indices *values, uint32_t index, uint32_t value) {
    if (value) rbl_sparse_cover(heap, values, index);
    if (index < values->count) values->items[index] = value;
}

/// Gives `heir` the number of `gone`, which is left with 0 even if the two are one. A table of places in a
/// list needs this when the list's last record fills the gap that another has left.
static inline void rbl_sparse_hand_over(rbl_indices *values, uint32_t gone, uint32_t heir) {
    rbl_assert(gone < values->count && heir < values->count);
    values->items[heir] = values->items[gone];
    values->items[gone] = 0;
}
