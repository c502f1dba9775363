#include "lua/sandbox/confinement.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/// How many folders down a path leads from `depth`. Negative if it ever climbs above 0.
static long depth_after(long depth, const char *path) {
    while (*path && depth >= 0) {
        size_t length = strcspn(path, "/");
        bool is_dots = length <= 2 && strspn(path, ".") == length;
        depth += !is_dots ? 1 : length == 2 ? -1 : 0;
        path += length + (path[length] == '/');
    }
    return depth;
}

bool path_stays_within(const char *start, const char *path) {
    return *path != '/' && depth_after(depth_after(0, start), path) >= 0;
}

/// What follows `folder` in `path`, or NULL if the path is elsewhere.
static const char *part_below(const char *folder, const char *path) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/') ? path + length
                                                                                        : NULL;
}

bool confinement_allows(const char *path) {
    const char *folder = getenv(CONFINEMENT_VARIABLE);
    if (!folder) return true;
    char real[PATH_MAX];
    const char *start = getcwd(real, sizeof real) ? part_below(folder, real) : NULL;
    return start && path_stays_within(start, path) && (!realpath(path, real) || part_below(folder, real));
}
