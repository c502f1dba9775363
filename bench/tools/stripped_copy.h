/// A copy of the running binary without its symbols and debugging information, which are most of its size.
#pragma once

#include "reports/io/pool.h"
#include "rubble/error.h"

/// Writes the whole copy or nothing. It needs no `strip`, which a machine without a compiler lacks.
bool stripped_copy_write(pool *memory, const char *path, rbl_error *error);
