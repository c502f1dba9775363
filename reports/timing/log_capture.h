/// PresentMon's CSV, for log_reader.c.
#pragma once

#include "reports/io/sheet.h"
#include "reports/timing/log_reader.h"

/// The frame time's column, as a sheet names it: in PresentMon 1 and from 2.3, and in the versions between.
#define BETWEEN_PRESENTS_COLUMN "msbetweenpresents"
#define FRAME_TIME_COLUMN "frametime"

bool log_read_capture(pool *memory, sheet *rows, timing_logs *logs);
