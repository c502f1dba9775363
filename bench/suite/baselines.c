#include "bench/suite/baselines.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "bench/suite/baseline_claims.h"
#include "core/base/hash.h"
#include "render-headless/files/inputs.h"
#include "render-headless/image/png_file.h"
#include "reports/io/files.h"
#include "reports/suite/outcome.h"
#include "rubble/settings.h"

const char *baselines_of_scene(pool *memory, const char *root, const char *name, const char *file) {
    if (root) return path_join(memory, root, name);
    return path_join(memory, path_join(memory, path_folder(memory, file), BASELINES_FOLDER), path_name(name));
}

const char *baselines_of_entry(pool *memory, const char *root, const suite_entry *entry) {
    return path_join(memory, baselines_of_scene(memory, root, entry->scene, entry->file), entry->preset);
}

bool baselines_include(pool *memory, const char *root, const char *file) {
    if (strchr(file, '/') == strrchr(file, '/')) return false;
    if (strcmp(path_name(file), OUTCOME_FILE) == 0) return true;
    const char *folder = path_folder(memory, path_join(memory, root, file));
    return text_ends_with(file, ".png") &&
           (path_is_file(path_join(memory, folder, OUTCOME_FILE)) ||
            rbl_choose(rbl_preset_names, "preset", path_name(folder), NULL) >= 0);
}

bool baselines_can_accept(const suite_entry *entry) {
    if (entry->status != RUN_FAILED || entry->failed_expectations.count || text_is_set(entry->message))
        return false;
    list_each (shot, &entry->screenshots)
        if (shot_verdict_fails(shot->verdict) && !shot->updated) return true;
    return outcome_verdict_fails(entry->outcome) && !entry->outcome_updated;
}

static bool is_wanted(const acceptance *self, const suite_entry *entry, const char *name) {
    return !self->wants || self->wants(self->context, entry, name);
}

static bool find_result(pool *memory, const acceptance *self, const suite_entry *entry, const char *file,
                        const char **path, rbl_error *error) {
    const char *within = path_join(memory, entry->folder, file);
    *path = path_join(memory, self->out, within);
    inputs_add(*path);
    return path_really_below(memory, self->out, within) ||
           rbl_fail(error, RBL_BAD_INPUT, "%s is missing, or is not in the output folder itself", *path);
}

static bool remove_shot(pool *memory, const acceptance *self, suite_entry *entry, suite_shot *shot,
                        rbl_error *error) {
    const char *folder = baselines_of_entry(memory, self->root, entry),
               *file = pool_format(memory, "%s.png", shot->name);
    const char *path = path_join(memory, folder, file);
    if (path_is_file(path)) {
        if (!file_remove_below(memory, folder, file, error)) return false;
        list_add(memory, &entry->removed, path);
    }
    return shot->updated = true;
}

static bool accept_shot(pool *memory, const acceptance *self, suite_entry *entry, suite_shot *shot,
                        rbl_error *error) {
    if (shot->verdict == SHOT_REMOVED) return remove_shot(memory, self, entry, shot, error);
    const char *file = pool_format(memory, "%s.png", shot->name), *from;
    const char *to = path_join(memory, baselines_of_entry(memory, self->root, entry), file);
    image picture = {0}; // Read only to be sure that it came through whole.
    bool ok = find_result(memory, self, entry, file, &from, error) && png_file_read(from, &picture, error) &&
              file_copy(from, to, error);
    image_free(&picture);
    if (ok) list_add(memory, &entry->written, to);
    return shot->updated = ok;
}

/// Makes `chosen` name this run's renderer, but for the pictures of `kept` that this one would not have drawn
/// so. Returns whether that says anything new.
static bool credit_pictures(pool *memory, const suite_entry *entry, const outcome_record *kept,
                            outcome_record *chosen) {
    bool is_news = false;
    chosen->renderer = entry->renderer;
    chosen->other_renderers = (__typeof__(chosen->other_renderers)){0};
    list_each (shot, &entry->screenshots) {
        const char *before = outcome_renderer_of(kept, shot->name);
        if (shot->verdict == SHOT_REMOVED || text_same(before, entry->renderer)) continue;
        if (shot->updated)
            is_news = true;
        else if (shot->baseline_width && shot->verdict != SHOT_IDENTICAL && text_is_set(before))
            list_add(memory, &chosen->other_renderers, (drawn_by){shot->name, before});
    }
    return is_news;
}

/// An entry's results, beside the baselines that they would replace.
typedef struct {
    outcome_record now;
    baseline_claim kept;
    const char *refusal;
} proposal;

static bool propose(pool *memory, const acceptance *self, const suite_entry *entry, proposal *change,
                    rbl_error *error) {
    const char *from;
    if (!find_result(memory, self, entry, OUTCOME_FILE, &from, error) ||
        !outcome_read(memory, from, &change->now, error))
        return false;
    change->kept = claim_read(memory, baselines_of_entry(memory, self->root, entry));
    change->refusal = claim_refusal(memory, &change->kept, entry, &change->now,
                                    (claim_request){!self->root, self->is_update});
    return true;
}

/// Brings up to date what `chosen` says of the scene, short of forgetting an expectation or speaking for
/// another scene. Returns whether that differs from what was kept.
static bool describe_scene(pool *memory, const suite_entry *entry, const proposal *change,
                           outcome_record *chosen) {
    const outcome_record *kept = &change->kept.outcome, *now = &change->now;
    chosen->scenes = claim_scenes_with(memory, &change->kept, entry->file);
    if (!claim_other_scene(memory, &change->kept, entry->file)) {
        chosen->includes = now->includes;
        chosen->listed_preset = now->listed_preset;
        if (!outcome_lost_expectations(memory, &kept->expectations, &now->expectations).count)
            chosen->expectations = now->expectations;
        if (entry->status == RUN_PASSED || entry->written.count) chosen->options = now->options;
    }
    return !text_list_same(&chosen->scenes, &kept->scenes) ||
           !text_list_same(&chosen->includes, &kept->includes) ||
           !text_list_same(&chosen->options, &kept->options) ||
           chosen->listed_preset != kept->listed_preset ||
           outcome_lost_expectations(memory, &chosen->expectations, &kept->expectations).count;
}

