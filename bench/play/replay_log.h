/// Reads events.jsonl back, for `run --replay`.
#pragma once

#include "lua/script.h"
#include "reports/io/pool.h"

typedef struct {
    const char *text; ///< A JSON object.
    uint32_t line;
} logged_event;

typedef struct {
    script_replay actions;
    LIST(logged_event) events;
    bool has_every_event; ///< False for a log of actions alone.
    uint64_t seed;
    uint32_t seed_line; ///< 0 if the log gives no seed.
    uint32_t last_line; ///< That holds anything.
} replay_log;

/// Errors name the file, the line and the field.
bool replay_log_read(pool *memory, const char *path, replay_log *log, rbl_error *error);
