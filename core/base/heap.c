#include "core/base/heap.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

/// Stands before the bytes that the caller gets.
struct rbl_block {
    alignas(16) rbl_block *next;
    rbl_block *previous;
    size_t bytes; ///< With this header.
};

static _Noreturn void run_out(const rbl_heap *heap) {
    if (heap->escape) longjmp(*heap->escape, 1);
    abort();
}

void *rbl_reallocate(rbl_allocator allocator, void *block, size_t old_bytes, size_t new_bytes) {
    if (allocator.reallocate) return allocator.reallocate(allocator.context, block, old_bytes, new_bytes);
    if (new_bytes) return realloc(block, new_bytes);
    free(block);
    return NULL;
}

/// Points the list at a block that is new or has moved.
static void link_block(rbl_heap *heap, rbl_block *block) {
    if (block->next) block->next->previous = block;
    *(block->previous ? &block->previous->next : &heap->blocks) = block;
}

void *rbl_resize(rbl_heap *heap, void *memory, size_t bytes) {
    rbl_block *old = memory ? (rbl_block *)memory - 1 : NULL;
    size_t others = heap->bytes - (old ? old->bytes : 0);
    if (bytes > SIZE_MAX / 2) run_out(heap);
    bytes += sizeof(rbl_block);
    if (heap->limit && others + bytes > heap->limit) run_out(heap);

    rbl_block *block = rbl_reallocate(heap->allocator, old, old ? old->bytes : 0, bytes);
    if (!block) run_out(heap);
    if (!memory) *block = (rbl_block){.next = heap->blocks};
    block->bytes = bytes;
    link_block(heap, block);

    heap->bytes = others + bytes;
    if (heap->bytes > heap->peak_bytes) heap->peak_bytes = heap->bytes;
    heap->allocations++;
    return block + 1;
}

void *rbl_alloc(rbl_heap *heap, size_t bytes) { return memset(rbl_resize(heap, NULL, bytes), 0, bytes); }

void rbl_free(rbl_heap *heap, const void *memory) {
    if (!memory) return;
    rbl_block *block = (rbl_block *)memory - 1;
    if (block->next) block->next->previous = block->previous;
    *(block->previous ? &block->previous->next : &heap->blocks) = block->next;
    heap->bytes -= block->bytes;
    rbl_reallocate(heap->allocator, block, block->bytes, 0);
}

void rbl_heap_release(rbl_heap *heap) {
    for (rbl_block *block = heap->blocks, *next; block; block = next) {
        next = block->next;
        rbl_reallocate(heap->allocator, block, block->bytes, 0);
    }
    heap->blocks = NULL;
    heap->bytes = 0;
}

bool rbl_heap_protect(rbl_heap *heap, void (*work)(void *context), void *context) {
    jmp_buf escape;
    jmp_buf *outer = heap->escape;
    heap->escape = &escape;
    if (setjmp(escape)) {
        heap->escape = outer;
        return false;
    }
    work(context);
    heap->escape = outer;
    return true;
}
