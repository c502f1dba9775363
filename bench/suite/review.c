#include "bench/suite/review.h"

#include <stdlib.h>
#include <string.h>

#include "bench/suite/baselines.h"
#include "render-headless/files/inputs.h"
#include "render-headless/image/diff.h"
#include "render-headless/image/png_file.h"
#include "reports/io/files.h"
#include "reports/suite/outcome.h"

/// Within the output folder. Each review empties it.
static const char pictures_folder[] = "review-pictures";

typedef struct {
    const char *folder, *name;       ///< "SCENE/PRESET" and "NAME.png".
    const char *old_path, *new_path; ///< NULL in a tree that lacks it.
} baseline;
typedef LIST(baseline) baseline_list;

typedef struct {
    pool *memory;
    const char *folder;
    uint32_t pictures; ///< So far. Their files are numbered, so any name in a tree is safe to show.
    rbl_error *error;
} reviewing;

static int compare_baselines(const void *first, const void *second) {
    const baseline *a = first, *b = second;
    int order = strcmp(a->folder, b->folder);
    return order ? order : strcmp(a->name, b->name);
}

/// In a folder of scenes, "walls/baselines/brick/high" is of "walls/brick/high". NULL if it holds no
/// baselines.
static const char *without_baselines_step(pool *memory, const char *folder) {
    const char *above = path_folder(memory, path_folder(memory, folder));
    if (strcmp(path_name(above), BASELINES_FOLDER) != 0) return NULL;
    return path_join(memory, path_folder(memory, above), folder + strlen(above) + 1);
}

/// A tree with Lua files in it is a folder of scenes, where a picture may as well be a texture.
static bool list_tree(reviewing *job, const char *tree, bool is_new, baseline_list *found) {
    if (!path_is_folder(tree)) return rbl_fail(job->error, RBL_BAD_INPUT, "%.800s is not a folder", tree);
    text_list files;
    if (!folder_list(job->memory, tree, &files, job->error)) return false;
    inputs_add(tree);
    bool has_scenes = false;
    list_each (file, &files) has_scenes |= text_ends_with(*file, ".lua");
    list_each (file, &files) {
        baseline item = {.folder = path_folder(job->memory, *file), .name = path_name(*file)};
        *(is_new ? &item.new_path : &item.old_path) = path_join(job->memory, tree, *file);
        if (has_scenes) item.folder = without_baselines_step(job->memory, item.folder);
        if (!item.folder || !(text_ends_with(item.name, ".png") || strcmp(item.name, OUTCOME_FILE) == 0))
            continue;
        inputs_add(is_new ? item.new_path : item.old_path);
        list_add(job->memory, found, item);
    }
    return true;
}

/// Sorts the list, and makes one item of each file that both trees have.
static void pair_up(baseline_list *files) {
    qsort(files->items, files->count, sizeof *files->items, compare_baselines);
    size_t kept = 0;
    list_each (file, files) {
        baseline *twin = kept ? &files->items[kept - 1] : NULL;
        if (!twin || compare_baselines(twin, file) != 0)
            files->items[kept++] = *file;
        else if (file->old_path)
            twin->old_path = file->old_path;
        else
            twin->new_path = file->new_path;
    }
    files->count = kept;
}

static bool has_same_bytes(const baseline *file) {
    pool memory = {0};
    file_content before, after;
    bool same = file->old_path && file->new_path && file_read(&memory, file->old_path, &before, NULL) &&
                file_read(&memory, file->new_path, &after, NULL) && before.size == after.size &&
                memcmp(before.bytes, after.bytes, before.size) == 0;
    pool_free(&memory);
    return same;
}

static void review_outcome(pool *memory, const baseline *file, suite_entry *entry) {
    outcome_record before = {0}, after = {0};
    rbl_error failure;
    if ((file->old_path && !outcome_read(memory, file->old_path, &before, &failure)) ||
        (file->new_path && !outcome_read(memory, file->new_path, &after, &failure))) {
        entry->outcome = OUTCOME_UNREADABLE;
        list_add(memory, &entry->outcome_changes, pool_copy(memory, failure.message));
    } else if (file->old_path && file->new_path) {
        entry->outcome_changes = outcome_differences(memory, &before, &after, &entry->outcome_lists);
        entry->outcome = entry->outcome_changes.count ? OUTCOME_CHANGED : OUTCOME_SAME;
    } else {
        entry->outcome = file->new_path ? OUTCOME_NEW : OUTCOME_REMOVED;
        list_add(memory, &entry->outcome_changes, file->new_path ? "added" : "removed");
    }
    entry->baseline_renderer = before.renderer;
    entry->renderer = after.renderer;
}

/// Sets `*name` to where a picture goes within the output folder, and returns its whole path.
static const char *place_picture(reviewing *job, const char *role, const char **name) {
    *name = pool_format(job->memory, "%s/%u-%s.png", pictures_folder, job->pictures, role);
    return path_join(job->memory, job->folder, *name);
}