/// The file also names the renderers of the pictures beside it, which change with them and only with them.
static bool accept_outcome(pool *memory, const acceptance *self, suite_entry *entry, const proposal *change,
                           rbl_error *error) {
    const outcome_record *kept = &change->kept.outcome;
    bool has_kept = change->kept.has_outcome, has_new_pictures = entry->written.count > 0;
    bool is_asked_for = is_wanted(self, entry, OUTCOME_FILE);
    bool takes_outcome = is_asked_for && outcome_verdict_fails(entry->outcome);
    if (!is_asked_for && !has_new_pictures) return true;
    if (!has_kept && !takes_outcome && change->now.pin != PIN_NONE) return true;

    outcome_record chosen = takes_outcome || !has_kept ? change->now : *kept;
    bool is_news = describe_scene(memory, entry, change, &chosen) || takes_outcome || !has_kept;
    if (has_kept && has_new_pictures) {
        is_news |= credit_pictures(memory, entry, kept, &chosen);
    } else if (has_kept) {
        chosen.renderer = kept->renderer;
        chosen.other_renderers = kept->other_renderers;
    }
    if (!is_news) return true;
    const char *to = path_join(memory, change->kept.folder, OUTCOME_FILE);
    if (!outcome_write(to, &chosen, error)) return false;
    list_add(memory, &entry->written, to);
    entry->outcome_updated = takes_outcome;
    return true;
}

bool baselines_check_claim(pool *memory, const acceptance *self, suite_entry *entry, rbl_error *error) {
    proposal change = {0};
    if (baselines_can_accept(entry) && !propose(memory, self, entry, &change, error)) return false;
    entry->refusal = change.refusal;
    return true;
}

bool baselines_accept(pool *memory, const acceptance *self, suite_entry *entry, rbl_error *error) {
    entry->written = entry->removed = (text_list){0};
    entry->refusal = NULL;
    if (entry->status != RUN_PASSED && !baselines_can_accept(entry)) return true;
    proposal change;
    if (!propose(memory, self, entry, &change, error)) return false;
    if (entry->status != RUN_PASSED) entry->refusal = change.refusal;
    if (change.refusal) return true;
    list_each (shot, &entry->screenshots)
        if (shot_verdict_fails(shot->verdict) && !shot->updated && is_wanted(self, entry, shot->name) &&
            !accept_shot(memory, self, entry, shot, error))
            return false;
    if (!accept_outcome(memory, self, entry, &change, error)) return false;
    if (!baselines_can_accept(entry)) entry->status = RUN_PASSED;
    return true;
}

bool baselines_hash_source(const char *path, uint64_t *hash, rbl_error *error) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    pool scratch = {0};
    file_content content = {0};
    bool ok = file_read(&scratch, path, &content, error);
    if (ok) {
        char *bytes = content.bytes;
        size_t size = 0, mark = strlen(byte_order_mark);
        for (size_t i = strncmp(bytes, byte_order_mark, mark) == 0 ? mark : 0; i < content.size; i++)
            if (bytes[i] != '\r' || bytes[i + 1] != '\n') bytes[size++] = bytes[i];
        *hash = rbl_hash_bytes(0, bytes, size);
    }
    pool_free(&scratch);
    return ok;
}

uint64_t baselines_seal(const char *root, const char *out) {
    struct statx folder;
    if (!root || statx(AT_FDCWD, out, 0, STATX_INO | STATX_BTIME, &folder) != 0) return 0;
    uint64_t seal = rbl_hash_bytes(0, root, strlen(root));
    seal = rbl_hash(seal, folder.stx_ino);
    return folder.stx_mask & STATX_BTIME ? rbl_hash(seal, folder.stx_btime.tv_nsec) : seal;
}

static const char *as_glob(pool *memory, const char *text) {
    char *glob = pool_take(memory, 2 * strlen(text) + 1), *end = glob;
    for (; *text; *end++ = *text++)
        if (strchr("*?[\\", *text)) *end++ = '\\';
    return glob;
}

static const char *approve_only(pool *memory, const char *command, const char *path) {
    return pool_format(memory, "%s --filter %s", command, text_for_shell(memory, as_glob(memory, path)));
}

void baselines_offer_approval(pool *memory, suite_record *suite, const char *out) {
    const char *all =
        pool_format(memory, "rubble approve %s --run %016" PRIx64, text_for_shell(memory, out), suite->run);
    if (text_is_set(suite->baselines))
        all = pool_format(memory, "%s --baselines %s", all, text_for_shell(memory, suite->baselines));
    list_each (entry, &suite->entries) {
        bool can_accept = baselines_can_accept(entry) && !text_is_set(entry->refusal);
        entry->approve = can_accept ? approve_only(memory, all, entry->folder) : NULL;
        list_each (shot, &entry->screenshots) {
            bool is_change = can_accept && shot_verdict_fails(shot->verdict) && !shot->updated;
            const char *picture = pool_format(memory, "%s/%s.png", entry->folder, shot->name);
            shot->approve = is_change ? approve_only(memory, all, picture) : NULL;
        }
        if (can_accept) suite->approve = all;
    }
}
