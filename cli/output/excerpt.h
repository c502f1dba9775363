/// Lines that are gathered first, so that what is printed can be cut to one screen.
#pragma once

#include "cli/output/terminal.h"
#include "reports/io/pool.h"

enum { SCREEN_ROWS = 23 }; ///< Of 24, since the next prompt takes one.

typedef struct {
    text_style style;
    const char *text; ///< With no newline.
} text_line;
typedef LIST(text_line) text_lines;

/// Adds a line for each of the text's, with `indent` spaces before it.
void excerpt_add(pool *memory, text_lines *lines, text_style style, int indent, const char *text);

/// Those of the terminal, or `of_a_file` if the output goes to a file or a pipe.
int excerpt_columns(int of_a_file);

/// The rows that the lines take once they have wrapped.
size_t excerpt_rows(const text_lines *lines, int columns);

/// The start of the lines, in at most `rows` rows. If anything is left out, they end with "...".
text_lines excerpt_cut(pool *memory, const text_lines *lines, size_t rows, int columns);

void excerpt_print(const text_lines *lines);
