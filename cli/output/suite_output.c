#include "cli/output/suite_output.h"

#include <stdlib.h>
#include <string.h>

#include "cli/output/excerpt.h"
#include "cli/output/progress.h"
#include "reports/io/files.h"
#include "reports/suite/findings.h"
#include "reports/suite/suite_pages.h"

enum {
    COLUMNS_OF_A_FILE = 80,
    WIDEST_NAME = 48,
    DETAIL_INDENT = 9,
    FEWEST_ROWS_OF_AN_ENTRY = 4,
    MOST_ROWS_OF_A_TOPIC = 4, ///< Of the problems, the notes or the dead baselines.
    MOST_LIBRARIES_SHOWN = 3,
};

typedef struct {
    pool *memory;
    const suite_record *suite;
    bool is_review, verbose;
    text_lines head, foot; ///< Above and below the entries.
    bool has_cut;
} report;

static int name_width(const suite_record *suite) {
    size_t width = 0;
    list_each (entry, &suite->entries) {
        size_t length = strlen(entry->scene) + 1 + strlen(entry->preset);
        if (length > width && length <= WIDEST_NAME) width = length;
    }
    return (int)width;
}

static void add_heading(const report *self, const suite_entry *entry, text_lines *lines) {
    pool *memory = self->memory;
    const char *word = suite_entry_updates(entry) ? "updated" : "ok";
    text_style style = suite_entry_updates(entry) ? STYLE_NOTICE : STYLE_GOOD;
    if (entry->status != RUN_PASSED) {
        word = self->is_review ? "changed" : entry->status == RUN_ERROR ? "ERROR" : "FAILED";
        style = self->is_review ? STYLE_NOTICE : STYLE_BAD;
    }
    const char *name = pool_format(memory, "%s/%s", entry->scene, entry->preset);
    if (!self->is_review)
        name = pool_format(memory, "%-*s %6.2f s", name_width(self->suite), name, entry->wall_s);
    excerpt_add(memory, lines, style, 0, pool_format(memory, "%-7s  %s", word, name));
}

static text_lines describe_entry(const report *self, const suite_entry *entry) {
    pool *memory = self->memory;
    text_lines lines = {0};
    add_heading(self, entry, &lines);
    finding_list found = findings_of(memory, entry);
    list_each (item, &found) {
        const char *text = item->text;
        if (strcmp(item->kind, "outcome") == 0)
            text = pool_format(memory, "outcome: %s", text_join(memory, &entry->outcome_changes, "\n  "));
        excerpt_add(memory, &lines, STYLE_PLAIN, DETAIL_INDENT, text);
    }
    list_each (shot, &entry->screenshots)
        if (shot->verdict == SHOT_WITHIN_TOLERANCE && self->verbose)
            excerpt_add(memory, &lines, STYLE_FAINT, DETAIL_INDENT,
                        pool_format(memory, "screenshot %s: %s", shot->name, shot->message));
    list_each (path, &entry->written)
        excerpt_add(memory, &lines, STYLE_PLAIN, DETAIL_INDENT, pool_format(memory, "wrote %s", *path));
    list_each (path, &entry->removed)
        excerpt_add(memory, &lines, STYLE_PLAIN, DETAIL_INDENT, pool_format(memory, "removed %s", *path));
    return lines;
}

void suite_output_entry(const suite_record *suite, const suite_entry *entry) {
    pool memory = {0};
    progress_wipe();
    text_lines lines = describe_entry(&(report){&memory, suite, .verbose = true}, entry);
    excerpt_print(&lines);
    fflush(stdout);
    pool_free(&memory);
}

static size_t rows_of(const text_lines *lines) {
    return excerpt_rows(lines, excerpt_columns(COLUMNS_OF_A_FILE));
}

static text_lines cut(report *self, const text_lines *lines, size_t rows) {
    if (self->verbose) return *lines;
    self->has_cut |= rows_of(lines) > rows;
    return excerpt_cut(self->memory, lines, rows, excerpt_columns(COLUMNS_OF_A_FILE));
}

/// `title` may be NULL.
static void add_topic(report *self, text_lines *to, text_style style, const char *title, const char *prefix,
                      const text_list *items) {
    if (!items->count) return;
    text_lines lines = {0};
    if (title) excerpt_add(self->memory, &lines, style, 0, title);
    list_each (item, items)
        excerpt_add(self->memory, &lines, title ? STYLE_PLAIN : style, 0,
                    pool_format(self->memory, "%s%s", prefix, *item));
    lines = cut(self, &lines, MOST_ROWS_OF_A_TOPIC);
    list_each (line, &lines) list_add(self->memory, to, *line);
}

/// Errors come first, then failures, then what was updated. They share the rows that are left.
static void print_entries(report *self) {
    LIST(const suite_entry *) notable = {0};
    for (int status = RUN_ERROR; status >= RUN_PASSED; status--)
        list_each (entry, &self->suite->entries)
            if ((int)entry->status == status && (status != RUN_PASSED || suite_entry_updates(entry)))
                list_add(self->memory, &notable, entry);
    size_t taken = rows_of(&self->head) + rows_of(&self->foot) + 1, shown = 0;
    size_t room = taken < SCREEN_ROWS ? SCREEN_ROWS - taken : 0;
    for (; shown < notable.count && room >= 2; shown++) {
        size_t share = room / (notable.count - shown);
        if (share < FEWEST_ROWS_OF_AN_ENTRY)
            share = room < FEWEST_ROWS_OF_AN_ENTRY ? room : FEWEST_ROWS_OF_AN_ENTRY;
        text_lines lines = describe_entry(self, notable.items[shown]);
        lines = cut(self, &lines, share);
        excerpt_print(&lines);
        room -= rows_of(&lines);
    }
    if (shown < notable.count)
        terminal_print(stdout, STYLE_FAINT, "... and %zu more; --verbose prints everything\n",
                       notable.count - shown);
    else if (self->has_cut)
        terminal_print(stdout, STYLE_FAINT, "--verbose prints everything\n");
}

