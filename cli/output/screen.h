/// The layout of a benchmark's output: a verdict, a table and some notes, in one screen unless --verbose is
/// given.
#pragma once

#include "cli/output/table.h"
#include "reports/statistics/verdicts.h"

/// For a table of options. `place` is the offset of a bool.
#define VERBOSE_OPTION(place)                                                                   \
    {                                                                                           \
        "verbose", NULL, "print every row, table and note (default one screen)", OPTION_SWITCH, \
            .offset = (place)                                                                   \
    }

typedef struct {
    text_style style;  ///< Of the label.
    const char *label; ///< Such as "note". NULL for none.
    const char *text;
    bool is_error; ///< It goes to stderr.
} screen_note;

typedef struct {
    pool *memory;
    bool verbose;
    const bench_headline *verdict;
    bool has_erred;          ///< The exit status is above 1.
    const char *caption;     ///< Of the table.
    table rows;              ///< Those at the end are left out first. May be empty.
    LIST(screen_note) notes; ///< Those at the end are left out first.
    const char *report;      ///< The path of the page, or NULL.
} screen;

/// Leaves out a note that would only repeat the verdict's reason.
void screen_add_note(screen *self, text_style style, const char *label, const char *text);

/// How many rows there is room for under the table's heading, beside the notes so far.
size_t screen_room(const screen *self);

/// Call these two in turn. With --verbose, more may be printed between them.
void screen_print_verdict(const screen *self);
void screen_print_rest(screen *self);
