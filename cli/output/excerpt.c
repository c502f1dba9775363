#include "cli/output/excerpt.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

#include "reports/io/text.h"

enum { FEWEST_COLUMNS = 20, TAB_COLUMNS = 8 };

static const char CUT_MARK[] = " ...";

int excerpt_columns(int of_a_file) {
    int width = terminal_width(stdout);
    return width >= FEWEST_COLUMNS ? width : of_a_file;
}

/// At most, as terminal_print shows it. The later bytes of a UTF-8 character take none.
static size_t width_of_byte(unsigned char byte) {
    if (byte == '\t') return TAB_COLUMNS;
    return iscntrl(byte) ? strlen("\\x00") : (byte & 0xC0) != 0x80;
}

static size_t rows_of(const char *text, int columns) {
    size_t width = 0;
    for (; *text; text++) width += width_of_byte((unsigned char)*text);
    return width ? (width - 1) / (size_t)columns + 1 : 1;
}

void excerpt_add(pool *memory, text_lines *lines, text_style style, int indent, const char *text) {
    text_list parts = text_split(memory, text, '\n');
    list_each (part, &parts)
        list_add(memory, lines, (text_line){style, pool_format(memory, "%*s%s", indent, "", *part)});
}

size_t excerpt_rows(const text_lines *lines, int columns) {
    size_t rows = 0;
    list_each (line, lines) rows += rows_of(line->text, columns);
    return rows;
}

/// It ends between words if it can, so that no number is cut short.
static const char *cut_text(pool *memory, const char *text, size_t rows, int columns) {
    size_t room = rows * (size_t)columns - strlen(CUT_MARK), length = 0, word_end = 0;
    for (size_t width = 0; text[length] && (width += width_of_byte((unsigned char)text[length])) <= room;
         length++)
        if (text[length] != ' ' && text[length + 1] == ' ') word_end = length + 1;
    if (!text[length] && text_ends_with(text, CUT_MARK)) return text;
    return pool_format(memory, "%.*s%s", (int)(text[length] && word_end ? word_end : length), text, CUT_MARK);
}

text_lines excerpt_cut(pool *memory, const text_lines *lines, size_t rows, int columns) {
    assert(rows > 0);
    if (excerpt_rows(lines, columns) <= rows) return *lines;
    text_lines kept = {0};
    const text_line *line = lines->items;
    for (; rows_of(line->text, columns) < rows; line++) {
        list_add(memory, &kept, *line);
        rows -= rows_of(line->text, columns);
    }
    list_add(memory, &kept, (text_line){line->style, cut_text(memory, line->text, rows, columns)});
    return kept;
}

void excerpt_print(const text_lines *lines) {
    list_each (line, lines) {
        terminal_print(stdout, line->style, "%s", line->text);
        putchar('\n');
    }
}
