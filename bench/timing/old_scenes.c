#include "bench/timing/old_scenes.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "bench/process/machine.h"
#include "bench/suite/baselines.h"
#include "reports/io/files.h"

static bool is_taken(const old_scenes *old, const survey *today, const found_file *file) {
    for (size_t i = 0; i < today->files.count; i++)
        if (old->partners[i] == file && survey_is_scene(&today->files.items[i])) return true;
    return false;
}

/// The free older file whose name is the longest ending of this one's path: "walls/a" for "s/walls/a.lua".
static const found_file *find_by_ending(pool *memory, const old_scenes *old, const survey *today,
                                        const found_file *file) {
    const char *path = pool_format(memory, "/%s", path_without_extension(memory, file->file));
    const found_file *longest = NULL;
    list_each (older, &old->found.files)
        if (text_ends_with(path, pool_format(memory, "/%s", older->name)) && !is_taken(old, today, older) &&
            (!longest || strlen(older->name) > strlen(longest->name)))
            longest = older;
    return longest;
}

/// Two single files are a pair whatever their names.
static void pair_files(pool *memory, old_scenes *old, const survey *today) {
    old->partners = pool_take(memory, today->files.count * sizeof(const found_file *));
    if (!today->only_folders && !old->found.only_folders && today->files.count == 1) {
        old->partners[0] = old->found.files.items;
        return;
    }
    for (size_t i = 0; today->only_folders && i < today->files.count; i++)
        list_each (older, &old->found.files)
            if (text_same(older->name, today->files.items[i].name)) old->partners[i] = older;
    for (size_t i = 0; i < today->files.count; i++)
        if (!old->partners[i]) old->partners[i] = find_by_ending(memory, old, today, &today->files.items[i]);
}

/// The way from one folder to another, as "../lib". NULL if either does not exist.
static const char *way_between(pool *memory, const char *from, const char *to) {
    char start[PATH_MAX], end[PATH_MAX];
    if (!realpath(from, start) || !realpath(to, end)) return NULL;
    text_list up = text_split(memory, start, '/'), down = text_split(memory, end, '/'), way = {0};
    size_t shared = 0;
    while (shared < up.count && shared < down.count && text_same(up.items[shared], down.items[shared]))
        shared++;
    list_add(memory, &way, ".");
    for (size_t i = shared; i < up.count; i++) list_add(memory, &way, "..");
    for (size_t i = shared; i < down.count; i++) list_add(memory, &way, down.items[i]);
    return text_join(memory, &way, "/");
}

/// The folder that lies to an older scene as `include` lies to today's. If there is none, both share
/// `include`.
static const char *older_include(const workspace *place, const char *include, const char *scene,
                                 const char *older_scene) {
    pool *memory = place->memory;
    const char *way = way_between(memory, path_folder(memory, scene), include);
    if (!way) return include;
    const char *older = path_join(memory, path_folder(memory, older_scene), way);
    if (path_is_folder(older)) return older;
    place->observer->notice(pool_format(
        memory, "there is no %s, so the older scenes take their modules from today's --include %s",
        path_tidy(memory, older), include));
    return include;
}

static void move_includes(const workspace *place, old_scenes *old, const survey *today) {
    size_t chosen = 0;
    // A pair of one name is best, since a scene that was moved lies otherwise to its modules.
    for (size_t i = 0; i < today->files.count; i++)
        if (old->partners[i] &&
            (!old->partners[chosen] || text_same(old->partners[i]->name, today->files.items[i].name)))
            chosen = i;
    if (!old->partners[chosen]) return;
    text_list moved = {0};
    list_each (include, &old->options.includes)
        list_add(
            place->memory, &moved,
            older_include(place, *include, today->files.items[chosen].file, old->partners[chosen]->file));
    old->options.includes = moved;
}

bool old_scenes_load(workspace *place, const char *path, const survey *today, const scene_options *options,
                     old_scenes *old, rbl_error *error) {
    *old = (old_scenes){.options = *options};
    old->options.presets = (text_list){0}; // A preset that only today's scenes make is no error.
    bool ok = survey_find(place->memory, &(text_list){&path, 1, 0}, &old->found, error);
    if (ok) {
        pair_files(place->memory, old, today);
        move_includes(place, old, today);
        survey_def loading = {.options = &old->options, .parallel = machine_jobs(options->threads)};
        ok = survey_load(place, &loading, &old->found, error);
    }
    if (!ok) return rbl_fail(error, error->status, "--against-scenes: %s", error->message);
    for (size_t i = 0; i < today->files.count; i++)
        if (old->partners[i] && !survey_is_scene(old->partners[i])) old->partners[i] = NULL;
    return true;
}

bool old_scenes_is_gone(const old_scenes *old, const survey *today, const found_file *scene) {
    return today->only_folders && survey_is_scene(scene) && !scene->error && !is_taken(old, today, scene);
}

bool old_scenes_is_retired(pool *memory, const survey *today, const found_file *scene) {
    list_each (folder, &today->folders) {
        const char *file = path_join(memory, *folder, pool_format(memory, "%s.lua", scene->name));
        if (path_is_file(file) || path_is_folder(baselines_of_scene(memory, NULL, scene->name, file)))
            return false;
    }
    return path_is_folder(baselines_of_scene(memory, NULL, scene->name, scene->file));
}
