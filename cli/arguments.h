/// Reads a command line by a command's table of options.
#pragma once

#include "bench/play/scene_options.h"
#include "cli/command.h"

/// The options of every command that `runs_scenes`. Their offsets are in scene_options.
extern const option scene_option_table[];

/// Whether -h or --help is among the words, which end with NULL.
bool arguments_ask_for_help(char *const *words);

/// `words` follow the command's name. Fills in all of `call` but its pool, which must be set.
bool arguments_parse(const command *chosen, char *const *words, invocation *call, rbl_error *error);
