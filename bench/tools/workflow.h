/// The GitHub Actions workflow of a new project.
#pragma once

#include "reports/io/text.h"
#include "rubble/error.h"

/// The container image of this machine's release of Debian or Ubuntu, such as "debian:bookworm", or NULL.
const char *workflow_own_image(pool *memory);

/// Whether every library that this binary needs for scenes is in a package of Debian or Ubuntu.
bool workflow_can_install_libraries(void);

/// Whether a git URL or ref can go into a workflow. `name` is for the error.
bool workflow_check_word(const char *name, const char *word, rbl_error *error);

/// It builds Rubble from `ref` at `url`, or without a `url` uses the project's copy of the binary.
const char *workflow_text(pool *memory, const char *container, const char *url, const char *ref);
