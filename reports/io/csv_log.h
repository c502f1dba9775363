/// Logs of numbers as CSV, a record to a row. One table of columns drives the header and the rows.
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "reports/io/pool.h"

typedef enum {
    COLUMN_COUNT,       ///< uint32_t
    COLUMN_LARGE_COUNT, ///< uint64_t
    COLUMN_MEASURE,     ///< double, with four decimals. One that is not finite is 0.
} column_type;

typedef struct {
    const char *name;
    column_type type;
    size_t offset; ///< In the record.
} csv_column;
typedef LIST(csv_column) csv_columns;

void csv_log_write_header(FILE *stream, const csv_columns *columns);
void csv_log_write_row(FILE *stream, const csv_columns *columns, const void *record);
