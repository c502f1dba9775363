#include "cli/output/screen.h"

#include <string.h>

#include "cli/output/excerpt.h"

enum {
    MOST_VERDICT_LINES = 2,
    MOST_NOTE_LINES = 3,
    MOST_LINES_OF_NOTES = 8,
    /// Two blank lines, the caption, the heading, and the lines on the report and on what is left out.
    FRAME_LINES = 6,
};

static int indent_of(const screen_note *note) { return note->label ? (int)strlen(note->label) + 2 : 0; }

/// Each starts with spaces as wide as the label.
static text_lines lines_of(const screen *self, const screen_note *note, size_t most) {
    int indent = indent_of(note), width = terminal_page_width(stdout);
    text_list wrapped = terminal_wrap(self->memory, stdout, indent, note->text);
    text_lines lines = {0};
    list_each (line, &wrapped)
        excerpt_add(self->memory, &lines, STYLE_PLAIN, indent,
                    self->verbose ? *line : terminal_shorten(self->memory, *line, width - indent));
    return self->verbose ? lines : excerpt_cut(self->memory, &lines, most, width);
}

static void print_note(const screen *self, const screen_note *note, size_t most_lines) {
    FILE *stream = note->is_error ? stderr : stdout;
    if (note->is_error) fflush(stdout);
    if (note->label) {
        terminal_print(stream, note->style, "%s", note->label);
        fputs(": ", stream);
    }
    text_lines lines = lines_of(self, note, most_lines);
    list_each (line, &lines)
        terminal_print(stream, STYLE_PLAIN, "%s\n", line->text + (line == lines.items ? indent_of(note) : 0));
}

void screen_add_note(screen *self, text_style style, const char *label, const char *text) {
    if (!text_same(text, self->verdict->reason))
        list_add(self->memory, &self->notes, (screen_note){.style = style, .label = label, .text = text});
}

static screen_note verdict_note(const screen *self) {
    static const screen_note tones[] = {[TONE_GOOD] = {.style = STYLE_GOOD, .label = "passed"},
                                        [TONE_NOTICE] = {.style = STYLE_NOTICE, .label = "warning"},
                                        [TONE_BAD] = {.style = STYLE_BAD, .label = "failed"}};
    screen_note note = tones[self->verdict->tone];
    if (self->has_erred) note.label = "error";
    note.text = self->verdict->text;
    return note;
}

static screen_note reason_note(const screen *self) {
    const char *reason = self->verdict->reason;
    return (screen_note){.style = STYLE_FAINT, .label = "why", .text = reason ? reason : ""};
}

/// How many notes are shown. Sets `lines` to those that they take.
static size_t notes_shown(const screen *self, size_t *lines) {
    size_t count = 0;
    for (*lines = 0; count < self->notes.count; count++) {
        size_t more = lines_of(self, &self->notes.items[count], MOST_NOTE_LINES).count;
        if (!self->verbose && *lines + more > MOST_LINES_OF_NOTES) break;
        *lines += more;
    }
    return count;
}

size_t screen_room(const screen *self) {
    if (self->verbose) return SIZE_MAX;
    screen_note verdict = verdict_note(self), reason = reason_note(self);
    size_t note_lines;
    notes_shown(self, &note_lines);
    return SCREEN_ROWS - FRAME_LINES - note_lines - lines_of(self, &verdict, MOST_VERDICT_LINES).count -
           lines_of(self, &reason, MOST_VERDICT_LINES).count;
}

void screen_print_verdict(const screen *self) {
    screen_note verdict = verdict_note(self), reason = reason_note(self);
    print_note(self, &verdict, MOST_VERDICT_LINES);
    if (*reason.text) print_note(self, &reason, MOST_VERDICT_LINES);
    putchar('\n');
}

/// Gives the number of rows that it left out.
static size_t print_table(screen *self) {
    if (self->rows.count < 2) return 0;
    size_t rows = self->rows.count - 1, room = screen_room(self);
    if (!self->verbose) {
        table_shorten_names(self->memory, &self->rows);
        // In a narrow terminal each row wraps, and so does the heading.
        if (table_width(&self->rows) > excerpt_columns(PAGE_WIDTH)) room = (room - 1) / 2;
    }
    size_t hidden = rows > room ? rows - room : 0;
    self->rows.count -= hidden;
    terminal_print(stdout, STYLE_STRONG, "%s\n",
                   terminal_shorten(self->memory, self->caption, terminal_page_width(stdout)));
    table_print(&self->rows);
    putchar('\n');
    return hidden;
}

void screen_print_rest(screen *self) {
    pool *memory = self->memory;
    size_t hidden_rows = print_table(self), lines, notes = notes_shown(self, &lines);
    for (size_t i = 0; i < notes; i++) print_note(self, &self->notes.items[i], MOST_NOTE_LINES);

    text_list hidden = {0};
    if (hidden_rows) list_add(memory, &hidden, text_count(memory, hidden_rows, "more row"));
    if (notes < self->notes.count)
        list_add(memory, &hidden, text_count(memory, self->notes.count - notes, "more note"));
    if (self->report && !self->verbose) list_add(memory, &hidden, "percentiles, spans, phases and causes");
    if (hidden.count)
        terminal_print(stdout, STYLE_FAINT, "--verbose adds %s.\n", text_join(memory, &hidden, ", "));
    if (self->report) terminal_print(stdout, STYLE_PLAIN, "Report: %s\n", self->report);
}
