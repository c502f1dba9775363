#include "reports/suite/outcome.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reports/io/json.h"

enum {
    PARTS_NAMED = 6,      ///< In a sentence.
    MOST_PARTS = 4000000, ///< That one list may stand for, whatever its ranges claim.
};

const char *const outcome_pin_names[] = {"hashes", "counts", "none", NULL};

static const json_field checkpoint_fields[] = {
    JSON_FIELD(checkpoint, time, &json_measure),
    JSON_FIELD(checkpoint, outcome, &json_hash),
    JSON_FIELD(checkpoint, state, &json_hash),
    {0},
};
static const json_type checkpoint_json = JSON_RECORD_OF(checkpoint, checkpoint_fields);

static const json_field drawn_by_fields[] = {
    JSON_FIELD(drawn_by, screenshot, &json_text),
    JSON_FIELD(drawn_by, renderer, &json_text),
    {0},
};
static const json_type drawn_by_json = JSON_RECORD_OF(drawn_by, drawn_by_fields);

static const json_field tally_fields[] = {
    JSON_FIELD(expectation_tally, label, &json_text),
    JSON_FIELD(expectation_tally, places, &json_count),
    {0},
};
static const json_type tally_json = JSON_RECORD_OF(expectation_tally, tally_fields);

static const json_field outcome_fields[] = {
    JSON_FIELD(outcome_record, pin, JSON_CHOICE_OF(outcome_pin_names)),
    JSON_OPTIONAL(outcome_record, renderer, &json_text),
    JSON_OPTIONAL(outcome_record, other_renderers, JSON_LIST_OF(&drawn_by_json)),
    JSON_OPTIONAL(outcome_record, scenes, &json_texts),
    JSON_OPTIONAL(outcome_record, options, &json_texts),
    JSON_OPTIONAL(outcome_record, includes, &json_texts),
    JSON_OPTIONAL(outcome_record, listed_preset, &json_bool),
    JSON_OPTIONAL(outcome_record, expectations, JSON_LIST_OF(&tally_json)),
    JSON_OPTIONAL(outcome_record, seed, &json_seed),
    JSON_OPTIONAL(outcome_record, hash_version, &json_count),
    JSON_OPTIONAL(outcome_record, counts, &json_named),
    JSON_OPTIONAL(outcome_record, broken, &json_texts),
    JSON_OPTIONAL(outcome_record, loose, &json_texts),
    JSON_OPTIONAL(outcome_record, checkpoints, JSON_LIST_OF(&checkpoint_json)),
    {0},
};
static const json_format outcome_format = {"rubble.outcome", outcome_fields};

static int compare_labels(const void *a, const void *b) {
    return strcmp(((const expectation_tally *)a)->label, ((const expectation_tally *)b)->label);
}

bool outcome_read(pool *memory, const char *path, outcome_record *outcome, rbl_error *error) {
    *outcome = (outcome_record){.renderer = ""};
    if (!json_read(memory, path, &outcome_format, outcome, error)) return false;
    if (outcome->expectations.count)
        qsort(outcome->expectations.items, outcome->expectations.count, sizeof(expectation_tally),
              compare_labels);
    const char *missing = outcome->pin != PIN_NONE && !outcome->counts.count          ? "counts"
                          : outcome->pin == PIN_HASHES && !outcome->checkpoints.count ? "checkpoints"
                                                                                      : NULL;
    return !missing || rbl_fail(error, RBL_BAD_INPUT, "%s: %s is missing", path, missing);
}

bool outcome_write(const char *path, const outcome_record *outcome, rbl_error *error) {
    return json_write(path, &outcome_format, outcome, error);
}

const char *outcome_renderer_of(const outcome_record *outcome, const char *screenshot) {
    list_each (other, &outcome->other_renderers)
        if (strcmp(other->screenshot, screenshot) == 0) return other->renderer;
    return outcome->renderer;
}

/// A part's path, split at its last slash.
typedef struct {
    const char *group; ///< Not ended by a NUL.
    size_t group_length;
    unsigned long index;
} part_path;
typedef LIST(part_path) part_paths;

static int compare_groups(const part_path *a, const part_path *b) {
    int order =
        memcmp(a->group, b->group, a->group_length < b->group_length ? a->group_length : b->group_length);
    return order ? order : (a->group_length > b->group_length) - (a->group_length < b->group_length);
}

