/// summary.md, in GitHub's Markdown.
#include <string.h>

#include "reports/io/markdown.h"
#include "reports/suite/findings.h"
#include "reports/suite/suite_formats.h"

/// Together these bound the file's size. Lengths are bytes as written.
enum { MOST_ROWS = 25, MOST_FINDINGS = 4, LONGEST_COMMAND = 2000 };

static void print_text(const suite_page *page, const char *text) {
    markdown_print_text(page->memory, page->stream, text);
}

static void print_heading(const suite_page *page) {
    const suite_totals *totals = &page->suite->totals;
    uint32_t bad = totals->failed + totals->errors;
    bool passed = page->suite->status == RUN_PASSED;
    if (page->subject == SUBJECT_REVIEW)
        fprintf(page->stream, "## Rubble baselines: %u of %u changed\n", bad, totals->entries);
    else if (bad)
        fprintf(page->stream, "## ❌ Rubble: %u of %u failed\n", bad, totals->entries);
    else if (passed)
        fprintf(page->stream, "## ✅ Rubble: %u passed\n", totals->passed);
    else
        fprintf(page->stream, "## ❌ Rubble: the suite failed: %s, %u passed\n",
                text_count(page->memory, page->suite->problems.count, "problem"), totals->passed);
}

static void print_totals(const suite_page *page) {
    const suite_record *suite = page->suite;
    const suite_totals *totals = &suite->totals;
    pool *memory = page->memory;
    fprintf(page->stream, "\n%u passed, %u failed, %s. %s and %s in %.1f s.", totals->passed, totals->failed,
            text_count(memory, totals->errors, "error"),
            text_count(memory, totals->expectations, "expectation"),
            text_count(memory, totals->screenshots, "screenshot"), suite->wall_s);
    if (suite->shard_count > 1) fprintf(page->stream, " Shard %u of %u.", suite->shard, suite->shard_count);
    if (totals->screenshots_not_drawn)
        fprintf(page->stream, " **%s not drawn, and so not checked.**",
                text_count(memory, totals->screenshots_not_drawn, "screenshot"));
    if (totals->updated)
        fprintf(page->stream, " **%s updated.**", text_count(memory, totals->updated, "baseline"));
    if (text_is_set(suite->filter)) {
        fputs(" Filter: ", page->stream);
        print_text(page, suite->filter);
    }
    fputc('\n', page->stream);
}

static void print_row(const suite_page *page, const suite_entry *entry) {
    fputs("| ", page->stream);
    print_text(page, entry->scene);
    fputs(" | ", page->stream);
    print_text(page, entry->preset);
    fputs(entry->status == RUN_ERROR ? " | **Error:** " : " | ", page->stream);
    finding_list found = findings_of(page->memory, entry);
    for (size_t i = 0; i < found.count && i < MOST_FINDINGS; i++) {
        if (i) fputs("<br>", page->stream);
        print_text(page, found.items[i].text);
    }
    if (found.count > MOST_FINDINGS) fprintf(page->stream, "<br>and %zu more", found.count - MOST_FINDINGS);
    fputs(" |\n", page->stream);
}

static void print_failures(const suite_page *page) {
    size_t rows = 0;
    for (run_status status = RUN_ERROR; status != RUN_PASSED; status--) {
        list_each (entry, &page->suite->entries) {
            if (entry->status != status) continue;
            if (rows == 0) fputs("\n| Scene | Preset | What changed |\n|---|---|---|\n", page->stream);
            if (rows++ < MOST_ROWS) print_row(page, entry);
        }
    }
    if (rows > MOST_ROWS) fprintf(page->stream, "| and %zu more | | |\n", rows - MOST_ROWS);
    if (rows) fputs("\nOpen `index.html` to see every change.\n", page->stream);
}

/// As an indented block, which no text can close. A command is whole and on one line, or is left out.
static void print_command(const suite_page *page, const char *command) {
    if (!text_is_set(command) || strlen(command) > LONGEST_COMMAND || strchr(command, '\n')) return;
    if (strcmp(findings_printable(page->memory, command), command) == 0)
        fprintf(page->stream, "\nTo accept the new baselines:\n\n    %s\n", command);
}

void suite_print_markdown(const suite_page *page) {
    const suite_record *suite = page->suite;
    print_heading(page);
    if (page->subject == SUBJECT_TEST) print_totals(page);
    markdown_print_list(page->memory, page->stream, "Problems of the whole suite", &suite->problems);
    markdown_print_list(page->memory, page->stream, "Notes", &suite->notes);
    print_failures(page);
    print_command(page, suite->approve);
    markdown_print_list(page->memory, page->stream,
                        suite->pruned ? "Dead baselines, now removed" : "Dead baselines, which no scene uses",
                        &suite->dead_baselines);
}
