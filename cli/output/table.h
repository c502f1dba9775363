/// A table in aligned columns on stdout.
#pragma once

#include "cli/output/terminal.h"
#include "reports/io/text.h"

typedef struct {
    text_list cells;
    text_style style; ///< Of all but its first cell.
} table_row;

/// The first row is the heading. The first column is set to the left, and the others to the right, but for
/// those whose heading starts with "<". A first cell that would make the table wider than a page gets a line
/// to itself.
typedef LIST(table_row) table;

/// `cells` ends with NULL.
void table_add_row(pool *memory, table *rows, const char *const *cells);

/// These two change the last row.
void table_add_cell(pool *memory, table *rows, const char *cell);
static inline void table_set_style(table *rows, text_style style) {
    rows->items[rows->count - 1].style = style;
}

/// Shortens each first cell that would need a line to itself.
void table_shorten_names(pool *memory, table *rows);

/// Leaves out a column that has nothing under its heading.
void table_print(const table *rows);

/// The columns that its widest row takes.
int table_width(const table *rows);