static int compare_paths(const void *first, const void *second) {
    const part_path *a = first, *b = second;
    int order = compare_groups(a, b);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

/// Takes plain paths and joined ones alike. The result is sorted.
static part_paths spread_paths(pool *memory, const text_list *lines) {
    part_paths parts = {0};
    list_each (line, lines) {
        const char *slash = strrchr(*line, '/');
        if (!slash) continue;
        char *rest = (char *)slash;
        do {
            unsigned long first = strtoul(rest + 1, &rest, 10);
            unsigned long last = *rest == '-' ? strtoul(rest + 1, &rest, 10) : first;
            for (unsigned long index = first; index <= last && parts.count < MOST_PARTS; index++)
                list_add(memory, &parts, (part_path){*line, (size_t)(slash - *line), index});
        } while (*rest == ',');
    }
    if (parts.count) qsort(parts.items, parts.count, sizeof *parts.items, compare_paths);
    return parts;
}

static text_list join_paths(pool *memory, part_paths parts) {
    text_list lines = {0}, runs = {0};
    for (size_t start = 0, end = 1; start < parts.count; end++) {
        const part_path *first = &parts.items[start], *last = &parts.items[end - 1];
        bool group_goes_on = end < parts.count && compare_groups(last, last + 1) == 0;
        if (group_goes_on && last[1].index == last->index + 1) continue;
        list_add(memory, &runs,
                 first == last ? pool_format(memory, "%lu", first->index)
                               : pool_format(memory, "%lu-%lu", first->index, last->index));
        start = end;
        if (group_goes_on) continue;
        list_add(memory, &lines,
                 pool_format(memory, "%.*s/%s", (int)last->group_length, last->group,
                             text_join(memory, &runs, ",")));
        runs.count = 0;
    }
    return lines;
}

text_list outcome_join_paths(pool *memory, const text_list *paths) {
    return join_paths(memory, spread_paths(memory, paths));
}

typedef struct {
    pool *memory;
    const outcome_record *before, *after;
    text_list sentences;
    change_lists *lists;
} comparison;

#define say(self, ...) list_add((self)->memory, &(self)->sentences, pool_format((self)->memory, __VA_ARGS__))

static const named_number *find_count(const outcome_record *outcome, const char *name) {
    list_each (count, &outcome->counts)
        if (strcmp(count->name, name) == 0) return count;
    return NULL;
}

static void compare_counts(comparison *self) {
    text_list changes = {0};
    list_each (now, &self->after->counts) {
        const named_number *was = find_count(self->before, now->name);
        if (was && was->value == now->value) continue;
        const char *old = was ? pool_format(self->memory, "was %.0f", was->value) : "not in the baseline";
        list_add(self->memory, &changes,
                 pool_format(self->memory, "%s %.0f (%s)", now->name, now->value, old));
    }
    if (changes.count) say(self, "at the end: %s", text_join(self->memory, &changes, ", "));
}

/// Words those of `parts` that are not among `others`: "3 more parts broke: ...".
static void name_extra_parts(comparison *self, const part_paths *parts, const part_paths *others,
                             const char *one, const char *several) {
    text_list named = {0};
    part_paths extra = {0};
    list_each (part, parts) {
        if (others->count && bsearch(part, others->items, others->count, sizeof *part, compare_paths))
            continue;
        list_add(self->memory, &extra, *part);
        if (extra.count <= PARTS_NAMED)
            list_add(
                self->memory, &named,
                pool_format(self->memory, "%.*s/%lu", (int)part->group_length, part->group, part->index));
    }
    if (!extra.count) return;
    bool is_cut = extra.count > PARTS_NAMED;
    say(self, "%zu %s: %s%s", extra.count, extra.count == 1 ? one : several,
        text_join(self->memory, &named, ", "), is_cut ? ", ..." : "");
    if (is_cut && self->lists)
        list_add(
            self->memory, self->lists,
            (change_list){self->sentences.items[self->sentences.count - 1], join_paths(self->memory, extra)});
}

/// A list of parts, and the four ways to say that it changed.
typedef struct {
    const char *count;
    size_t offset;
    const char *one_more, *more, *one_fewer, *fewer;
} fate;

static const fate fates[] = {
    {"broken", offsetof(outcome_record, broken), "more part broke", "more parts broke",
     "part no longer breaks", "parts no longer break"},
    {"loose", offsetof(outcome_record, loose), "more part ends loose", "more parts end loose",
     "part no longer ends loose", "parts no longer end loose"},
};

/// False if the list was too long to keep.
static bool list_fate(pool *memory, const outcome_record *outcome, const fate *which, part_paths *parts) {
    const named_number *count = find_count(outcome, which->count);
    *parts = spread_paths(memory, (const text_list *)((const char *)outcome + which->offset));
    return parts->count || !count || count->value == 0;
}

static void compare_fates(comparison *self) {
    for (const fate *which = fates; which < fates + sizeof fates / sizeof *fates; which++) {
        part_paths before, after;
        if (!list_fate(self->memory, self->before, which, &before) ||
            !list_fate(self->memory, self->after, which, &after))
            continue;
        name_extra_parts(self, &after, &before, which->one_more, which->more);
        name_extra_parts(self, &before, &after, which->one_fewer, which->fewer);
    }
}

/// Files hold times to four decimals.
static bool same_time(double a, double b) { return fabs(a - b) < 0.6e-4; }

/// When the hashes first differ at a time that both records have. NULL if they never do.
static const char *first_difference(const comparison *self, bool of_state) {
    const checkpoint *agreed = NULL;
    list_each (was, &self->before->checkpoints) {
        list_each (now, &self->after->checkpoints) {
            if (!same_time(was->time, now->time)) continue;
            if (of_state ? was->state == now->state : was->outcome == now->outcome)
                agreed = now;
            else if (!agreed)
                return "differs from the start";
            else
                return pool_format(self->memory, "first differs between %.2f s and %.2f s", agreed->time,
                                   now->time);
        }
    }
    return NULL;
}

static double end_time(const outcome_record *outcome) {
    return outcome->checkpoints.count ? outcome->checkpoints.items[outcome->checkpoints.count - 1].time : 0;
}

static void compare_hashes(comparison *self) {
    const outcome_record *before = self->before, *after = self->after;
    if (before->seed != after->seed)
        say(self, "the seed is %" PRIu64 " (was %" PRIu64 ")", after->seed, before->seed);
    if (!same_time(end_time(before), end_time(after)))
        say(self, "it lasts %.4g s (was %.4g s)", end_time(after), end_time(before));

    bool are_comparable = before->hash_version == after->hash_version;
    const char *outcome = are_comparable ? first_difference(self, false) : NULL;
    const char *state = are_comparable ? first_difference(self, true) : NULL;
    if (!are_comparable)
        say(self, "its hashes cannot be compared, since another release of Rubble took the baseline's in "
                  "another way");
    if (outcome)
        say(self, "%s", outcome);
    else if (state)
        say(self, "the outcome is the same, but the show (debris, particles) %s", state);

    size_t said = self->sentences.count;
    compare_fates(self);
    compare_counts(self);
    if ((outcome || !are_comparable) && self->sentences.count == said)
        say(self, "what breaks and what comes loose is the same%s",
            outcome ? ", so the change is in timing, shape, health or motion" : "");
}

text_list outcome_lost_expectations(pool *memory, const expectation_tallies *before,
                                    const expectation_tallies *after) {
    comparison self = {.memory = memory};
    list_each (was, before) {
        const expectation_tally *now =
            after->count ? bsearch(was, after->items, after->count, sizeof *was, compare_labels) : NULL;
        if (!now)
            say(&self, "the expectation \"%s\" no longer runs", was->label);
        else if (now->places < was->places)
            say(&self, "the expectation \"%s\" runs in %s (was %u)", was->label,
                text_count(memory, now->places, "place"), was->places);
    }
    return self.sentences;
}

text_list outcome_differences(pool *memory, const outcome_record *before, const outcome_record *after,
                              change_lists *lists) {
    comparison self = {memory, before, after,
                       outcome_lost_expectations(memory, &before->expectations, &after->expectations), lists};
    if (before->pin != after->pin)
        say(&self, "the pin is \"%s\" (was \"%s\")", outcome_pin_names[after->pin],
            outcome_pin_names[before->pin]);
    outcome_pin shared = before->pin > after->pin ? before->pin : after->pin;
    if (shared == PIN_HASHES) compare_hashes(&self);
    if (shared == PIN_COUNTS) compare_counts(&self);
    return self.sentences;
}
