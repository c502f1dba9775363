#include "bench/service/client/remote_tree.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/service/client/remote.h"
#include "reports/io/files.h"

static bool is_within(const char *place, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(place, folder, length) == 0 && (place[length] == '/' || !place[length]);
}

static const char *parent_of(pool *memory, const char *place) {
    return *place ? pool_format(memory, "%.*s", (int)(strrchr(place, '/') - place), place) : place;
}

static const char *working_folder(pool *memory) {
    char here[PATH_MAX];
    return getcwd(here, sizeof here) ? pool_copy(memory, here[1] ? here : "") : NULL;
}

const char *remote_relative_path(pool *memory, const char *path) {
    const char *shared = working_folder(memory), *way_up = "";
    if (*path != '/' || !shared) return path;
    path = path_tidy(memory, path);
    if (*path != '/') return path;
    for (; !is_within(path, shared); shared = parent_of(memory, shared))
        way_up = path_join(memory, way_up, "..");
    return path_tidy(memory, pool_format(memory, "./%s%s", way_up, path + strlen(shared)));
}

bool remote_tree_start(remote_tree *self, pool *memory, rbl_error *error) {
    *self = (remote_tree){.memory = memory};
    self->top = self->here = working_folder(memory);
    return self->here ||
           rbl_fail(error, RBL_BAD_INPUT, "cannot find the working folder: %s", strerror(errno));
}

tree_path remote_tree_reach(remote_tree *self, const char *path) {
    const char *place = self->here;
    text_list steps = text_split(self->memory, path, '/');
    list_each (step, &steps) {
        if (strcmp(*step, "..") == 0) {
            // "a/../b" needs an "a".
            if (!is_within(self->here, place))
                list_add(self->memory, &self->folders, (tree_path){.place = place});
            place = parent_of(self->memory, place);
            if (is_within(self->top, place)) self->top = place;
        } else if (**step && strcmp(*step, ".") != 0) {
            place = pool_format(self->memory, "%s/%s", place, *step);
        }
    }
    return (tree_path){path, .place = place};
}

void remote_tree_add(remote_tree *self, const char *path) {
    tree_path found = remote_tree_reach(self, path);
    struct stat status;
    if (stat(path, &status) != 0) return;
    found.size = (uint64_t)status.st_size;
    if (S_ISDIR(status.st_mode)) list_add(self->memory, &self->folders, found);
    if (S_ISREG(status.st_mode)) list_add(self->memory, &self->files, found);
}

static int compare_places(const void *a, const void *b) {
    return strcmp(((const tree_path *)a)->place, ((const tree_path *)b)->place);
}

static void sort_distinct(tree_paths *paths) {
    if (!paths->count) return;
    qsort(paths->items, paths->count, sizeof *paths->items, compare_places);
    tree_path *last = paths->items;
    list_each (each, paths)
        if (compare_places(last, each) != 0) *++last = *each;
    paths->count = (size_t)(last - paths->items) + 1;
}

void remote_tree_finish(remote_tree *self) {
    sort_distinct(&self->files);
    sort_distinct(&self->folders);
}

const char *remote_tree_name(const remote_tree *self, const char *place) {
    place += strlen(self->top);
    return place + (*place == '/');
}

bool remote_tree_has(const remote_tree *self, const char *name) {
    tree_path wanted = {.place = pool_format(self->memory, "%s/%s", self->top, name)};
    return self->files.count &&
           bsearch(&wanted, self->files.items, self->files.count, sizeof wanted, compare_places);
}

const char *remote_tree_below(const remote_tree *self, const tree_path *folder, const char *name) {
    const char *prefix = remote_tree_name(self, folder->place), *path = folder->path;
    if ((*prefix && !is_within(name, prefix)) || !path_stays_below(name) || !name[strlen(prefix)])
        return NULL;
    const char *rest = name + strlen(prefix) + (*prefix != '\0');
    text_list steps = text_split(self->memory, rest, '/');
    list_each (step, &steps) {
        struct stat status;
        path = path_join(self->memory, path, *step);
        bool is_last =
            step == &steps.items[steps.count - 1]; // A rename replaces a link, and does not follow it.
        if (**step == '.' || (!is_last && lstat(path, &status) == 0 && S_ISLNK(status.st_mode))) return NULL;
    }
    return rest;
}
