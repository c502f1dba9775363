#include "bench/manual/table.h"

#include <assert.h>
#include <fnmatch.h>
#include <string.h>

manual_table manual_table_start(pool *memory, const char *headings) {
    return (manual_table){.memory = memory, .headings = text_split(memory, headings, ',')};
}

void manual_add_row(manual_table *table, const char *key, const char *name) {
    list_add(table->memory, &table->rows, (manual_row){.key = key});
    manual_add_cell(table, pool_format(table->memory, "`%s`", name));
}

void manual_add_cell(manual_table *table, const char *text) {
    assert(table->rows.count > 0);
    list_add(table->memory, &table->rows.items[table->rows.count - 1].cells, text ? text : "");
}

static void print_cell(FILE *stream, const char *text) {
    fputs("| ", stream);
    for (bool in_code = false; *text; text++) {
        in_code ^= *text == '`';
        if (strchr(in_code ? "|" : "|*<", *text)) fputc('\\', stream);
        fputc(*text, stream);
    }
    fputc(' ', stream);
}

static void print_row(FILE *stream, const text_list *cells, const bool *is_used) {
    for (size_t i = 0; i < cells->count; i++)
        if (is_used[i]) print_cell(stream, cells->items[i]);
    fputs("|\n", stream);
}

static bool choose_rows(const manual_table *table, const char *glob, manual_table *chosen, rbl_error *error) {
    size_t before = chosen->rows.count;
    rbl_suggestion suggestion = {.typed = glob};
    list_each (row, &table->rows) {
        rbl_suggestion_offer(&suggestion, row->key);
        if (fnmatch(glob, row->key, 0) == 0) list_add(table->memory, &chosen->rows, *row);
    }
    return chosen->rows.count > before || rbl_fail_unknown(error, "row", &suggestion);
}

bool manual_table_print(const manual_table *table, const text_list *globs, FILE *stream, rbl_error *error) {
    manual_table chosen = globs->count ? (manual_table){0} : *table;
    list_each (glob, globs)
        if (!choose_rows(table, *glob, &chosen, error)) return false;

    bool *is_used = pool_take(table->memory, table->headings.count * sizeof *is_used);
    list_each (row, &chosen.rows) {
        assert(row->cells.count == table->headings.count);
        for (size_t i = 0; i < row->cells.count; i++) is_used[i] |= text_is_set(row->cells.items[i]);
    }
    print_row(stream, &table->headings, is_used);
    for (size_t i = 0; i < table->headings.count; i++) fputs(is_used[i] ? "|---" : "", stream);
    fputs("|\n", stream);
    list_each (row, &chosen.rows) print_row(stream, &row->cells, is_used);
    return true;
}
