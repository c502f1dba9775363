#include "reports/io/csv_log.h"

#include <math.h>

enum { DECIMALS = 4, CELL_SIZE = 24 };
static const double STEPS_PER_UNIT = 1e4, LARGEST_FIXED = 1e14;

void csv_log_write_header(FILE *stream, const csv_columns *columns) {
    for (size_t i = 0; i < columns->count; i++)
        fprintf(stream, "%s%c", columns->items[i].name, i + 1 < columns->count ? ',' : '\n');
}

/// Writes `steps` with a point before its last `decimals` digits. printf would cost several times as much as
/// a step of a resting world.
static void write_fixed(FILE *stream, uint64_t steps, int decimals) {
    char cell[CELL_SIZE], *end = cell + sizeof cell, *start = end;
    for (int place = 0; steps || place <= decimals; place++, steps /= 10) {
        if (place == decimals && place > 0) *--start = '.';
        *--start = (char)('0' + steps % 10);
    }
    while (start < end) putc_unlocked(*start++, stream);
}

static void write_measure(FILE *stream, double value) {
    if (!isfinite(value)) value = 0;
    if (value >= 0 && value < LARGEST_FIXED)
        write_fixed(stream, (uint64_t)lrint(value * STEPS_PER_UNIT), DECIMALS);
    else
        fprintf(stream, "%.*f", DECIMALS, value);
}

void csv_log_write_row(FILE *stream, const csv_columns *columns, const void *record) {
    for (size_t i = 0; i < columns->count; i++) {
        const void *value = (const char *)record + columns->items[i].offset;
        switch (columns->items[i].type) {
        case COLUMN_COUNT: write_fixed(stream, *(const uint32_t *)value, 0); break;
        case COLUMN_LARGE_COUNT: write_fixed(stream, *(const uint64_t *)value, 0); break;
        case COLUMN_MEASURE: write_measure(stream, *(const double *)value); break;
        }
        putc_unlocked(i + 1 < columns->count ? ',' : '\n', stream);
    }
}
