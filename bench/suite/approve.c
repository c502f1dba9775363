#include "bench/suite/approve.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#include "bench/play/survey.h"
#include "bench/process/signals.h"
#include "bench/suite/baselines.h"
#include "render-headless/files/inputs.h"
#include "reports/io/files.h"
#include "reports/suite/outcome.h"

static bool is_plain_name(const char *name) { return path_stays_below(name) && !strchr(name, '/'); }

/// Whether a folder is laid out as baselines are, and already holds one.
static bool holds_baselines(pool *memory, const char *root, const suite_record *suite) {
    list_each (entry, &suite->entries) {
        outcome_record outcome;
        rbl_error error;
        if (path_stays_below(entry->scene) && is_plain_name(entry->preset) &&
            outcome_read(memory, path_join(memory, baselines_of_entry(memory, root, entry), OUTCOME_FILE),
                         &outcome, &error))
            return true;
    }
    return false;
}

/// A folder that the suite names is believed if this machine wrote the suite, or it holds baselines already.
static bool choose_root(pool *memory, const approve_def *def, const suite_record *suite, const char **root,
                        rbl_error *error) {
    *root = def->baselines ? def->baselines : text_is_set(suite->baselines) ? suite->baselines : NULL;
    if (def->baselines || !*root || (suite->seal && suite->seal == baselines_seal(*root, def->out)) ||
        holds_baselines(memory, *root, suite))
        return true;
    return rbl_fail(
        error, RBL_BAD_INPUT,
        "%s was made elsewhere, with its baselines in %s; say where they are here with --baselines DIR",
        def->out, *root);
}

static bool has_safe_names(pool *memory, const suite_entry *entry) {
    list_each (shot, &entry->screenshots)
        if (!is_plain_name(shot->name)) return false;
    const char *stem = path_without_extension(memory, path_name(entry->file));
    return path_stays_below(entry->scene) && is_plain_name(entry->preset) &&
           text_ends_with(path_name(entry->scene), stem) && entry->sources.count &&
           path_is_same(entry->sources.items->path, entry->file);
}

/// NULL if there is no reason to refuse the entry.
static const char *find_objection(pool *memory, const suite_entry *entry) {
    list_each (source, &entry->sources) {
        inputs_add(source->path);
        uint64_t hash = 0;
        rbl_error error;
        if (!baselines_hash_source(source->path, &hash, &error))
            return pool_format(memory, "%s; approve from the folder in which the suite ran", error.message);
        if (hash != source->hash)
            return pool_format(memory, "%s has changed since this result was made; run the test again",
                               source->path);
    }
    return has_safe_names(memory, entry) ? NULL
                                         : "its names in " SUITE_FILE " are not ones that rubble writes";
}

static bool matches_change(const void *context, const suite_entry *entry, const char *name) {
    const char *filter = context;
    if (survey_filter_matches(filter, entry->scene, entry->file, entry->preset)) return true;
    pool scratch = {0};
    const char *path = pool_format(&scratch, "%s/%s/%s", entry->scene, entry->preset, name);
    bool matches =
        fnmatch(filter, path, 0) == 0 || fnmatch(filter, pool_format(&scratch, "%s.png", path), 0) == 0;
    pool_free(&scratch);
    return matches;
}

static bool matches_any_change(const char *filter, const suite_entry *entry) {
    list_each (shot, &entry->screenshots)
        if (matches_change(filter, entry, shot->name)) return true;
    return matches_change(filter, entry, OUTCOME_FILE);
}

/// A signal waits until all of an entry's baselines are written.
static bool accept_whole(pool *memory, const acceptance *accepting, suite_entry *entry, rbl_error *error) {
    signal_hold hold = signals_hold();
    bool ok = baselines_accept(memory, accepting, entry, error);
    signals_release(&hold);
    return ok;
}

static bool check_run(pool *memory, const approve_def *def, const suite_record *suite, rbl_error *error) {
    if (!def->run || text_same(def->run, pool_format(memory, "%016" PRIx64, suite->run))) return true;
    return rbl_fail(error, RBL_BAD_INPUT,
                    "%s holds other results than those of run %.100s, so nothing was approved; review %s, "
                    "and copy its command",
                    def->out, def->run, path_join(memory, def->out, "index.html"));
}

/// One that passed has no baseline to replace, but may have expectations to record.
static bool approve_entry(pool *memory, const acceptance *accepting, suite_entry *entry, approval *done,
                          rbl_error *error) {
    const char *name = path_join(memory, entry->scene, entry->preset);
    bool had_passed = entry->status == RUN_PASSED, ok = true;
    if (!had_passed && !baselines_can_accept(entry)) {
        list_add(memory, &done->left, name);
        return true;
    }
    const char *objection = find_objection(memory, entry);
    if (!objection) {
        ok = accept_whole(memory, accepting, entry, error);
        list_each (path, &entry->written) list_add(memory, &done->written, *path);
        list_each (path, &entry->removed) list_add(memory, &done->removed, *path);
        objection = entry->refusal;
    }
    if (objection && !had_passed)
        list_add(memory, &done->refused, pool_format(memory, "%s: %s", name, objection));
    return ok;
}

bool approve_results(pool *memory, const approve_def *def, approval *done, rbl_error *error) {
    *done = (approval){0};
    suite_record suite;
    acceptance accepting = {.out = def->out, .wants = matches_change, .context = def->filter};
    if (!suite_read(memory, path_join(memory, def->out, SUITE_FILE), &suite, error) ||
        !check_run(memory, def, &suite, error) || !choose_root(memory, def, &suite, &accepting.root, error))
        return false;

    bool any_matched = false, ok = true;
    list_each (entry, &suite.entries) {
        if (!ok || !matches_any_change(def->filter, entry)) continue;
        any_matched = true;
        ok = approve_entry(memory, &accepting, entry, done, error);
    }
    if (ok && def->filter && !any_matched)
        return rbl_fail(error, RBL_BAD_INPUT, "nothing in %s matches the filter '%s'", def->out, def->filter);
    return ok;
}
