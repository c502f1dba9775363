/// --help, the man page, the manual's tables and the shells' completion.
#pragma once

#include <stdio.h>

#include "cli/command.h"

#define HELP_PURPOSE "destruction simulator and test bench"

static inline bool help_has_options(const command *chosen) {
    return chosen->runs_scenes || (chosen->options && chosen->options->name);
}

void help_print_overview(FILE *stream);
void help_print_command(FILE *stream, const command *chosen);

void help_print_man_page(pool *memory, FILE *stream);

/// `words` are the name of a table, and then globs that choose its rows.
bool help_print_markdown(pool *memory, FILE *stream, const text_list *words, rbl_error *error);

void help_print_bash_completion(pool *memory, FILE *stream);
void help_print_zsh_completion(pool *memory, FILE *stream);
void help_print_fish_completion(pool *memory, FILE *stream);
