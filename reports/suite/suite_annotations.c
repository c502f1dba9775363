/// GitHub Actions shows each of these lines beside the file that it names.
#include <string.h>

#include "reports/suite/findings.h"
#include "reports/suite/suite_pages.h"

/// GitHub shows only a step's first ten errors, so one scene must not use them all.
enum { MOST_FOR_ONE_ENTRY = 5, DEAD_BASELINES_NAMED = 10 };

/// A message must stay on its line. A property must also leave the separators alone.
static const char message_escapes[] = "%\n", property_escapes[] = "%\n:,";

static void print_escaped(pool *memory, FILE *stream, const char *text, const char *escapes) {
    for (text = findings_printable(memory, text); *text; text++)
        fprintf(stream, strchr(escapes, *text) ? "%%%02X" : "%c", *text);
}

static void annotate(pool *memory, FILE *stream, const char *level, const char *title, finding found) {
    fprintf(stream, "::%s ", level);
    if (text_is_set(found.file)) {
        fputs("file=", stream);
        print_escaped(memory, stream, found.file, property_escapes);
        fputc(',', stream);
        if (found.line) fprintf(stream, "line=%u,", found.line);
    }
    fputs("title=", stream);
    print_escaped(memory, stream, title, property_escapes);
    fputs("::", stream);
    print_escaped(memory, stream, found.text, message_escapes);
    fputc('\n', stream);
}

static void annotate_entry(pool *memory, FILE *stream, const suite_entry *entry) {
    const char *title = pool_format(memory, "%s [%s]", entry->scene, entry->preset);
    finding_list found = findings_of(memory, entry);
    if (found.count > MOST_FOR_ONE_ENTRY) {
        finding *last = &found.items[MOST_FOR_ONE_ENTRY - 1];
        last->text = pool_format(memory, "%s\nand %zu more", last->text, found.count - MOST_FOR_ONE_ENTRY);
        found.count = MOST_FOR_ONE_ENTRY;
    }
    list_each (item, &found) annotate(memory, stream, "error", title, *item);
}

void suite_pages_annotate(FILE *stream, const suite_record *suite) {
    pool memory = {0};
    list_each (problem, &suite->problems)
        annotate(&memory, stream, "error", "Suite", (finding){.text = *problem});
    list_each (entry, &suite->entries) annotate_entry(&memory, stream, entry);
    if (suite->dead_baselines.count && !suite->pruned)
        annotate(&memory, stream, "warning", "Baselines that no scene uses",
                 (finding){.text = text_some_of(&memory, &suite->dead_baselines, DEAD_BASELINES_NAMED)});
    pool_free(&memory);
}
