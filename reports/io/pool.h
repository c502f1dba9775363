/// Memory for records and their text, all given back at once.
#pragma once

#include <stddef.h>

/// All zeros is an empty pool.
typedef struct {
    struct pool_block *blocks;
} pool;

/// Zeroed memory. If the machine has none left, the process ends with a message and status 3.
__attribute__((returns_nonnull)) void *pool_take(pool *memory, size_t size);

static inline double *pool_numbers(pool *memory, size_t count) {
    return pool_take(memory, count * sizeof(double));
}

__attribute__((returns_nonnull)) char *pool_copy(pool *memory, const char *text);
__attribute__((returns_nonnull, format(printf, 2, 3))) char *pool_format(pool *memory, const char *format,
                                                                         ...);

/// Leaves an empty pool.
void pool_free(pool *memory);

/// The status that a process ends with when a pool finds no memory. It is that of any fault of the machine's.
enum { EXIT_OUT_OF_MEMORY = 3 };

/// What a pool allocates with: zeroed, and for `free`.
__attribute__((returns_nonnull)) void *allocate_or_exit(size_t size);

/// A growable array in a pool. All zeros is an empty one, and one with no capacity may borrow its items.
#define LIST(type)              \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

__attribute__((returns_nonnull)) void *pool_grow_list(pool *memory, void *items, size_t count,
                                                      size_t *capacity, size_t item_size);

/// Appends an item, which may be a compound literal. It may move the items, and evaluates `list` repeatedly.
#define list_add(memory, list, ...)                                                                      \
    ((list)->items =                                                                                     \
         pool_grow_list(memory, (list)->items, (list)->count, &(list)->capacity, sizeof *(list)->items), \
     (list)->items[(list)->count] = (__VA_ARGS__), (void)(list)->count++)

/// Loops with `item` pointing at each item in turn.
#define list_each(item, list)                                \
    for (__typeof__(*(list)->items) *(item) = (list)->items; \
         (item) && (item) < (list)->items + (list)->count; (item)++)
