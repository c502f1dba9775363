/// The one allocator of a world.
///
/// Allocation never returns NULL. When memory runs out it jumps to the enclosing rbl_heap_protect, and the
/// heap's owner is then beyond repair; since the heap knows every block, rbl_heap_release still frees all.
/// So the core has no clean-up paths, and jobs, which run on other threads, must never allocate.
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "rubble/host.h"

typedef struct rbl_block rbl_block;

/// All zeros is an empty heap with no limit.
typedef struct {
    rbl_allocator allocator;
    rbl_block *blocks;
    size_t bytes, peak_bytes;
    size_t limit; ///< Bytes, or 0 for none.
    uint64_t allocations;
    jmp_buf *escape; ///< Where to go when memory runs out. Without one, that aborts.
} rbl_heap;

/// Calls an allocator directly, for the record that holds a heap. See rbl_allocator.
void *rbl_reallocate(rbl_allocator allocator, void *block, size_t old_bytes, size_t new_bytes);

/// Zeroed, and aligned to 16 bytes.
__attribute__((returns_nonnull)) void *rbl_alloc(rbl_heap *heap, size_t bytes);

/// Keeps the contents; the new bytes are not set. `memory` may be NULL.
__attribute__((returns_nonnull)) void *rbl_resize(rbl_heap *heap, void *memory, size_t bytes);

/// Takes NULL too.
void rbl_free(rbl_heap *heap, const void *memory);

/// Frees every block.
void rbl_heap_release(rbl_heap *heap);

/// Calls `work`, and returns false if it ran out of memory.
bool rbl_heap_protect(rbl_heap *heap, void (*work)(void *context), void *context);
