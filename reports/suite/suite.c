#include "reports/suite/suite.h"

#include "reports/io/json.h"

const char *const shot_verdict_names[] = {"identical", "within_tolerance", "changed",      "resized",   "new",
                                          "removed",   "unreadable",       "not_compared", "not_drawn", NULL};
const char *const outcome_verdict_names[] = {"same",       "changed",    "new", "removed",
                                             "unreadable", "not_pinned", NULL};

bool shot_verdict_fails(shot_verdict verdict) {
    return verdict >= SHOT_CHANGED && verdict <= SHOT_UNREADABLE;
}

bool outcome_verdict_fails(outcome_verdict verdict) {
    return verdict >= OUTCOME_CHANGED && verdict <= OUTCOME_UNREADABLE;
}

size_t suite_entry_updates(const suite_entry *entry) { return entry->written.count + entry->removed.count; }

void suite_add_up(suite_record *suite) {
    suite_totals totals = {0};
    list_each (entry, &suite->entries) {
        totals.entries++;
        totals.passed += entry->status == RUN_PASSED;
        totals.failed += entry->status == RUN_FAILED;
        totals.errors += entry->status == RUN_ERROR;
        totals.updated += (uint32_t)suite_entry_updates(entry);
        totals.expectations += entry->expectation_count;
        list_each (shot, &entry->screenshots) {
            totals.screenshots++;
            totals.screenshots_not_drawn += shot->verdict == SHOT_NOT_DRAWN;
        }
    }
    suite->totals = totals;
    suite->status = totals.passed == totals.entries && suite->problems.count == 0 ? RUN_PASSED : RUN_FAILED;
}

static const json_field shot_fields[] = {
    JSON_FIELD(suite_shot, name, &json_text),
    JSON_FIELD(suite_shot, time, &json_measure),
    JSON_FIELD(suite_shot, verdict, JSON_CHOICE_OF(shot_verdict_names)),
    JSON_FIELD(suite_shot, message, &json_text),
    JSON_OPTIONAL(suite_shot, updated, &json_bool),
    JSON_OPTIONAL(suite_shot, width, &json_count),
    JSON_OPTIONAL(suite_shot, height, &json_count),
    JSON_OPTIONAL(suite_shot, baseline_width, &json_count),
    JSON_OPTIONAL(suite_shot, baseline_height, &json_count),
    JSON_FIELD(suite_shot, differing, &json_large_count),
    JSON_FIELD(suite_shot, over_threshold, &json_large_count),
    JSON_FIELD(suite_shot, tolerance, &shot_tolerance_json),
    JSON_OPTIONAL(suite_shot, regions, JSON_LIST_OF(&pixel_box_json)),
    JSON_OPTIONAL(suite_shot, baseline_renderer, &json_text),
    JSON_OPTIONAL(suite_shot, actual, &json_text),
    JSON_OPTIONAL(suite_shot, baseline, &json_text),
    JSON_OPTIONAL(suite_shot, diff, &json_text),
    JSON_OPTIONAL(suite_shot, approve, &json_text),
    {0},
};
static const json_type shot_json = JSON_RECORD_OF(suite_shot, shot_fields);

static const json_field change_list_fields[] = {
    JSON_FIELD(change_list, change, &json_text),
    JSON_FIELD(change_list, parts, &json_texts),
    {0},
};
static const json_type change_list_json = JSON_RECORD_OF(change_list, change_list_fields);