static bool keep_pictures(reviewing *job, const baseline *file, suite_shot *shot) {
    return (!shot->baseline_width ||
            file_copy(file->old_path, place_picture(job, "old", &shot->baseline), job->error)) &&
           (!shot->width || file_copy(file->new_path, place_picture(job, "new", &shot->actual), job->error));
}

static bool record_difference(reviewing *job, const diff_result *result, const palette_image *picture,
                              suite_shot *shot) {
    shot->message = pool_copy(job->memory, diff_describe(result).text);
    if (result->verdict == DIFF_IDENTICAL) return true;
    shot->verdict = result->verdict == DIFF_SIZE_MISMATCH ? SHOT_RESIZED : SHOT_CHANGED;
    shot->baseline_width = result->before_width;
    shot->baseline_height = result->before_height;
    shot->width = result->after_width;
    shot->height = result->after_height;
    shot->differing = result->differing;
    shot->over_threshold = result->over_threshold;
    for (const image_box *box = result->regions; box < result->regions + result->region_count; box++)
        list_add(job->memory, &shot->regions, (pixel_box){box->x, box->y, box->width, box->height});
    return png_file_write_palette(place_picture(job, "diff", &shot->diff), picture, job->error);
}

/// Leaves the size alone if there is no file, or fills `failure` if it is no picture.
static void measure(const char *path, uint32_t *width, uint32_t *height, rbl_error *failure) {
    image picture;
    if (!path || !png_file_read(path, &picture, failure)) return;
    *width = picture.width;
    *height = picture.height;
    image_free(&picture);
}

static bool review_picture(reviewing *job, const baseline *file, suite_shot *shot) {
    job->pictures++;
    diff_result result;
    palette_image picture;
    rbl_error failure = {0};
    if (file->old_path && file->new_path &&
        diff_files(file->old_path, file->new_path, &(diff_options){0}, &result, &picture, &failure)) {
        bool ok = record_difference(job, &result, &picture, shot);
        free(picture.indices);
        return ok && keep_pictures(job, file, shot);
    }
    measure(file->old_path, &shot->baseline_width, &shot->baseline_height, &failure);
    measure(file->new_path, &shot->width, &shot->height, &failure);
    shot->verdict = failure.status ? SHOT_UNREADABLE : file->new_path ? SHOT_NEW : SHOT_REMOVED;
    shot->message = failure.status   ? pool_copy(job->memory, failure.message)
                    : file->new_path ? "added"
                                     : "removed";
    return keep_pictures(job, file, shot);
}

static bool review_file(reviewing *job, const baseline *file, suite_entry *entry) {
    bool is_same = has_same_bytes(file);
    if (strcmp(file->name, OUTCOME_FILE) == 0) {
        entry->outcome = OUTCOME_SAME;
        if (!is_same) review_outcome(job->memory, file, entry);
        if (outcome_verdict_fails(entry->outcome)) entry->status = RUN_FAILED;
        return true;
    }
    suite_shot shot = {.name = path_without_extension(job->memory, file->name), .message = "identical"};
    if (!is_same && !review_picture(job, file, &shot)) return false;
    if (shot_verdict_fails(shot.verdict)) entry->status = RUN_FAILED;
    list_add(job->memory, &entry->screenshots, shot);
    return true;
}

/// Pictures written into a tree would be taken for baselines the next time.
static bool check_outside(reviewing *job, const char *pictures, const char *tree) {
    return !path_is_within(path_real(job->memory, pictures), path_real(job->memory, tree)) ||
           rbl_fail(job->error, RBL_BAD_INPUT,
                    "the output folder %.400s overlaps the baselines in %.400s: choose another with --out",
                    job->folder, tree);
}

bool review_compare(pool *memory, const char *old_tree, const char *new_tree, const char *folder,
                    suite_record *changes, rbl_error *error) {
    *changes = (suite_record){.shard = 1, .shard_count = 1, .rendered = true};
    reviewing job = {.memory = memory, .folder = folder, .error = error};
    baseline_list files = {0};
    if (!list_tree(&job, old_tree, false, &files) || !list_tree(&job, new_tree, true, &files)) return false;
    if (files.count == 0)
        return rbl_fail(error, RBL_BAD_INPUT,
                        "no baselines in %.400s or %.400s: expected SCENE/PRESET/NAME.png or " OUTCOME_FILE,
                        old_tree, new_tree);
    const char *pictures = path_join(memory, folder, pictures_folder);
    if (!check_outside(&job, pictures, old_tree) || !check_outside(&job, pictures, new_tree) ||
        !inputs_spare_all(pictures, error))
        return false;
    folder_remove(pictures);

    pair_up(&files);
    list_each (file, &files) {
        if (file == files.items || strcmp(file[-1].folder, file->folder) != 0)
            list_add(memory, &changes->entries,
                     (suite_entry){.scene = path_folder(memory, file->folder),
                                   .preset = path_name(file->folder),
                                   .outcome = OUTCOME_NOT_PINNED});
        if (!review_file(&job, file, &changes->entries.items[changes->entries.count - 1])) return false;
    }
    suite_add_up(changes);
    return true;
}
