#include "reports/run/verification.h"

#include "reports/io/json.h"

static const json_field run_fields[] = {
    JSON_FIELD(verify_run, preset, &json_text),
    JSON_FIELD(verify_run, variation, &json_text),
    JSON_FIELD(verify_run, status, JSON_CHOICE_OF(run_status_names)),
    JSON_OPTIONAL(verify_run, error, JSON_CHOICE_OF(result_error_names)),
    JSON_OPTIONAL(verify_run, message, &json_text),
    JSON_FIELD(verify_run, step, &json_count),
    JSON_FIELD(verify_run, time, &json_measure),
    JSON_OPTIONAL(verify_run, part, &json_text),
    {0},
};
static const json_type run_json = JSON_RECORD_OF(verify_run, run_fields);
const json_format verify_run_format = {"rubble.verify_run", run_fields};

static const json_field verify_fields[] = {
    JSON_FIELD(verify_record, status, JSON_CHOICE_OF(run_status_names)),
    JSON_FIELD(verify_record, scene, &json_text),
    JSON_FIELD(verify_record, runs, JSON_LIST_OF(&run_json)),
    JSON_FIELD(verify_record, not_checked, &json_texts),
    JSON_OPTIONAL(verify_record, files, &json_texts),
    {0},
};
const json_format verify_format = {"rubble.verify", verify_fields};
