/// frames.csv: what each step cost, and what the world held after it.
#pragma once

#include "reports/io/csv_log.h"
#include "rubble/profile.h"
#include "rubble/query.h"

#define FRAME_LOG_FILE "frames.csv"

/// A step, with the actions just before it.
typedef struct {
    uint32_t frame; ///< From 1.
    double time_s;  ///< At the step's end.
    rbl_profile profile;
    double script_ms, render_ms;
    uint64_t waited_us; ///< Of the profile's wall time, what went in waiting for a core.
    rbl_stats stats;
} frame_record;

/// The columns of a frame_record.
csv_columns frame_log_columns(pool *memory);
