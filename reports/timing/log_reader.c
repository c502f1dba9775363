#include "reports/timing/log_reader.h"

#include <string.h>

#include "reports/io/sheet_number.h"
#include "reports/timing/log_capture.h"

#define SIM_COLUMN "sim_ms"

static const char *const header_keys[] = {SIM_COLUMN, BETWEEN_PRESENTS_COLUMN, FRAME_TIME_COLUMN, NULL};

/// Reads one of our own logs.
typedef struct {
    pool *memory;
    sheet *rows;
    size_t count; ///< Of the columns of numbers.
    int columns[SHEET_MAX_COLUMNS];
    double *values[SHEET_MAX_COLUMNS];
    decimal_mark decimal;
    const double *frame, *time_s; ///< Among `values`, or NULL.
    int events_column, notes_column;
    const char **events;
    timing_log log;
} reader;

/// Columns that no figure comes from are not read, so they may hold anything.
static bool is_used(const char *column) {
    static const char *const names[] = {"frame",  "time_s",    "work",      "break_work",
                                        "debris", "particles", "waited_us", NULL};
    for (const char *const *name = names; *name; name++)
        if (strcmp(column, *name) == 0) return true;
    return text_ends_with(column, "_ms");
}

static bool choose_columns(reader *self) {
    sheet *rows = self->rows;
    self->events_column = sheet_column(rows, EVENTS_COLUMN);
    self->notes_column = sheet_column(rows, NOTES_COLUMN);
    self->log.events = self->events = pool_take(self->memory, rows->most_rows * sizeof *self->events);
    for (int column = 0; column < (int)rows->header.count; column++) {
        const char *name = rows->header.items[column];
        if (!is_used(name)) continue;
        if (sheet_column(rows, name) != column) return sheet_fail(rows, "two columns are called %.40s", name);
        double *values = pool_take(self->memory, rows->most_rows * sizeof *values);
        self->columns[self->count] = column;
        self->values[self->count++] = values;
        if (strcmp(name, "frame") == 0) self->frame = values;
        if (strcmp(name, "time_s") == 0) self->time_s = values;
        list_add(self->memory, &self->log.columns, (log_column){pool_copy(self->memory, name), values});
    }
    return true;
}

/// Runs are compared step for step, so rows that were sorted or filtered would give wrong figures.
static bool check_order(const reader *self, size_t row) {
    if (row == 0) return true;
    if (self->frame && self->frame[row] != self->frame[row - 1] + 1)
        return sheet_fail(self->rows, "frame %.0f follows frame %.0f: rows are missing or out of order",
                          self->frame[row], self->frame[row - 1]);
    if (self->time_s && self->time_s[row] < self->time_s[row - 1])
        return sheet_fail(self->rows, "time_s goes back from %g to %g: the rows are out of order",
                          self->time_s[row - 1], self->time_s[row]);
    return true;
}

static const char *text_in(const reader *self, int column) {
    return column != NO_COLUMN && *self->rows->cells[column]
               ? pool_copy(self->memory, self->rows->cells[column])
               : NULL;
}

static bool read_notes(reader *self) {
    const char *cell = text_in(self, self->notes_column);
    if (!cell) return true;
    rbl_error error;
    self->log.notes = (run_notes){0};
    if (!run_notes_read(self->memory, cell, &self->log.notes, &error))
        return sheet_fail(self->rows, "%s", error.message);
    return !self->frame || self->frame[0] == 1 ||
           sheet_fail(self->rows, "these notes are of a whole run, but the log starts at frame %.0f",
                      self->frame[0]);
}

static bool read_row(reader *self) {
    size_t row = self->log.frames++;
    for (size_t i = 0; i < self->count; i++)
        if (!sheet_number(self->rows, self->decimal, self->columns[i], &self->values[i][row])) return false;
    self->events[row] = text_in(self, self->events_column);
    return check_order(self, row) && read_notes(self);
}

static bool read_own_log(pool *memory, sheet *rows, timing_logs *logs) {
    reader self = {.memory = memory, .rows = rows, .log.path = rows->path};
    if (!choose_columns(&self)) return false;
    self.decimal = sheet_find_decimal_mark(rows, self.columns, self.count);
    while (!rows->error.status && sheet_next_row(rows)) read_row(&self);
    if (self.log.frames) list_add(memory, logs, self.log);
    return !rows->error.status;
}

bool log_read(pool *memory, const char *path, timing_logs *logs, rbl_error *error) {
    *logs = (timing_logs){0};
    sheet rows;
    if (sheet_open(&rows, path, header_keys)) {
        bool is_ours = sheet_column(&rows, SIM_COLUMN) != NO_COLUMN;
        if ((is_ours ? read_own_log : log_read_capture)(memory, &rows, logs) && !logs->count)
            rbl_fail(&rows.error, RBL_BAD_INPUT, "%s has a header but no frame times", path);
    } else if (!rows.error.status) {
        rbl_fail(&rows.error, RBL_BAD_INPUT,
                 "%s is no timing log or PresentMon capture: none of its first %d lines names a column "
                 "sim_ms, MsBetweenPresents or FrameTime",
                 path, SHEET_MAX_TITLE_LINES + 1);
    }
    sheet_close(&rows);
    return !rows.error.status || rbl_fail(error, rows.error.status, "%s", rows.error.message);
}

bool log_is_other_table(const char *path) {
    sheet rows;
    bool is_other = !sheet_open(&rows, path, header_keys) && !rows.error.status;
    sheet_close(&rows);
    return is_other;
}
