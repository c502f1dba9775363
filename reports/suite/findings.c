#include "reports/suite/findings.h"

#include <stdio.h>
#include <string.h>

static void add_expectations(pool *memory, const suite_entry *entry, finding_list *found) {
    list_each (check, &entry->failed_expectations) {
        const char *detail = text_is_set(check->detail) ? pool_format(memory, " (%s)", check->detail) : "";
        const char *text = pool_format(memory, "%s:%u: expectation failed at %.2f s: %s%s", check->file,
                                       check->line, check->time, check->label, detail);
        list_add(memory, found, (finding){"expectation", text, check->file, check->line});
    }
}

static void add_screenshots(pool *memory, const suite_entry *entry, finding_list *found) {
    const char *other = NULL;
    list_each (shot, &entry->screenshots) {
        if (!shot_verdict_fails(shot->verdict) || shot->updated) continue;
        const char *text = pool_format(memory, "screenshot %s: %s", shot->name, shot->message);
        list_add(memory, found, (finding){"screenshot", text, entry->file, 0});
        if (shot->verdict == SHOT_CHANGED)
            other = text_is_set(shot->baseline_renderer) ? shot->baseline_renderer : entry->baseline_renderer;
    }
    if (text_is_set(entry->renderer) && text_is_set(other) && strcmp(entry->renderer, other) != 0) {
        const char *text = pool_format(memory, "the renderer is %s (was %s)", entry->renderer, other);
        list_add(memory, found, (finding){"screenshot", text, entry->file, 0});
    }
}

static void note_renderers(pool *memory, suite_record *suite) {
    size_t count = 0;
    text_list before = {0};
    const char *now = NULL;
    list_each (entry, &suite->entries) {
        list_each (shot, &entry->screenshots) {
            if (!text_is_set(shot->baseline_renderer) || shot->updated) continue;
            count++;
            now = entry->renderer;
            if (!text_list_has(&before, shot->baseline_renderer))
                list_add(memory, &before, shot->baseline_renderer);
        }
    }
    if (!count || suite->exact) return;
    list_add(memory, &suite->notes,
             pool_format(memory,
                         "a colour distance of %g is allowed in %s, since the renderer is %s (was %s)",
                         OTHER_RENDERER_THRESHOLD, text_count(memory, count, "screenshot"), now,
                         text_some_of(memory, &before, 2)));
}

void findings_add_notes(pool *memory, suite_record *suite) {
    note_renderers(memory, suite);
    const text_list *unclaimed = &suite->unclaimed_baselines;
    if (unclaimed->count)
        list_add(memory, &suite->notes,
                 pool_format(memory,
                             "no scene of this suite uses %s, but another suite may; if none does, delete %s",
                             text_some_of(memory, unclaimed, 2), unclaimed->count == 1 ? "it" : "them"));
}

finding_list findings_of(pool *memory, const suite_entry *entry) {
    finding_list found = {0};
    if (entry->status == RUN_PASSED) return found;
    const char *kind = entry->status == RUN_ERROR ? "error" : "scene";
    const char *file = text_is_set(entry->error_file) ? entry->error_file : entry->file;
    if (text_is_set(entry->message))
        list_add(memory, &found, (finding){kind, entry->message, file, entry->error_line});
    add_expectations(memory, entry, &found);
    if (outcome_verdict_fails(entry->outcome) && !entry->outcome_updated) {
        const char *text =
            pool_format(memory, "outcome: %s", text_join(memory, &entry->outcome_changes, "; "));
        list_add(memory, &found, (finding){"outcome", text, entry->file, 0});
    }
    add_screenshots(memory, entry, &found);
    if (text_is_set(entry->refusal))
        list_add(memory, &found,
                 (finding){"scene", pool_format(memory, "cannot be accepted: %s", entry->refusal),
                           entry->file, 0});
    if (found.count == 0) list_add(memory, &found, (finding){kind, run_status_names[entry->status], file, 0});
    return found;
}

/// U+FFFE or U+FFFF, which XML forbids.
static bool starts_noncharacter(const char *text) {
    return strncmp(text, "\xEF\xBF\xBE", 3) == 0 || strncmp(text, "\xEF\xBF\xBF", 3) == 0;
}

const char *findings_printable(pool *memory, const char *text) {
    text = text_as_utf8(memory, text ? text : "");
    char *printable = pool_take(memory, strlen("\\x00") * strlen(text) + 1), *end = printable;
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        if (starts_noncharacter(text)) {
            end = stpcpy(end, "\uFFFD");
            text += 2;
        } else if ((byte < ' ' && byte != '\n' && byte != '\t') || byte == '\x7f') {
            end += sprintf(end, "\\x%02x", byte);
        } else {
            *end++ = *text;
        }
    }
    return printable;
}
