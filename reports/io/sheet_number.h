/// Numbers in a sheet, with a decimal point or a decimal comma, and with or without marks between thousands.
#pragma once

#include "reports/io/sheet.h"

/// Nothing that a frame takes or counts is larger, and sums of such values stay exact.
#define SHEET_MAX_NUMBER 4e9

typedef struct {
    char mark;   ///< '.' or ','. 0 if nothing tells which: "1,234" may then be either, and is refused.
    size_t line; ///< That showed it, or 0.
} decimal_mark;

/// Looks in these columns for a number that can be read only one way, and rewinds the sheet.
decimal_mark sheet_find_decimal_mark(sheet *self, const int *columns, size_t count);

/// Reads a cell of the current row, from 0 to SHEET_MAX_NUMBER.
bool sheet_number(sheet *self, decimal_mark decimal, int column, double *value);
