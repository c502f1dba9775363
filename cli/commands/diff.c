#include "render-headless/image/diff.h"

#include <stdlib.h>
#include <string.h>

#include "bench/process/signals.h"
#include "cli/command.h"
#include "cli/output/terminal.h"
#include "render-headless/image/png_file.h"
#include "reports/io/json.h"
#include "reports/run/checks.h"

enum { REGIONS_PRINTED = 5 };

typedef struct {
    const char *out;
    double threshold;
    uint32_t max_pixels;
    text_list ignore;
    bool json;
} diff_arguments;

static const option options[] = {
    {"out", "D.png", "draw the differences there", .type = OPTION_TEXT,
     .offset = offsetof(diff_arguments, out)},
    {"threshold", "T", "allow colours this far apart, where black to white is 1 (default 0)",
     .type = OPTION_NUMBER, .offset = offsetof(diff_arguments, threshold), .max = 1},
    {"max-pixels", "N", "allow this many pixels over the threshold (default 0)", .type = OPTION_COUNT,
     .offset = offsetof(diff_arguments, max_pixels), .max = UINT32_MAX},
    {"ignore", "X,Y,W,H", "allow any change in this rectangle; may be repeated", .type = OPTION_TEXTS,
     .offset = offsetof(diff_arguments, ignore)},
    {"json", NULL, "print the result as JSON", .type = OPTION_SWITCH,
     .offset = offsetof(diff_arguments, json)},
    {0},
};

typedef struct {
    const char *path;
    uint32_t width, height;
} compared_file;

typedef struct {
    const char *verdict;
    bool passed;
    compared_file a, b;
    uint64_t differing, ignored, over_threshold;
    double max_distance;
    pixel_box_list regions;
    const char *out;
} diff_report;

static const json_field file_fields[] = {
    JSON_FIELD(compared_file, path, &json_text),
    JSON_FIELD(compared_file, width, &json_count),
    JSON_FIELD(compared_file, height, &json_count),
    {0},
};
static const json_type file_json = JSON_RECORD_OF(compared_file, file_fields);

static const json_field report_fields[] = {
    JSON_FIELD(diff_report, verdict, &json_text),
    JSON_FIELD(diff_report, passed, &json_bool),
    JSON_FIELD(diff_report, a, &file_json),
    JSON_FIELD(diff_report, b, &file_json),
    JSON_FIELD(diff_report, differing, &json_large_count),
    JSON_FIELD(diff_report, ignored, &json_large_count),
    JSON_FIELD(diff_report, over_threshold, &json_large_count),
    JSON_OPTIONAL(diff_report, max_distance, &json_measure),
    JSON_FIELD(diff_report, regions, JSON_LIST_OF(&pixel_box_json)),
    JSON_OPTIONAL(diff_report, out, &json_text),
    {0},
};

static bool parse_box(pool *memory, const char *text, image_box *box, rbl_error *error) {
    text_list fields = text_split(memory, text, ',');
    uint32_t values[4] = {0};
    bool ok = fields.count == 4;
    for (size_t i = 0; ok && i < fields.count; i++) {
        char *end;
        long value = strtol(fields.items[i], &end, 10);
        ok = end > fields.items[i] && !*end && value >= 0 && value <= INT32_MAX;
        values[i] = (uint32_t)value;
    }
    *box = (image_box){values[0], values[1], values[2], values[3]};
    return (ok && box->width && box->height) || rbl_fail(error, RBL_BAD_INPUT,
                                                         "--ignore takes X,Y,W,H in whole pixels, with W and "
                                                         "H above 0, such as 0,0,200,40; got '%.200s'",
                                                         text);
}

static bool read_options(const invocation *call, diff_options *allowed, rbl_error *error) {
    const diff_arguments *given = call->options;
    image_box *boxes = pool_take(call->memory, given->ignore.count * sizeof *boxes);
    *allowed = (diff_options){given->threshold, given->max_pixels, boxes, (uint32_t)given->ignore.count};
    list_each (text, &given->ignore)
        if (!parse_box(call->memory, *text, boxes++, error)) return false;
    return true;
}

static void print_json(const invocation *call, const diff_result *result) {
    diff_report report = {
        .verdict = diff_verdict_names[result->verdict],
        .passed = diff_passed(result),
        .a = {call->operands.items[0], result->before_width, result->before_height},
        .b = {call->operands.items[1], result->after_width, result->after_height},
        .differing = result->differing,
        .ignored = result->ignored,
        .over_threshold = result->over_threshold,
        .max_distance = result->max_distance,
        .out = ((const diff_arguments *)call->options)->out,
    };
    for (const image_box *box = result->regions; box < result->regions + result->region_count; box++)
        list_add(call->memory, &report.regions, (pixel_box){box->x, box->y, box->width, box->height});
    json_print(stdout, &(json_format){"rubble.diff", report_fields}, &report);
}

static void print_words(pool *memory, const diff_result *result) {
    terminal_print(stdout, diff_passed(result) ? STYLE_GOOD : STYLE_BAD, "%s\n", diff_describe(result).text);
    if (result->max_distance > 0) printf("largest colour distance: %.4g\n", result->max_distance);
    text_list regions = {0};
    for (const image_box *box = result->regions; box < result->regions + result->region_count; box++)
        list_add(memory, &regions,
                 pool_format(memory, "%ux%u at (%u, %u)", box->width, box->height, box->x, box->y));
    if (regions.count)
        printf("%s: %s\n", text_count(memory, regions.count, "region"),
               text_some_of(memory, &regions, REGIONS_PRINTED));
}

static exit_status run(const invocation *call) {
    const diff_arguments *given = call->options;
    diff_options allowed;
    diff_result result;
    palette_image picture = {0};
    rbl_error error;
    bool ok = read_options(call, &allowed, &error) &&
              diff_files(call->operands.items[0], call->operands.items[1], &allowed, &result,
                         given->out ? &picture : NULL, &error);
    if (ok && given->out) {
        diff_outline_regions(&picture, &result);
        signal_hold hold = signals_hold();
        ok = png_file_write_palette(given->out, &picture, &error);
        signals_release(&hold);
    }
    free(picture.indices);
    if (!ok) return command_fail(&error);
    if (given->json)
        print_json(call, &result);
    else
        print_words(call->memory, &result);
    return diff_passed(&result) ? EXIT_ALL_WELL : EXIT_CHECK_FAILED;
}

const command diff_command = {
    .name = "diff",
    .operands = "A.png B.png",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Compare two pictures, pixel by pixel",
    .details = "The comparison is exact unless an option loosens it, and the number of pixels that differ is "
               "always printed. Pictures of different sizes fail. In the drawing, red is over the threshold, "
               "yellow is under it, blue is ignored, and violet is in one picture only.",
    .options = options,
    .defaults = &(const diff_arguments){0},
    .options_size = sizeof(diff_arguments),
    .run = run,
};
