/// A CSV file as a spreadsheet may have saved it, row by row.
///
/// A byte order mark, any line ends, quotes, spaces round cells, empty rows and rows above the header make no
/// difference. The separator is the one with which the header is found.
#pragma once

#include <csv.h>

#include "reports/io/text.h"
#include "rubble/error.h"

enum { SHEET_MAX_MB = 512, SHEET_MAX_LINES = 4000000, SHEET_MAX_COLUMNS = 256, SHEET_MAX_TITLE_LINES = 100 };

typedef struct {
    const char *path;
    char separator;
    text_list header; ///< In lower case, with '_' for spaces.
    text_list titles; ///< The same as the file has them, for messages.
    size_t most_rows; ///< There are no more than this below the header.

    size_t line;                          ///< On which the current row starts, from 1.
    const char *cells[SHEET_MAX_COLUMNS]; ///< One for each in `header`. They last until the next row is read.
    rbl_error error;                      ///< Why a call failed. RBL_OK if none has.

    struct sheet_place {
        const char *text;
        size_t line;
    } next, first_row;
    struct csv_parser parser;
    pool memory;
    LIST(char) row_text; ///< The row's cells, each with a NUL after it.
    bool row_ended;
} sheet;

/// The header is the first row with one of the `keys`, a list that ends with NULL. If there is none, this
/// fails and leaves the message to the caller. Close the sheet in any case.
bool sheet_open(sheet *self, const char *path, const char *const *keys);
void sheet_close(sheet *self);

/// False at the end, and on an error.
bool sheet_next_row(sheet *self);
void sheet_rewind(sheet *self);

enum { NO_COLUMN = -1 };
int sheet_column(const sheet *self, const char *name);

/// Sets `error` to a message that starts with the file and the current line, and returns false.
__attribute__((format(printf, 2, 3))) bool sheet_fail(sheet *self, const char *format, ...);
