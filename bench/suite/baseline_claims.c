#include "bench/suite/baseline_claims.h"

#include <inttypes.h>
#include <string.h>

#include "bench/suite/baselines.h"
#include "reports/io/files.h"

const char *claim_scene_path(pool *memory, const char *file) {
    return path_join(memory, path_real(memory, path_folder(memory, file)), path_name(file));
}

bool claim_is_scene(pool *memory, const char *scene, const char *file) {
    return strcmp(scene, claim_scene_path(memory, file)) == 0 || path_is_same(scene, file);
}

/// "s/baselines/a/high" is of "s/a.lua", unless its outcome.json says otherwise. NULL for a folder elsewhere.
static const char *scene_beside(pool *memory, const char *real_folder) {
    const char *named = path_folder(memory, real_folder), *root = path_folder(memory, named);
    if (strcmp(path_name(root), BASELINES_FOLDER) != 0) return NULL;
    return path_join(memory, path_folder(memory, root), pool_format(memory, "%s.lua", path_name(named)));
}

baseline_claim claim_read(pool *memory, const char *folder) {
    baseline_claim claim = {.folder = folder};
    claim.has_outcome =
        outcome_read(memory, path_join(memory, folder, OUTCOME_FILE), &claim.outcome, &(rbl_error){0});
    if (!claim.has_outcome) claim.outcome = (outcome_record){0};
    const char *real = path_real(memory, folder), *beside = scene_beside(memory, real);
    list_each (scene, &claim.outcome.scenes)
        list_add(memory, &claim.scenes, claim_scene_path(memory, path_join(memory, real, *scene)));
    if (!claim.scenes.count && beside && path_is_folder(folder)) list_add(memory, &claim.scenes, beside);
    return claim;
}

static bool is_other_scene(pool *memory, const char *scene, const char *file) {
    return path_is_file(scene) && !claim_is_scene(memory, scene, file);
}

const char *claim_other_scene(pool *memory, const baseline_claim *claim, const char *file) {
    list_each (scene, &claim->scenes)
        if (is_other_scene(memory, *scene, file)) return *scene;
    return NULL;
}

bool claim_is_sole(pool *memory, const baseline_claim *claim, const char *file, const outcome_record *now) {
    list_each (scene, &claim->scenes)
        if (!claim_is_scene(memory, *scene, file)) return false;
    return claim->scenes.count && text_list_same(&now->options, &claim->outcome.options) &&
           text_list_same(&now->includes, &claim->outcome.includes);
}

text_list claim_scenes_with(pool *memory, const baseline_claim *claim, const char *file) {
    const char *real = path_real(memory, claim->folder), *own = claim_scene_path(memory, file);
    text_list scenes = {0};
    list_each (scene, &claim->scenes)
        if (is_other_scene(memory, *scene, file)) list_add(memory, &scenes, path_from(memory, real, *scene));
    if (scenes.count || !text_same(own, scene_beside(memory, real)))
        list_add(memory, &scenes, path_from(memory, real, own));
    text_list_sort(&scenes);
    return scenes;
}

/// The last value of a name is the one that counts.
static void add_assignments(pool *memory, text_list *words, const char *option, const text_list *given) {
    list_each (each, given) {
        bool is_last = true;
        for (const char **later = each + 1; later < given->items + given->count; later++)
            is_last &= strncmp(*later, *each, strcspn(*each, "=") + 1) != 0;
        if (is_last)
            list_add(memory, words, pool_format(memory, "%s %s", option, text_as_utf8(memory, *each)));
    }
}

text_list claim_options(pool *memory, const scene_options *options) {
    text_list words = {0};
    add_assignments(memory, &words, "--param", &options->params);
    add_assignments(memory, &words, "--set", &options->sets);
    if (options->seed.given)
        list_add(memory, &words, pool_format(memory, "--seed %" PRIu64, options->seed.value));
    if (options->size[0])
        list_add(memory, &words, pool_format(memory, "--size %ux%u", options->size[0], options->size[1]));
    text_list_sort(&words);
    return words;
}

text_list claim_includes(pool *memory, const scene_options *options, const suite_entry *entry) {
    text_list used = {0};
    const char *own = path_real(memory, path_folder(memory, entry->file));
    list_each (include, &options->includes) {
        const char *folder = path_real(memory, *include), *name = path_from(memory, own, folder);
        bool is_used = false;
        list_each (source, &entry->sources) {
            const char *file = path_real(memory, source->path);
            bool is_found_first = path_is_within(own, folder) && path_is_within(file, own);
            is_used |= path_is_within(file, folder) && !is_found_first;
        }
        if (is_used && !text_list_has(&used, name)) list_add(memory, &used, name);
    }
    text_list_sort(&used);
    return used;
}

static const char *word_options(pool *memory, const text_list *options) {
    return options->count ? text_join(memory, options, " ") : "no options";
}

static const char *refuse_options(pool *memory, const baseline_claim *claim, const outcome_record *now,
                                  claim_request request) {
    const text_list *recorded = &claim->outcome.options;
    if (text_list_same(recorded, &now->options)) return NULL;
    if (request.is_beside_scene && !now->options.count) return NULL;
    if (path_is_folder(claim->folder))
        return pool_format(
            memory, "it ran with %s, but %s was recorded with %s; keep each in its own --baselines DIR",
            word_options(memory, &now->options), claim->folder, word_options(memory, recorded));
    if (request.is_update || !request.is_beside_scene) return NULL;
    return pool_format(memory,
                       "it ran with %s, so it is no default baseline; keep it apart with --baselines DIR",
                       word_options(memory, &now->options));
}

/// A scene may come to need a further folder, or none. But one in the place of another is a variant.
static const char *refuse_includes(pool *memory, const baseline_claim *claim, const suite_entry *entry,
                                   const outcome_record *now) {
    list_each (recorded, &claim->outcome.includes) {
        const char *folder =
            path_real(memory, path_join(memory, path_folder(memory, entry->file), *recorded));
        if (text_list_has(&now->includes, *recorded) || !path_is_folder(folder)) continue;
        list_each (include, &now->includes)
            if (!text_list_has(&claim->outcome.includes, *include))
                return pool_format(
                    memory,
                    "%s was recorded with --include %s, and it ran with another; keep each in its "
                    "own --baselines DIR",
                    claim->folder, path_tidy(memory, folder));
    }
    return NULL;
}

static bool replaces_something(const baseline_claim *claim, const suite_entry *entry) {
    list_each (shot, &entry->screenshots)
        if (shot_verdict_fails(shot->verdict) && shot->verdict != SHOT_NEW) return true;
    return claim->has_outcome && outcome_verdict_fails(entry->outcome);
}

const char *claim_refusal(pool *memory, const baseline_claim *claim, const suite_entry *entry,
                          const outcome_record *now, claim_request request) {
    const char *other = claim_other_scene(memory, claim, entry->file);
    if (other && replaces_something(claim, entry))
        return pool_format(
            memory,
            "%s holds the baselines of %s; rename a scene, or give each suite its own --baselines DIR",
            claim->folder, path_tidy(memory, other));
    const char *refusal = refuse_options(memory, claim, now, request);
    return refusal ? refusal : refuse_includes(memory, claim, entry, now);
}
