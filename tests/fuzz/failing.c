/// Linked into a rubble whose allocation number $FAIL_ALLOCATION fails, in each process that gets so far.
/// So does the next, since Lua tries twice.
/// Without that it fails none, and the length of the file $COUNT_ALLOCATIONS is the most that any made.
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

// NOLINTBEGIN(clang-diagnostic-reserved-identifier): the linker's names
void *__real_malloc(size_t bytes), *__real_calloc(size_t count, size_t bytes),
    *__real_realloc(void *old, size_t bytes);
void *__wrap_malloc(size_t bytes), *__wrap_calloc(size_t number, size_t bytes),
    *__wrap_realloc(void *old, size_t bytes);

static atomic_long count;
static long doomed;
static int tally = -1;

/// The tally's length is the count: a write past its end makes it longer, and none makes it shorter.
static bool fails(void) {
    long number = ++count;
    if (tally >= 0 && pwrite(tally, "", 1, number - 1) < 0) abort();
    if (!doomed || number < doomed || number > doomed + 1) return false;
    errno = ENOMEM;
    return true;
}

void *__wrap_malloc(size_t bytes) { return fails() ? NULL : __real_malloc(bytes); }
void *__wrap_calloc(size_t number, size_t bytes) { return fails() ? NULL : __real_calloc(number, bytes); }
void *__wrap_realloc(void *old, size_t bytes) { return fails() ? NULL : __real_realloc(old, bytes); }
// NOLINTEND(clang-diagnostic-reserved-identifier)

__attribute__((constructor)) static void begin(void) {
    const char *number = getenv("FAIL_ALLOCATION"), *path = getenv("COUNT_ALLOCATIONS");
    if (number) doomed = strtol(number, NULL, 10);
    if (path) tally = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
}
