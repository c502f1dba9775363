#include "reports/io/pool.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_CAPACITY = 4 };

/// Each request is a block of its own, so that sanitizers see its edges.
struct pool_block {
    struct pool_block *next;
    max_align_t bytes[];
};

void *allocate_or_exit(size_t size) {
    void *block = calloc(1, size);
    if (block) return block;
    fputs("rubble: the machine is out of memory\n", stderr);
    _exit(EXIT_OUT_OF_MEMORY);
}

void *pool_take(pool *memory, size_t size) {
    struct pool_block *block = allocate_or_exit(sizeof *block + size);
    block->next = memory->blocks;
    memory->blocks = block;
    return block->bytes;
}

char *pool_copy(pool *memory, const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(pool_take(memory, size), text, size);
}

char *pool_format(pool *memory, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = pool_take(memory, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void pool_free(pool *memory) {
    while (memory->blocks) {
        struct pool_block *block = memory->blocks;
        memory->blocks = block->next;
        free(block);
    }
}

void *pool_grow_list(pool *memory, void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity) return items;
    *capacity = count < FIRST_CAPACITY ? FIRST_CAPACITY : 2 * count;
    void *grown = pool_take(memory, *capacity * item_size);
    if (count) memcpy(grown, items, count * item_size);
    return grown;
}
