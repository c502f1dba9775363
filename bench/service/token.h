/// The secret that a server and its clients share.
#pragma once

#include "reports/io/pool.h"
#include "rubble/error.h"

#define TOKEN_VARIABLE "RUBBLE_TOKEN"

/// From `file`, or if that is NULL from the environment. Sets `token` to NULL if there is none.
bool token_read(pool *memory, const char *file, const char **token, rbl_error *error);