static exit_status print_report(report *self) {
    if (self->verbose) putchar('\n');
    excerpt_print(&self->head);
    if (!self->verbose) print_entries(self);
    excerpt_print(&self->foot);
    return self->suite->status == RUN_PASSED ? EXIT_ALL_WELL : EXIT_CHECK_FAILED;
}

static const char *word_verdict(pool *memory, const suite_record *suite) {
    const suite_totals *totals = &suite->totals;
    text_list counts = {0};
    if (suite->problems.count)
        list_add(memory, &counts, text_count(memory, suite->problems.count, "problem"));
    if (totals->failed) list_add(memory, &counts, pool_format(memory, "%u failed", totals->failed));
    if (totals->errors) list_add(memory, &counts, text_count(memory, totals->errors, "error"));
    list_add(memory, &counts, pool_format(memory, "%u passed", totals->passed));
    if (totals->updated)
        list_add(memory, &counts,
                 pool_format(memory, "%s updated", text_count(memory, totals->updated, "baseline")));
    const char *verdict = pool_format(
        memory, "%s %s: %s in %.1f s", suite->shard_count > 1 ? "Shard" : "Suite",
        suite->status == RUN_PASSED ? "passed" : "failed", text_join(memory, &counts, ", "), suite->wall_s);
    if (suite->shard_count == 1) return verdict;
    return pool_format(memory, "%s (shard %u/%u; `rubble merge` gives the suite's verdict)", verdict,
                       suite->shard, suite->shard_count);
}

/// What the verdict does not cover, or covers less than exactly.
static void add_reservations(report *self) {
    pool *memory = self->memory;
    const suite_record *suite = self->suite;
    text_list notes = {0};
    if (suite->totals.screenshots_not_drawn)
        list_add(memory, &notes,
                 pool_format(memory, "%s not checked, because of --no-render",
                             text_count(memory, suite->totals.screenshots_not_drawn, "screenshot")));
    size_t tolerated = 0;
    list_each (entry, &suite->entries)
        list_each (shot, &entry->screenshots)
            tolerated += shot->verdict == SHOT_WITHIN_TOLERANCE && !text_is_set(shot->baseline_renderer);
    list_each (note, &suite->notes) list_add(memory, &notes, *note);
    if (tolerated)
        list_add(memory, &notes,
                 pool_format(memory, "%s within tolerance, but not identical",
                             text_count(memory, tolerated, "screenshot")));
    add_topic(self, &self->foot, STYLE_NOTICE, NULL, "Note: ", &notes);

    const char *dead = text_count(memory, suite->dead_baselines.count, "dead baseline");
    add_topic(
        self, &self->foot, STYLE_NOTICE,
        suite->pruned
            ? pool_format(memory, "Removed %s:", dead)
            : pool_format(memory, "%s, which no scene uses (a full run with --prune removes them):", dead),
        "  ", &suite->dead_baselines);
    text_list libraries = {0};
    if (suite->libraries.count)
        list_add(memory, &libraries,
                 text_some_of(memory, &suite->libraries, self->verbose ? SIZE_MAX : MOST_LIBRARIES_SHOWN));
    add_topic(self, &self->foot, STYLE_FAINT, NULL, "Libraries, not run as scenes: ", &libraries);
}

static void add_link(report *self, const char *label, const char *text) {
    excerpt_add(self->memory, &self->foot, STYLE_PLAIN, 0, pool_format(self->memory, "%s: %s", label, text));
}

exit_status suite_output_verdict(pool *memory, const suite_record *suite, const char *out, bool verbose) {
    report self = {memory, suite, .verbose = verbose};
    excerpt_add(memory, &self.head, suite->status == RUN_PASSED ? STYLE_GOOD : STYLE_BAD, 0,
                word_verdict(memory, suite));
    add_topic(&self, &self.head, STYLE_BAD, NULL, "", &suite->problems);
    add_reservations(&self);
    add_link(&self, "Report", path_join(memory, out, "index.html"));
    if (text_is_set(suite->approve)) add_link(&self, "If the changes are right", suite->approve);
    exit_status status = print_report(&self);
    if (text_is_set(getenv("GITHUB_ACTIONS"))) suite_pages_annotate(stdout, suite);
    return status;
}

exit_status suite_output_review(pool *memory, const suite_record *changes, const char *out, bool verbose) {
    report self = {memory, changes, .is_review = true, .verbose = verbose};
    const suite_totals *totals = &changes->totals;
    excerpt_add(memory, &self.head, totals->failed ? STYLE_NOTICE : STYLE_GOOD, 0,
                pool_format(memory, "%u of %u changed", totals->failed, totals->entries));
    add_link(&self, "Review", path_join(memory, out, "index.html"));
    list_each (entry, &changes->entries) {
        if (!verbose || entry->status == RUN_PASSED) continue;
        text_lines lines = describe_entry(&self, entry);
        excerpt_print(&lines);
    }
    return print_report(&self);
}
