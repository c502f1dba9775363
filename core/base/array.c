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

void rbl_array_erase(void *items, uint32_t *count, uint32_t first, uint32_t how_many, size_t item_size) {
    rbl_assert(first <= *count && how_many <= *count - first);
    if (!how_many) return;
    char *gap = (char *)items + first * item_size;
    *count -= how_many;
    memmove(gap, gap + how_many * item_size, (*count - first) * item_size);
}

void rbl_collect(void *collector, uint32_t item) {
    const rbl_collector *to = collector;
    rbl_push(to->heap, to->indices, item);
}
