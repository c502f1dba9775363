#include "cli/suite_output.h"

#include <stdlib.h>
#include <string.h>

#include "cli/progress.h"
#include "cli/terminal.h"
#include "reports/files.h"
#include "reports/findings.h"
#include "reports/suite_pages.h"

enum { WIDEST_NAME = 48, MOST_FINDINGS = 12, MOST_DEAD_SHOWN = 40, MOST_LIBRARIES_SHOWN = 12 };

static int name_width(const suite_record *suite) {
    size_t width = 0;
    list_each (entry, &suite->entries) {
        size_t length = strlen(entry->folder);
        if (length > width && length <= WIDEST_NAME) width = length;
    }
    return (int)width;
}

static void print_detail(pool *memory, text_style style, const char *text) {
    text_list lines = text_split(memory, text, '\n');
    list_each (line, &lines) terminal_print(stdout, style, "         %s\n", *line);
}

static void print_details(pool *memory, const suite_entry *entry) {
    finding_list found = findings_of(memory, entry);
    for (size_t i = 0; i < found.count && i < MOST_FINDINGS; i++) {
        if (strcmp(found.items[i].kind, "outcome") != 0)
            print_detail(memory, STYLE_PLAIN, found.items[i].text);
        else
            print_detail(
                memory, STYLE_PLAIN,
                pool_format(memory, "outcome: %s", text_join(memory, &entry->outcome_changes, "\n  ")));
    }
    if (found.count > MOST_FINDINGS)
        print_detail(memory, STYLE_FAINT,
                     pool_format(memory, "... and %zu more", found.count - MOST_FINDINGS));
    list_each (shot, &entry->screenshots)
        if (shot->verdict == SHOT_WITHIN_TOLERANCE)
            print_detail(memory, STYLE_FAINT,
                         pool_format(memory, "screenshot %s: %s", shot->name, shot->message));
}

void suite_output_entry(const suite_record *suite, const suite_entry *entry, const text_list *written) {
    pool memory = {0};
    progress_wipe();
    if (entry->status == RUN_PASSED)
        terminal_print(stdout, written->count ? STYLE_NOTICE : STYLE_GOOD, "%-7s",
                       written->count ? "updated" : "ok");
    else
        terminal_print(stdout, STYLE_BAD, "%-7s", entry->status == RUN_ERROR ? "ERROR" : "FAILED");
    terminal_print(stdout, STYLE_PLAIN, "  %-*s", name_width(suite), entry->folder);
    terminal_print(stdout, STYLE_FAINT, " %6.2f s\n", entry->wall_s);
    print_details(&memory, entry);
    list_each (path, written) print_detail(&memory, STYLE_PLAIN, pool_format(&memory, "wrote %s", *path));
    fflush(stdout);
    pool_free(&memory);
}

static void print_dead_baselines(pool *memory, const suite_record *suite) {
    const text_list *dead = &suite->dead_baselines;
    if (!dead->count) return;
    const char *count = text_count(memory, dead->count, "dead baseline");
    if (suite->pruned)
        terminal_print(stdout, STYLE_NOTICE, "Removed %s:\n", count);
    else
        terminal_print(stdout, STYLE_NOTICE,
                       "%s, which no scene uses (a full run with --prune removes them):\n", count);
    for (size_t i = 0; i < dead->count && i < MOST_DEAD_SHOWN; i++)
        terminal_print(stdout, STYLE_PLAIN, "  %s\n", dead->items[i]);
    if (dead->count > MOST_DEAD_SHOWN)
        printf("  ... and %zu more, in " SUITE_FILE "\n", dead->count - MOST_DEAD_SHOWN);
}

static void print_totals(pool *memory, const suite_record *suite) {
    const suite_totals *totals = &suite->totals;
    bool passed = suite->status == RUN_PASSED;
    text_list counts = {0};
    if (totals->failed) list_add(memory, &counts, pool_format(memory, "%u failed", totals->failed));
    if (totals->errors) list_add(memory, &counts, text_count(memory, totals->errors, "error"));
    list_add(memory, &counts, pool_format(memory, "%u passed", totals->passed));
    if (totals->updated)
        list_add(memory, &counts,
                 pool_format(memory, "%s updated", text_count(memory, totals->updated, "baseline")));
    terminal_print(stdout, passed ? STYLE_GOOD : STYLE_BAD, "%s %s",
                   suite->shard_count > 1 ? "Shard" : "Suite", passed ? "passed" : "failed");
    printf(": %s in %.1f s", text_join(memory, &counts, ", "), suite->wall_s);
    if (suite->shard_count > 1)
        printf(" (shard %u/%u; `rubble merge` gives the suite's verdict)", suite->shard, suite->shard_count);
    putchar('\n');
}

exit_status suite_output_verdict(pool *memory, const suite_record *suite, const char *out) {
    if (text_is_set(getenv("GITHUB_ACTIONS"))) suite_pages_annotate(stdout, suite);
    putchar('\n');
    if (suite->libraries.count)
        terminal_print(stdout, STYLE_FAINT, "Libraries, not run as scenes: %s\n",
                       text_some_of(memory, &suite->libraries, MOST_LIBRARIES_SHOWN));
    print_dead_baselines(memory, suite);
    if (suite->totals.screenshots_not_drawn)
        terminal_print(stdout, STYLE_NOTICE, "%s not checked, because of --no-render\n",
                       text_count(memory, suite->totals.screenshots_not_drawn, "screenshot"));
    list_each (note, &suite->notes) terminal_print(stdout, STYLE_NOTICE, "Note: %s\n", *note);
    list_each (problem, &suite->problems) terminal_print(stdout, STYLE_BAD, "%s\n", *problem);
    print_totals(memory, suite);
    terminal_print(stdout, STYLE_PLAIN, "Report: %s\n", path_join(memory, out, "index.html"));
    if (text_is_set(suite->approve))
        terminal_print(stdout, STYLE_PLAIN, "If the changes are right: %s\n", suite->approve);
    return suite->status == RUN_PASSED ? EXIT_ALL_WELL : EXIT_CHECK_FAILED;
}
