/// The `notes` cell of a timing log. It is JSON with ' for " and | for the comma, so that it needs no quoting
/// whatever separator a spreadsheet saves it with.
#include <ctype.h>
#include <stdlib.h>

#include "reports/io/json.h"
#include "reports/timing/analysis.h"

static const json_field notes_fields[] = {
    JSON_FIELD(run_notes, scene, &json_text),
    JSON_OPTIONAL(run_notes, file, &json_text),
    JSON_FIELD(run_notes, preset, &json_text),
    JSON_OPTIONAL(run_notes, variant, &json_text),
    JSON_OPTIONAL(run_notes, captured, &json_bool),
    JSON_OPTIONAL(run_notes, is_baseline, &json_bool),
    JSON_OPTIONAL(run_notes, position, &json_count),
    JSON_OPTIONAL(run_notes, run, &json_count),
    JSON_OPTIONAL(run_notes, quality, &json_count),
    JSON_OPTIONAL(run_notes, status, JSON_CHOICE_OF(run_status_names)),
    JSON_OPTIONAL(run_notes, message, &json_text),
    JSON_OPTIONAL(run_notes, seed, &json_seed),
    JSON_OPTIONAL(run_notes, source, &json_hash),
    JSON_OPTIONAL(run_notes, instruction_set, &json_text),
    JSON_OPTIONAL(run_notes, hash, &result_hashes_json),
    JSON_OPTIONAL(run_notes, setup_ms, &json_measure),
    JSON_OPTIONAL(run_notes, peak_memory_mb, &json_measure),
    JSON_OPTIONAL(run_notes, machine_speed, &json_measure),
    JSON_OPTIONAL(run_notes, spans, JSON_LIST_OF(&result_span_json)),
    JSON_OPTIONAL(run_notes, limits, JSON_LIST_OF(&bench_limit_json)),
    JSON_OPTIONAL(run_notes, screenshots, &json_texts),
    JSON_OPTIONAL(run_notes, setting, &bench_setting_json),
    JSON_OPTIONAL(run_notes, rules, &verdict_rules_json),
    {0},
};

const char *run_notes_cell(pool *memory, const run_notes *notes) {
    char *cell = text_percent_escaped(memory, json_as_line(memory, notes_fields, notes), "'|;");
    for (char *byte = cell; *byte; byte++)
        if (*byte == '"' || *byte == ',') *byte = *byte == '"' ? '\'' : '|';
    return cell;
}

/// A comma can only be a point that was turned into a decimal comma with all the others in the file.
static char restore(char byte) {
    return (char)(byte == '\'' ? '"' : byte == '|' ? ',' : byte == ',' ? '.' : byte);
}

bool run_notes_read(pool *memory, const char *cell, run_notes *notes, rbl_error *error) {
    char *line = pool_copy(memory, cell), *end = line;
    for (; *cell; cell++) {
        bool is_escape = *cell == '%' && isxdigit((unsigned char)cell[1]) && isxdigit((unsigned char)cell[2]);
        *end++ = (char)(is_escape ? strtol((char[]){cell[1], cell[2], '\0'}, NULL, 16) : restore(*cell));
        if (is_escape) cell += 2;
    }
    *end = '\0';
    *notes = (run_notes){0};
    return json_read_line(memory, line, notes_fields, notes, error) ||
           rbl_fail(error, error->status, NOTES_COLUMN ": %s", error->message);
}
