/// Text for people: in colour on a terminal, unless NO_COLOR is set, and plain anywhere else.
#pragma once

#include <stdio.h>

#include "reports/io/text.h"

/// The most columns that tables and paragraphs take.
enum { PAGE_WIDTH = 100 };

typedef enum { STYLE_PLAIN, STYLE_STRONG, STYLE_FAINT, STYLE_GOOD, STYLE_BAD, STYLE_NOTICE } text_style;

/// Control characters other than newline and tab are shown as escapes, so users' text is safe to print.
__attribute__((format(printf, 3, 4))) void terminal_print(FILE *stream, text_style style, const char *format,
                                                          ...);

/// The lines of a paragraph that starts at column `indent`. A word that is longer than a line stays whole.
text_list terminal_wrap(pool *memory, FILE *stream, int indent, const char *text);

/// `text`, or if it has more characters than `columns`, its start and its end with "…" between them.
const char *terminal_shorten(pool *memory, const char *text, int columns);

/// How many characters `text` has.
int terminal_columns(const char *text);

/// A paragraph that goes on from column `indent`, and starts each further line there.
void terminal_print_wrapped(FILE *stream, text_style style, int indent, const char *text);

/// On stdout: a word such as "failed" in its style, a colon and a paragraph.
void terminal_print_labelled(text_style style, const char *label, const char *text);

/// The columns that a paragraph may take: PAGE_WIDTH, or fewer in a narrower terminal.
int terminal_page_width(FILE *stream);

/// Columns of the terminal that `stream` writes to, or 0 if it is not one.
int terminal_width(FILE *stream);