static const json_field entry_fields[] = {
    JSON_FIELD(suite_entry, scene, &json_text),
    JSON_FIELD(suite_entry, file, &json_text),
    JSON_FIELD(suite_entry, preset, &json_text),
    JSON_FIELD(suite_entry, status, JSON_CHOICE_OF(run_status_names)),
    JSON_OPTIONAL(suite_entry, message, &json_text),
    JSON_OPTIONAL(suite_entry, error_file, &json_text),
    JSON_OPTIONAL(suite_entry, error_line, &json_count),
    JSON_OPTIONAL(suite_entry, crashed, &json_bool),
    JSON_OPTIONAL(suite_entry, printed, &json_text),
    JSON_FIELD(suite_entry, wall_s, &json_measure),
    JSON_FIELD(suite_entry, cpu_s, &json_measure),
    JSON_FIELD(suite_entry, frames, &json_count),
    JSON_OPTIONAL(suite_entry, outcome_hash, &json_hash),
    JSON_FIELD(suite_entry, expectation_count, &json_count),
    JSON_FIELD(suite_entry, failed_expectations, JSON_LIST_OF(&expectation_json)),
    JSON_FIELD(suite_entry, outcome, JSON_CHOICE_OF(outcome_verdict_names)),
    JSON_OPTIONAL(suite_entry, outcome_changes, &json_texts),
    JSON_OPTIONAL(suite_entry, outcome_lists, JSON_LIST_OF(&change_list_json)),
    JSON_OPTIONAL(suite_entry, outcome_updated, &json_bool),
    JSON_FIELD(suite_entry, screenshots, JSON_LIST_OF(&shot_json)),
    JSON_OPTIONAL(suite_entry, renderer, &json_text),
    JSON_OPTIONAL(suite_entry, baseline_renderer, &json_text),
    JSON_OPTIONAL(suite_entry, approve, &json_text),
    JSON_OPTIONAL(suite_entry, refusal, &json_text),
    JSON_OPTIONAL(suite_entry, written, &json_texts),
    JSON_OPTIONAL(suite_entry, removed, &json_texts),
    JSON_FIELD(suite_entry, folder, &json_text),
    JSON_FIELD(suite_entry, sources, JSON_LIST_OF(&source_file_json)),
    {0},
};
static const json_type entry_json = JSON_RECORD_OF(suite_entry, entry_fields);
const json_format suite_entry_format = {"rubble.entry", entry_fields};

static const json_field totals_fields[] = {
    JSON_FIELD(suite_totals, entries, &json_count),
    JSON_FIELD(suite_totals, passed, &json_count),
    JSON_FIELD(suite_totals, failed, &json_count),
    JSON_FIELD(suite_totals, errors, &json_count),
    JSON_FIELD(suite_totals, updated, &json_count),
    JSON_FIELD(suite_totals, expectations, &json_count),
    JSON_FIELD(suite_totals, screenshots, &json_count),
    JSON_FIELD(suite_totals, screenshots_not_drawn, &json_count),
    {0},
};
static const json_type totals_json = JSON_RECORD_OF(suite_totals, totals_fields);

static const json_field suite_fields[] = {
    JSON_FIELD(suite_record, status, JSON_CHOICE_OF(run_status_names)),
    JSON_FIELD(suite_record, rubble_version, &json_text),
    JSON_FIELD(suite_record, started, &json_text),
    JSON_FIELD(suite_record, wall_s, &json_measure),
    JSON_FIELD(suite_record, shard, &json_count),
    JSON_FIELD(suite_record, shard_count, &json_count),
    JSON_FIELD(suite_record, plan, &json_hash),
    JSON_OPTIONAL(suite_record, run, &json_hash),
    JSON_OPTIONAL(suite_record, filter, &json_text),
    JSON_OPTIONAL(suite_record, baselines, &json_text),
    JSON_OPTIONAL(suite_record, seal, &json_hash),
    JSON_FIELD(suite_record, rendered, &json_bool),
    JSON_OPTIONAL(suite_record, exact, &json_bool),
    JSON_FIELD(suite_record, totals, &totals_json),
    JSON_FIELD(suite_record, problems, &json_texts),
    JSON_OPTIONAL(suite_record, notes, &json_texts),
    JSON_OPTIONAL(suite_record, approve, &json_text),
    JSON_FIELD(suite_record, entries, JSON_LIST_OF(&entry_json)),
    JSON_FIELD(suite_record, dead_baselines, &json_texts),
    JSON_OPTIONAL(suite_record, pruned, &json_bool),
    JSON_OPTIONAL(suite_record, unclaimed_baselines, &json_texts),
    JSON_OPTIONAL(suite_record, libraries, &json_texts),
    JSON_OPTIONAL(suite_record, files, &json_texts),
    {0},
};
const json_format suite_format = {"rubble.suite", suite_fields};

bool suite_read(pool *memory, const char *path, suite_record *suite, rbl_error *error) {
    *suite = (suite_record){0};
    return json_read(memory, path, &suite_format, suite, error);
}

bool suite_write(const char *path, const suite_record *suite, rbl_error *error) {
    return json_write(path, &suite_format, suite, error);
}
