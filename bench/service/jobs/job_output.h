/// What a job prints, kept in order in one file. Each piece is its stream's digit, its text and a NUL.
#pragma once

#include <stdint.h>

#include "bench/service/jobs/job.h"

typedef enum { STREAM_STDOUT, STREAM_STDERR, STREAM_COUNT } output_stream;

enum { OUTPUT_LONGEST_PIECE = 16384 };

/// What has come from a stream since its last whole line.
typedef struct {
    output_stream stream;
    size_t size;
    char bytes[OUTPUT_LONGEST_PIECE];
} output_buffer;

/// Appends the buffer's whole lines to the file, or all of it if the stream has ended. It leaves room for
/// more, and never splits a character. False, with errno, if the file cannot be written.
bool job_output_drain(int file, output_buffer *buffer, bool has_ended);

typedef struct {
    output_stream stream;
    const char *text;
} output_piece;

typedef struct {
    LIST(output_piece) pieces;
    uint64_t next;
    bool has_more; ///< Already.
} output_page;

/// `from` is 0, or the `next` of an earlier page. A file that is not there is empty.
bool job_output_read(pool *memory, const char *path, uint64_t from, output_page *page, rbl_error *error);

/// What a client that follows a job is told.
typedef struct {
    job_record job;
    output_page page;
    bool done; ///< The job has ended, and this is the last of its output.
} output_reply;

extern const json_format output_reply_format;
