#include "cli/output/table.h"

enum { GAP = 2, LEAST_NAME = 8 };

void table_add_cell(pool *memory, table *rows, const char *cell) {
    list_add(memory, &rows->items[rows->count - 1].cells, cell);
}

void table_add_row(pool *memory, table *rows, const char *const *cells) {
    list_add(memory, rows, (table_row){.style = rows->count ? STYLE_PLAIN : STYLE_FAINT});
    for (; *cells; cells++) table_add_cell(memory, rows, *cells);
}

static const char *cell_at(const table *rows, const table_row *row, size_t column) {
    const char *cell = column < row->cells.count ? row->cells.items[column] : "";
    return cell + (row == rows->items && *cell == '<');
}

/// Of the widest cell that fits in `room`. 0 for a column to leave out.
static int column_width(const table *rows, size_t column, int room) {
    int widest = 0;
    bool has_content = false;
    list_each (row, rows) {
        int width = terminal_columns(cell_at(rows, row, column));
        has_content |= width > 0 && row != rows->items;
        if (width > widest && width <= room) widest = width;
    }
    return has_content ? widest : 0;
}

static void print_row(const table *rows, const table_row *row, const int *widths) {
    const text_list *headings = &rows->items->cells;
    int spaces = 0; // Held back, so that no line ends in them.
    for (size_t column = 0; column < headings->count; column++) {
        const char *cell = cell_at(rows, row, column);
        if (column && !widths[column]) continue;
        int padding = widths[column] - terminal_columns(cell);
        bool is_left = column == 0 || *headings->items[column] == '<';
        spaces += GAP + (is_left ? 0 : padding);
        if (*cell) {
            printf("%*s", spaces, "");
            terminal_print(stdout, column || row == rows->items ? row->style : STYLE_STRONG, "%s", cell);
            spaces = 0;
        }
        if (padding < 0 && column == 0) putchar('\n');
        if (is_left) spaces += padding >= 0 ? padding : GAP + widths[column];
    }
    putchar('\n');
}

/// What the other columns leave of a page for the first.
static int room_for_names(const table *rows) {
    int room = PAGE_WIDTH - GAP;
    for (size_t column = 1; column < rows->items->cells.count; column++) {
        int width = column_width(rows, column, PAGE_WIDTH);
        if (width) room -= GAP + width;
    }
    return room;
}

int table_width(const table *rows) {
    int room = room_for_names(rows);
    return PAGE_WIDTH - room + column_width(rows, 0, room);
}

void table_shorten_names(pool *memory, table *rows) {
    int room = room_for_names(rows);
    list_each (row, rows)
        row->cells.items[0] =
            terminal_shorten(memory, row->cells.items[0], room > LEAST_NAME ? room : LEAST_NAME);
}

void table_print(const table *rows) {
    pool scratch = {0};
    size_t columns = rows->items->cells.count;
    int *widths = pool_take(&scratch, columns * sizeof *widths);
    for (size_t column = 0; column < columns; column++)
        widths[column] = column_width(rows, column, column ? PAGE_WIDTH : room_for_names(rows));
    list_each (row, rows) print_row(rows, row, widths);
    pool_free(&scratch);
}
