#include "reports/io/sheet.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>

#include "reports/io/files.h"

static const char SEPARATORS[] = ",;\t|", BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

/// libcsv grows a cell's buffer by this much at a time.
enum { CELL_BLOCK_SIZE = 1 << 16, LONGEST_ROW_BYTES = 1 << 22 };

bool sheet_fail(sheet *self, const char *format, ...) {
    char cause[RBL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return rbl_fail(&self->error, RBL_BAD_INPUT, "%s:%zu: %s", self->path, self->line, cause);
}

/// With its line end, which is LF, CRLF or CR.
static size_t line_length(const char *text) {
    size_t length = strcspn(text, "\r\n");
    if (text[length] == '\r') length++;
    return length + (text[length] == '\n');
}

static void add_cell(void *bytes, size_t size, void *context) {
    sheet *self = context;
    while (self->row_text.capacity <= self->row_text.count + size)
        self->row_text.items = pool_grow_list(&self->memory, self->row_text.items, self->row_text.capacity,
                                              &self->row_text.capacity, 1);
    if (size) memcpy(self->row_text.items + self->row_text.count, bytes, size);
    self->row_text.count += size;
    self->row_text.items[self->row_text.count++] = '\0';
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    ((sheet *)context)->row_ended = true;
}

/// The row's first cell if `cell` is NULL, and NULL after its last.
static const char *cell_after(const sheet *self, const char *cell) {
    size_t offset = cell ? (size_t)(cell - self->row_text.items) + strlen(cell) + 1 : 0;
    return offset < self->row_text.count ? self->row_text.items + offset : NULL;
}

static const char *as_column_name(pool *memory, const char *cell) {
    char *name = pool_copy(memory, cell);
    for (char *letter = name; *letter; letter++)
        *letter = (char)(*letter == ' ' ? '_' : tolower((unsigned char)*letter));
    return name;
}

/// Takes the line as the header if, with this separator, it has one of the keys.
static bool try_header(sheet *self, size_t length, char separator, const char *const *keys) {
    self->row_text.count = 0;
    csv_set_delim(&self->parser, (unsigned char)separator);
    csv_parse(&self->parser, self->next.text, length, add_cell, NULL, self);
    csv_fini(&self->parser, add_cell, NULL, self);

    self->separator = separator;
    self->header.count = self->titles.count = 0;
    for (const char *cell = NULL;
         (cell = cell_after(self, cell)) && self->header.count <= SHEET_MAX_COLUMNS;) {
        list_add(&self->memory, &self->header, as_column_name(&self->memory, cell));
        list_add(&self->memory, &self->titles, pool_copy(&self->memory, cell));
    }
    for (; *keys; keys++)
        if (text_list_has(&self->header, *keys)) return true;
    return false;
}

static bool find_header(sheet *self, const char *const *keys) {
    bool found = false;
    while (!found && *self->next.text && self->next.line <= SHEET_MAX_TITLE_LINES + 1) {
        size_t length = line_length(self->next.text);
        if (length > LONGEST_ROW_BYTES) break;
        for (const char *separator = SEPARATORS; *separator && !found; separator++)
            found = try_header(self, length, *separator, keys);
        self->line = self->next.line++;
        self->next.text += length;
    }
    return found;
}

static bool load(sheet *self) {
    struct stat status;
    if (stat(self->path, &status) == 0 && status.st_size > (off_t)SHEET_MAX_MB << 20)
        return rbl_fail(&self->error, RBL_OVER_LIMIT, "%s is over the limit of %d MB", self->path,
                        SHEET_MAX_MB);
    file_content content;
    if (!file_read(&self->memory, self->path, &content, &self->error)) return false;
    if (strlen(content.bytes) < content.size)
        return rbl_fail(&self->error, RBL_BAD_INPUT,
                        "%s has NUL bytes, as UTF-16 text and workbooks do: save it as CSV in UTF-8",
                        self->path);

    size_t mark = strlen(BYTE_ORDER_MARK);
    self->next =
        (struct sheet_place){content.bytes + (strncmp(content.bytes, BYTE_ORDER_MARK, mark) ? 0 : mark), 1};
    for (const char *text = self->next.text; *text; text += line_length(text))
        if (++self->most_rows > SHEET_MAX_LINES)
            return rbl_fail(&self->error, RBL_OVER_LIMIT, "%s is over the limit of %d lines", self->path,
                            SHEET_MAX_LINES);
    return self->most_rows || rbl_fail(&self->error, RBL_BAD_INPUT, "%s is empty", self->path);
}

bool sheet_open(sheet *self, const char *path, const char *const *keys) {
    *self = (sheet){.path = path};
    csv_init(&self->parser, CSV_REPALL_NL);
    csv_set_blk_size(&self->parser, CELL_BLOCK_SIZE);
    if (!load(self) || !find_header(self, keys)) return false;
    self->first_row = self->next;
    return self->header.count <= SHEET_MAX_COLUMNS ||
           sheet_fail(self, "the header is over the limit of %d columns", SHEET_MAX_COLUMNS);
}

void sheet_close(sheet *self) {
    csv_free(&self->parser);
    pool_free(&self->memory);
}

/// Parses lines up to the end of a row, which is past the first only if a quoted cell has line ends.
static bool parse_row(sheet *self) {
    const char *start = self->next.text;
    self->line = self->next.line;
    self->row_text.count = 0;
    self->row_ended = false;
    do {
        size_t length = line_length(self->next.text);
        if ((size_t)(self->next.text - start) + length > LONGEST_ROW_BYTES)
            return sheet_fail(self, "the row is over the limit of %d MB: is a quote not closed?",
                              LONGEST_ROW_BYTES >> 20);
        csv_parse(&self->parser, self->next.text, length, add_cell, end_row, self);
        self->next = (struct sheet_place){self->next.text + length, self->next.line + 1};
    } while (!self->row_ended && *self->next.text);
    if (self->row_ended) return true;

    csv_set_opts(&self->parser, CSV_STRICT | CSV_STRICT_FINI);
    bool closed = csv_fini(&self->parser, add_cell, NULL, self) == 0;
    csv_set_opts(&self->parser, CSV_REPALL_NL);
    return closed || sheet_fail(self, "a quote is not closed");
}

bool sheet_next_row(sheet *self) {
    while (*self->next.text && parse_row(self)) {
        size_t count = 0, filled = 0;
        for (const char *cell = NULL; (cell = cell_after(self, cell));) {
            if (count < self->header.count) self->cells[count] = cell;
            count++;
            if (*cell) filled = count;
        }
        if (!filled) continue;
        if (filled > self->header.count)
            return sheet_fail(self, "the row has %zu cells, and the header %zu%s", filled, self->header.count,
                              self->separator == ','
                                  ? ": numbers with commas need quotes, or semicolons between them"
                                  : "");
        // Spreadsheets may leave out empty cells at the end of a row, but not its line end as well.
        if (count < self->header.count && !self->row_ended && *self->header.items[count])
            return sheet_fail(self, "the file is cut short, after %zu of this row's %zu cells", count,
                              self->header.count);
        while (count < self->header.count) self->cells[count++] = "";
        return true;
    }
    return false;
}

void sheet_rewind(sheet *self) { self->next = self->first_row; }

int sheet_column(const sheet *self, const char *name) {
    for (size_t i = 0; i < self->header.count; i++)
        if (strcmp(self->header.items[i], name) == 0) return (int)i;
    return NO_COLUMN;
}
