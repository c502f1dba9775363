#include "reports/timing/log_capture.h"

#include <string.h>
#include <strings.h>

#include "reports/io/sheet_number.h"

enum { MOST_STREAMS = 1000 };

/// The frames that one process presented on one swap chain.
typedef struct {
    const char *application, *swap_chain;
    double process;
    LIST(double) ms;
} stream;

typedef struct {
    pool *memory;
    sheet *rows;
    int application, process, swap_chain, ms; ///< Columns.
    decimal_mark decimal;
    LIST(stream) streams;
} capture;

/// A cell that tells streams apart. A row without it, such as a row of totals, belongs to none.
static bool read_label(capture *self, int column, const char *otherwise, const char **label) {
    *label = column == NO_COLUMN ? otherwise : self->rows->cells[column];
    return column == NO_COLUMN || **label ||
           sheet_fail(self->rows, "%s is empty", self->rows->titles.items[column]);
}

static stream *find_stream(capture *self) {
    stream row = {0};
    if (!read_label(self, self->application, "capture", &row.application) ||
        !read_label(self, self->swap_chain, "", &row.swap_chain) ||
        (self->process != NO_COLUMN && !sheet_number(self->rows, self->decimal, self->process, &row.process)))
        return NULL;
    list_each (known, &self->streams)
        if (known->process == row.process && strcasecmp(known->swap_chain, row.swap_chain) == 0 &&
            strcasecmp(known->application, row.application) == 0)
            return known;

    if (self->streams.count == MOST_STREAMS) {
        sheet_fail(self->rows, "the capture is over the limit of %d processes and swap chains", MOST_STREAMS);
        return NULL;
    }
    row.application = pool_copy(self->memory, row.application);
    row.swap_chain = pool_copy(self->memory, row.swap_chain);
    list_add(self->memory, &self->streams, row);
    return &self->streams.items[self->streams.count - 1];
}

static bool read_row(capture *self) {
    // PresentMon's word for a time that it does not have, as for a frame that a driver generated.
    if (strcasecmp(self->rows->cells[self->ms], "NA") == 0) return true;
    double ms;
    if (!sheet_number(self->rows, self->decimal, self->ms, &ms)) return false;
    stream *owner = find_stream(self);
    if (owner) list_add(self->memory, &owner->ms, ms);
    return owner;
}

/// Process ids and addresses change with every launch, so they are left out where the application is enough.
/// Two captures of a game then give the same name, and can be compared.
static const char *name_of(const capture *self, const stream *named) {
    list_each (other, &self->streams)
        if (other != named && strcasecmp(other->application, named->application) == 0)
            return pool_format(self->memory, "%s %.0f%s%s", named->application, named->process,
                               *named->swap_chain ? " " : "", named->swap_chain);
    return named->application;
}

bool log_read_capture(pool *memory, sheet *rows, timing_logs *logs) {
    capture self = {.memory = memory,
                    .rows = rows,
                    .application = sheet_column(rows, "application"),
                    .process = sheet_column(rows, "processid"),
                    .swap_chain = sheet_column(rows, "swapchainaddress"),
                    .ms = sheet_column(rows, BETWEEN_PRESENTS_COLUMN)};
    if (self.ms == NO_COLUMN) self.ms = sheet_column(rows, FRAME_TIME_COLUMN);
    // Other programs have a column of this name too, and not always in milliseconds.
    if (self.application == NO_COLUMN && self.ms == sheet_column(rows, FRAME_TIME_COLUMN))
        return sheet_fail(rows, "FrameTime is here but not Application, so this is no PresentMon capture: if "
                                "the times are milliseconds, call their column sim_ms");
    self.decimal = sheet_find_decimal_mark(rows, &self.ms, 1);
    while (!rows->error.status && sheet_next_row(rows)) read_row(&self);

    list_each (found, &self.streams) {
        timing_log log = {.path = rows->path,
                          .notes = {.file = rows->path, .preset = name_of(&self, found), .captured = true},
                          .frames = found->ms.count};
        list_add(memory, &log.columns, (log_column){"sim_ms", found->ms.items});
        list_add(memory, logs, log);
    }
    return !rows->error.status;
}
