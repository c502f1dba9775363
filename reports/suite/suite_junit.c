/// junit.xml: a test case for each scene and preset, and one for each problem of the suite as a whole.
#include "reports/suite/findings.h"
#include "reports/suite/suite_formats.h"

/// A parser turns a plain newline or tab in an attribute into a space.
static void print_text(const suite_page *page, const char *text, bool in_attribute) {
    for (text = findings_printable(page->memory, text); *text; text++) {
        switch (*text) {
        case '&': fputs("&amp;", page->stream); break;
        case '<': fputs("&lt;", page->stream); break;
        case '>': fputs("&gt;", page->stream); break;
        case '"': fputs("&quot;", page->stream); break;
        case '\n':
        case '\t': fprintf(page->stream, in_attribute ? "&#%d;" : "%c", *text); break;
        default: fputc(*text, page->stream);
        }
    }
}

static void print_attribute(const suite_page *page, const char *name, const char *value) {
    fprintf(page->stream, " %s=\"", name);
    print_text(page, value, true);
    fputc('"', page->stream);
}

static void print_failure(const suite_page *page, const char *tag, const finding_list *found,
                          const char *approve) {
    fprintf(page->stream, "      <%s", tag);
    print_attribute(page, "type", found->items[0].kind);
    print_attribute(page, "message", found->items[0].text);
    fputc('>', page->stream);
    list_each (item, found) print_text(page, pool_format(page->memory, "%s\n", item->text), false);
    if (text_is_set(approve)) print_text(page, pool_format(page->memory, "To accept: %s\n", approve), false);
    fprintf(page->stream, "</%s>\n", tag);
}

static void print_entry(const suite_page *page, const suite_entry *entry) {
    fputs("    <testcase", page->stream);
    print_attribute(page, "classname", entry->scene);
    print_attribute(page, "name", pool_format(page->memory, "%s [%s]", entry->scene, entry->preset));
    print_attribute(page, "file", entry->file);
    fprintf(page->stream, " time=\"%.3f\">\n", entry->wall_s);
    finding_list found = findings_of(page->memory, entry);
    if (found.count)
        print_failure(page, entry->status == RUN_ERROR ? "error" : "failure", &found, entry->approve);
    if (text_is_set(entry->printed)) {
        fputs("      <system-out>", page->stream);
        print_text(page, entry->printed, false);
        fputs("</system-out>\n", page->stream);
    }
    fputs("    </testcase>\n", page->stream);
}

static void print_problem(const suite_page *page, const char *problem) {
    fputs("    <testcase classname=\"suite\"", page->stream);
    print_attribute(page, "name", problem);
    fputs(" time=\"0\">\n", page->stream);
    finding only = {.kind = "suite", .text = problem};
    print_failure(page, "failure", &(finding_list){.items = &only, .count = 1}, NULL);
    fputs("    </testcase>\n", page->stream);
}

void suite_print_junit(const suite_page *page) {
    const suite_record *suite = page->suite;
    const char *totals = pool_format(
        page->memory, "name=\"rubble\" tests=\"%zu\" failures=\"%zu\" errors=\"%u\" time=\"%.3f\"",
        suite->totals.entries + suite->problems.count, suite->totals.failed + suite->problems.count,
        suite->totals.errors, suite->wall_s);
    fprintf(page->stream, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n", totals);
    fprintf(page->stream, "  <testsuite %s skipped=\"0\"", totals);
    if (text_is_set(suite->started)) print_attribute(page, "timestamp", suite->started);
    fputs(">\n", page->stream);
    list_each (problem, &suite->problems) print_problem(page, *problem);
    list_each (entry, &suite->entries) print_entry(page, entry);
    fputs("  </testsuite>\n</testsuites>\n", page->stream);
}
