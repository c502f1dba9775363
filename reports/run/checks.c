#include "reports/run/checks.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "reports/io/json.h"

const char *const run_status_names[] = {"passed", "failed", "error", NULL};

static const json_field expectation_fields[] = {
    JSON_FIELD(expectation, label, &json_text),
    JSON_FIELD(expectation, passed, &json_bool),
    JSON_FIELD(expectation, file, &json_text),
    JSON_FIELD(expectation, line, &json_count),
    JSON_FIELD(expectation, time, &json_measure),
    JSON_OPTIONAL(expectation, detail, &json_text),
    {0},
};
const json_type expectation_json = JSON_RECORD_OF(expectation, expectation_fields);

static const json_field pixel_box_fields[] = {
    JSON_FIELD(pixel_box, x, &json_count),
    JSON_FIELD(pixel_box, y, &json_count),
    JSON_FIELD(pixel_box, width, &json_count),
    JSON_FIELD(pixel_box, height, &json_count),
    {0},
};
const json_type pixel_box_json = JSON_RECORD_OF(pixel_box, pixel_box_fields);

static const json_field shot_tolerance_fields[] = {
    JSON_FIELD(shot_tolerance, threshold, &json_number),
    JSON_FIELD(shot_tolerance, max_pixels, &json_count),
    JSON_OPTIONAL(shot_tolerance, ignored, JSON_LIST_OF(&pixel_box_json)),
    {0},
};
const json_type shot_tolerance_json = JSON_RECORD_OF(shot_tolerance, shot_tolerance_fields);

static const json_field source_file_fields[] = {
    JSON_FIELD(source_file, path, &json_text),
    JSON_FIELD(source_file, hash, &json_hash),
    {0},
};
const json_type source_file_json = JSON_RECORD_OF(source_file, source_file_fields);

const char *checks_word_expectation(pool *memory, const expectation *check) {
    bool has_detail = text_is_set(check->detail);
    return pool_format(memory, "%s:%u: %s%s%s", check->file, check->line, check->label,
                       has_detail && text_is_set(check->label) ? ": " : "", has_detail ? check->detail : "");
}

const char *checks_word_preset_mismatch(pool *memory, const char *file, const char *preset,
                                        const char *other) {
    return pool_format(memory,
                       "the outcome under %s differs from that under %s; does the scene act on debris, "
                       "particles or settings? `rubble verify %s` names the first step that differs",
                       preset, other, text_for_shell(memory, file));
}

uint32_t checks_locate_error(const char *message, size_t *file_length) {
    const char *end = strstr(message, ": "), *digits = end;
    while (end && digits > message && isdigit((unsigned char)digits[-1])) digits--;
    if (digits == end || digits == message || digits[-1] != ':') return 0;
    *file_length = (size_t)(digits - 1 - message);
    return (uint32_t)strtoul(digits, NULL, 10);
}
