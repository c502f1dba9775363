#include "reports/io/sheet_number.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 63, GROUP_DIGITS = 3 };
static const char DIGITS[] = "0123456789";

/// The length of the mark between thousands that starts here, or 0.
static size_t group_mark_length(const char *text, char decimal) {
    const char *const marks[] = {decimal == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F", "\u2019"};
    if (!*text || *text == decimal) return 0;
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        size_t length = strlen(marks[i]);
        if (strncmp(text, marks[i], length) == 0 && strspn(text + length, DIGITS) == GROUP_DIGITS)
            return length;
    }
    return 0;
}

static bool parse(const char *text, char decimal, double *value) {
    if (strlen(text) > LONGEST_NUMBER) return false;
    char plain[LONGEST_NUMBER + 1], *end = plain;
    if (*text == '-' || *text == '+') *end++ = *text++;

    size_t digits = strspn(text, DIGITS);
    bool may_group = digits > 0 && digits <= GROUP_DIGITS && *text != '0';
    end = mempcpy(end, text, digits);
    text += digits;
    for (size_t mark; may_group && (mark = group_mark_length(text, decimal)); text += mark + GROUP_DIGITS)
        end = mempcpy(end, text + mark, GROUP_DIGITS);
    if (*text == decimal) {
        *end++ = '.';
        text++;
    }
    if (text[strspn(text, "0123456789eE+-")]) return false;
    stpcpy(end, text);
    *value = strtod(plain, &end);
    return end != plain && !*end;
}

decimal_mark sheet_find_decimal_mark(sheet *self, const int *columns, size_t count) {
    decimal_mark found = {0};
    bool has_points = false, has_commas = false;
    while (!found.mark && sheet_next_row(self)) {
        for (size_t i = 0; i < count && !found.mark; i++) {
            const char *cell = self->cells[columns[i]];
            double value;
            bool with_point = parse(cell, '.', &value), with_comma = parse(cell, ',', &value);
            if (with_point != with_comma) found = (decimal_mark){with_point ? '.' : ',', self->line};
            has_points |= with_point && strchr(cell, '.');
            has_commas |= with_comma && strchr(cell, ',');
        }
    }
    sheet_rewind(self);
    if (found.mark) return found;
    // A spreadsheet separates with semicolons where the comma is taken for decimals.
    if (self->separator == ';') return (decimal_mark){.mark = has_points && !has_commas ? 0 : ','};
    return (decimal_mark){.mark = has_commas && !has_points ? 0 : '.'};
}

bool sheet_number(sheet *self, decimal_mark decimal, int column, double *value) {
    const char *name = self->titles.items[column], *cell = self->cells[column];
    double other;
    if (!*cell) return sheet_fail(self, "%.40s is empty", name);
    if (!decimal.mark && strpbrk(cell, ".,") && parse(cell, '.', &other))
        return sheet_fail(self,
                          "%.40s is '%s', and nothing in the file tells whether that mark is for decimals or "
                          "thousands: save it with four decimals",
                          name, cell);
    bool has_comma = decimal.mark == ',';
    if (!parse(cell, has_comma ? ',' : '.', value)) {
        if (decimal.line && parse(cell, has_comma ? '.' : ',', &other))
            return sheet_fail(self, "%.40s is '%s', but line %zu has a decimal %s: use one kind throughout",
                              name, cell, decimal.line, has_comma ? "comma" : "point");
        return sheet_fail(self, "%.40s is '%.40s', which is not a number", name, cell);
    }
    if (*value < 0 || *value > SHEET_MAX_NUMBER)
        return sheet_fail(self, "%.40s is '%s', which is not from 0 to %.0f", name, cell, SHEET_MAX_NUMBER);
    return true;
}
