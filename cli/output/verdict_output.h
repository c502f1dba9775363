/// Verdicts on the terminal, and the options that rule them, for `compare` and `bench --against`.
#pragma once

#include "cli/command.h"
#include "cli/output/screen.h"

typedef struct {
    const char *metric; ///< Its name. NULL is the mean.
    verdict_rules rules;
} verdict_options;

/// For a struct of options that starts with a verdict_options.
#define VERDICT_OPTIONS                                                                             \
    {"metric", "NAME", "mean (the default), p95, p99, max, cpu, or work, which noise cannot touch", \
     OPTION_TEXT, .offset = offsetof(verdict_options, metric)},                                     \
        {"threshold",                                                                               \
         "PERCENT",                                                                                 \
         "the least change that counts (default " QUOTE(DEFAULT_THRESHOLD_PERCENT) ")",             \
         OPTION_NUMBER,                                                                             \
         offsetof(verdict_options, rules.threshold_percent),                                        \
         .min = 0,                                                                                  \
         .max = 1e6},                                                                               \
        {"accept", "GLOB", "let this scene, or SCENE/PRESET, be slower or gone; may be repeated",   \
         OPTION_TEXTS, .offset = offsetof(verdict_options, rules.accept)},                          \
    {                                                                                               \
        "fail-inconclusive", NULL, "give status 1 for an inconclusive verdict too", OPTION_SWITCH,  \
            .offset = offsetof(verdict_options, rules.fail_inconclusive)                            \
    }

bool verdict_options_read(const verdict_options *given, verdict_rules *rules, rbl_error *error);

/// Gives the screen its table, worst first, and adds notes.
void show_verdicts(screen *shown, const verdict_record *record);
