#include "bench/suite/review.h"

#include "cli/output/suite_output.h"
#include "reports/suite/suite_pages.h"

typedef struct {
    const char *out;
    bool verbose;
} review_options;

static const option options[] = {
    {"out", "DIR", "where the page goes (default out/review)", .type = OPTION_TEXT,
     .offset = offsetof(review_options, out)},
    VERBOSE_OPTION(offsetof(review_options, verbose)),
    {0},
};

static exit_status run(const invocation *call) {
    const char *out = ((const review_options *)call->options)->out;
    suite_record changes;
    rbl_error error;
    if (!review_compare(call->memory, call->operands.items[0], call->operands.items[1], out, &changes,
                        &error) ||
        !suite_pages_write_review(out, &changes, &error))
        return command_fail(&error);
    return suite_output_review(call->memory, &changes, out, ((const review_options *)call->options)->verbose);
}

const command review_command = {
    .name = "review",
    .operands = "OLD_BASELINES NEW_BASELINES",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Show what changed between two trees of baselines",
    .details = "Writes the review page, index.html, and summary.md, for screenshots and outcomes that were "
               "added, removed or changed. Each tree is a folder of baselines, or of scenes with their "
               "baselines beside them. The output folder stands alone. As with diff, the exit status is 1 "
               "if anything differs.",
    .options = options,
    .defaults = &(const review_options){.out = "out/review"},
    .options_size = sizeof(review_options),
    .run = run,
};
