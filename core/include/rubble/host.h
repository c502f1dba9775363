/// What a host may lend the core: its memory and its threads. Neither changes any result.
#pragma once

#include <stddef.h>
#include <stdint.h>

/// All zeros is the C library's realloc and free.
typedef struct {
    /// Gives a block of `old_bytes` the size `new_bytes`, as realloc does, and returns where it now is. A new
    /// block has NULL and 0 for the first two, and a `new_bytes` of 0 frees one. Blocks must be aligned to 16
    /// bytes. NULL means that there is no room, and that the block is as it was. It is only called on the
    /// thread that called Rubble.
    void *(*reallocate)(void *context, void *block, size_t old_bytes, size_t new_bytes);
    void *context; ///< Must outlast whatever is made with the allocator.
} rbl_allocator;

typedef void rbl_task(void *data, uint32_t index);

/// A job system. With all zeros, a world starts threads of its own.
typedef struct {
    /// Calls `task(data, i)` once for each i below `count`, and returns when all those calls have. They may
    /// run in any order, on any threads, together or one by one. No task waits for another or allocates.
    /// `count` is from 2 to the world's `threads`, and the tasks share out the work among themselves.
    void (*parallel_for)(void *context, uint32_t count, rbl_task *task, void *data);
    void *context; ///< Must outlast the world.
} rbl_scheduler;
