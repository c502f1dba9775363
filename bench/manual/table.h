/// A table of the manual, in Markdown.
#pragma once

#include <stdio.h>

#include "reports/io/text.h"
#include "rubble/error.h"

typedef struct {
    const char *key; ///< What a page calls the row.
    text_list cells;
} manual_row;

typedef struct {
    pool *memory;
    text_list headings;
    LIST(manual_row) rows;
} manual_table;

/// `headings` are separated by commas.
manual_table manual_table_start(pool *memory, const char *headings);

/// Starts a row, whose first cell is `name` as code.
void manual_add_row(manual_table *table, const char *key, const char *name);

/// Adds a cell to the last row. Its text may hold `code`, and NULL is empty.
void manual_add_cell(manual_table *table, const char *text);

/// Prints the rows whose keys match each glob in turn, or all if there is none. A column that is empty in all
/// of them is left out. It is an error if a glob matches nothing.
bool manual_table_print(const manual_table *table, const text_list *globs, FILE *stream, rbl_error *error);
