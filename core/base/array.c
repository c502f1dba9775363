#include "core/base/array.h"

enum { LEAST_CAPACITY = 8 };

void *rbl_array_grow(rbl_heap *heap, void *items, uint32_t *capacity, size_t wanted, size_t item_size) {
    size_t grown = (size_t)*capacity + *capacity / 2 + LEAST_CAPACITY;
    if (grown < wanted) grown = wanted;
    // A count that 32 bits cannot hold is asked for as more memory than there is.
    items = rbl_resize(heap, items, grown < RBL_NONE ? grown * item_size : SIZE_MAX);
    *capacity = (uint32_t)grown;
    return items;
}

void rbl_collect(void *collector, uint32_t item) {
    const rbl_collector *to = collector;
    rbl_push(to->heap, to->indices, item);
}
