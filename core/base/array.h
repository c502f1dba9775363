/// Growable arrays. All zeros is an empty one. Growing moves the items. The macros may evaluate `array`
/// more than once.
#pragma once

#include <string.h>

#include "core/base/assert.h"
#include "core/base/heap.h"

#define RBL_ARRAY(type)           \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

#define RBL_COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))

/// No index.
#define RBL_NONE UINT32_MAX

typedef RBL_ARRAY(uint32_t) rbl_indices;

__attribute__((returns_nonnull)) void *rbl_array_grow(rbl_heap *heap, void *items, uint32_t *capacity,
                                                      size_t wanted, size_t item_size);

/// Makes room for `wanted` items in all.
#define rbl_reserve(heap, array, wanted)                                                            \
    ((size_t)(wanted) > (array)->capacity                                                           \
         ? (void)((array)->items = rbl_array_grow(heap, (array)->items, &(array)->capacity, wanted, \
                                                  sizeof *(array)->items))                          \
         : (void)0)

/// Sets the count. New items are not set.
#define rbl_set_count(heap, array, wanted) \
    (rbl_reserve(heap, array, wanted), (void)((array)->count = (wanted)))

/// Appends an item, which may be a compound literal.
#define rbl_push(heap, array, ...)                                                                         \
    (rbl_reserve(heap, array, (size_t)(array)->count + 1), (array)->items[(array)->count] = (__VA_ARGS__), \
     (void)(array)->count++)

/// Takes out `how_many` items from index `first` on, and keeps the order of the rest.
#define rbl_erase(array, first, how_many) \
    rbl_array_erase((array)->items, &(array)->count, first, how_many, sizeof *(array)->items)
void rbl_array_erase(void *items, uint32_t *count, uint32_t first, uint32_t how_many, size_t item_size);

/// Keeps, in their order, the items for whose index `i` the condition holds. It is evaluated once for each.
#define rbl_keep_if(array, i, condition)                                      \
    do {                                                                      \
        uint32_t kept_so_far = 0;                                             \
        for (uint32_t i = 0; (i) < (array)->count; (i)++)                     \
            if (condition) (array)->items[kept_so_far++] = (array)->items[i]; \
        (array)->count = kept_so_far;                                         \
    } while (0)

/// Below 0 if `a` comes before `b`.
typedef int rbl_comparison(const void *a, const void *b);

/// Sorts in place, and does not keep the order of equal items. Their size is a multiple of 4 bytes.
void rbl_sort(void *items, uint32_t count, size_t size, rbl_comparison *compare);

/// These two sort ascending. To sort records stably, pack a key above an index.
void rbl_sort_indices(uint32_t *indices, uint32_t count);
void rbl_sort_keys(uint64_t *keys, uint32_t count);

/// A key that sorts by a number, and then by the index in its lower half.
static inline uint64_t rbl_key(float number, uint32_t index) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return (uint64_t)(bits >> 31 ? ~bits : bits | 1u << 31) << 32 | index;
}

static inline float rbl_key_number(uint64_t key) {
    uint32_t bits = (uint32_t)(key >> 63 ? key >> 32 ^ 1u << 31 : ~key >> 32);
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

typedef struct {
    rbl_heap *heap;
    rbl_indices *indices;
} rbl_collector;

/// A visitor that appends each item to the indices of an rbl_collector.
void rbl_collect(void *collector, uint32_t item);
