#include "bench/service/jobs/job_output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { PAGE_BYTES = 16 * OUTPUT_LONGEST_PIECE, LONGEST_CHARACTER = 4 };

static size_t ready_size(const output_buffer *buffer) {
    const char *line_end = memrchr(buffer->bytes, '\n', buffer->size);
    if (line_end) return (size_t)(line_end + 1 - buffer->bytes);
    if (buffer->size < sizeof buffer->bytes) return 0;
    size_t size = buffer->size - 1; // The start of the last character, which may be unfinished.
    while (size > buffer->size - LONGEST_CHARACTER && (buffer->bytes[size] & 0xc0) == 0x80) size--;
    return size;
}

bool job_output_drain(int file, output_buffer *buffer, bool has_ended) {
    size_t size = has_ended ? buffer->size : ready_size(buffer);
    if (!size) return true;
    for (char *nul; (nul = memchr(buffer->bytes, '\0', size));) *nul = '?';
    char digit = buffer->stream == STREAM_STDOUT ? '1' : '2';
    struct iovec piece[] = {{&digit, 1}, {buffer->bytes, size}, {"", 1}};
    errno = ENOSPC; // What a short write means.
    bool ok = writev(file, piece, 3) == (ssize_t)size + 2;
    buffer->size -= size;
    memmove(buffer->bytes, buffer->bytes + size, buffer->size);
    return ok;
}

bool job_output_read(pool *memory, const char *path, uint64_t from, output_page *page, rbl_error *error) {
    *page = (output_page){.next = from};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno == ENOENT || rbl_fail(error, RBL_FAULT, "cannot read %s: %s", path, strerror(errno));
    char before = '\0';
    struct stat status;
    bool is_at_piece = from == 0 || (pread(file, &before, 1, (off_t)from - 1) == 1 && before == '\0');
    uint64_t left = is_at_piece && fstat(file, &status) == 0 ? (uint64_t)status.st_size - from : 0;
    char *bytes = pool_take(memory, MIN(left, PAGE_BYTES));
    ssize_t size = pread(file, bytes, MIN(left, PAGE_BYTES), (off_t)from);
    if (size < 0) size = 0;
    close(file);

    for (const char *at = bytes, *end; (end = memchr(at, '\0', (size_t)(bytes + size - at))); at = end + 1) {
        if (end > at)
            list_add(memory, &page->pieces,
                     (output_piece){*at == '1' ? STREAM_STDOUT : STREAM_STDERR, at + 1});
        page->next += (uint64_t)(end + 1 - at);
    }
    page->has_more = left > PAGE_BYTES;
    return is_at_piece || rbl_fail(error, RBL_BAD_INPUT, "from must be 0, or the `next` of an earlier reply");
}

static const json_field piece_fields[] = {
    JSON_FIELD(output_piece, stream, JSON_CHOICE_OF(((const char *const[]){"stdout", "stderr", NULL}))),
    JSON_FIELD(output_piece, text, &json_text),
    {0},
};
static const json_type piece_json = JSON_RECORD_OF(output_piece, piece_fields);

static const json_field output_fields[] = {
    JSON_FIELD(output_reply, job, &job_json),
    {"output", offsetof(output_reply, page.pieces), JSON_LIST_OF(&piece_json), false},
    {"next", offsetof(output_reply, page.next), &json_large_count, false},
    JSON_FIELD(output_reply, done, &json_bool),
    {0},
};
const json_format output_reply_format = {"rubble.output", output_fields};
