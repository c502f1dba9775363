/// What every kind of report says about a run of a scene.
#pragma once

#include <stdint.h>

#include "reports/io/text.h"

typedef enum {
    RUN_PASSED,
    RUN_FAILED, ///< It ran to its end, and a check failed.
    RUN_ERROR,  ///< It did not reach its end: a script error, a limit or a crash.
} run_status;
extern const char *const run_status_names[];

typedef struct {
    const char *label;
    bool passed;
    const char *file;
    uint32_t line;
    double time;        ///< Simulated seconds.
    const char *detail; ///< Such as "got 3, expected 4". May be empty.
} expectation;
typedef LIST(expectation) expectation_list;

/// Pixels, from the top left.
typedef struct {
    uint32_t x, y, width, height;
} pixel_box;
typedef LIST(pixel_box) pixel_box_list;

/// How far a screenshot may be from its baseline. All zeros is exact.
typedef struct {
    double threshold;    ///< Colour distance, 0 to 1.
    uint32_t max_pixels; ///< That may be over the threshold.
    pixel_box_list ignored;
} shot_tolerance;

/// A file that a scene read.
typedef struct {
    const char *path;
    uint64_t hash; ///< Of its content, whatever its line ends and byte order mark.
} source_file;
typedef LIST(source_file) source_file_list;

typedef struct {
    const char *name;
    double value;
} named_number;
typedef LIST(named_number) named_numbers;

/// All the parts that a sentence on a changed outcome counts, where it names only the first few.
typedef struct {
    const char *change; ///< The sentence.
    text_list parts;    ///< With runs joined: "house/wall/1-4,7".
} change_list;
typedef LIST(change_list) change_lists;

/// How these records stand in JSON.
extern const struct json_type expectation_json, pixel_box_json, shot_tolerance_json, source_file_json;

/// "file:line: label: detail"
const char *checks_word_expectation(pool *memory, const expectation *check);

/// Says that a scene's outcome is not the same under two presets, and how to find out why.
const char *checks_word_preset_mismatch(pool *memory, const char *file, const char *preset,
                                        const char *other);

/// The line that a message such as "house.lua:12: ..." points to, or 0. Sets the length of the file's name.
uint32_t checks_locate_error(const char *message, size_t *file_length);
