#include "bench/play/replay_log.h"

#include <math.h>
#include <string.h>

#include "bench/play/event_log.h"
#include "reports/io/files.h"
#include "reports/io/json.h"

/// Fields that any action's line may have, besides those of its type.
static const char *const COMMON_FIELDS[] = {"type", "time", "step", "action", "finish", NULL};

static bool fail_field(const char *name, const char *wanted, rbl_error *error) {
    return rbl_fail(error, RBL_BAD_INPUT, "%s must be %s", name, wanted);
}

static bool is_within(const cJSON *value, double least, double most, bool is_whole) {
    return cJSON_IsNumber(value) && value->valuedouble >= least && value->valuedouble <= most &&
           (!is_whole || value->valuedouble == floor(value->valuedouble));
}

static bool read_floats(const cJSON *list, int count, float *numbers) {
    if (!cJSON_IsArray(list) || cJSON_GetArraySize(list) != count) return false;
    for (const cJSON *item = list->child; item; item = item->next) {
        if (!is_within(item, -FLT_MAX, FLT_MAX, false)) return false;
        *numbers++ = (float)item->valuedouble;
    }
    return true;
}

static bool read_indices(const cJSON *list, int32_t *indices) {
    if (!cJSON_IsArray(list) || cJSON_GetArraySize(list) != 3) return false;
    for (const cJSON *item = list->child; item; item = item->next) {
        if (!is_within(item, INT32_MIN, INT32_MAX, true)) return false;
        *indices++ = (int32_t)item->valuedouble;
    }
    return true;
}

static bool read_choice(const cJSON *value, const char *name, const char *const *choices, uint32_t *index,
                        rbl_error *error) {
    if (!cJSON_IsString(value)) return fail_field(name, "a string", error);
    int found = rbl_choose(choices, name, value->valuestring, error);
    *index = (uint32_t)found;
    return found >= 0;
}

/// Of any field but an id.
static bool read_value(const cJSON *value, const rbl_field *field, void *to, rbl_error *error) {
    switch (field->type) {
    case RBL_FIELD_CHOICE: return read_choice(value, field->name, field->choices, to, error);
    case RBL_FIELD_BOOL:
    case RBL_FIELD_SWITCH:
        *(bool *)to = cJSON_IsTrue(value);
        return cJSON_IsBool(value) || fail_field(field->name, "true or false", error);
    case RBL_FIELD_COUNT:
        if (!is_within(value, 0, UINT32_MAX, true))
            return fail_field(field->name, "a whole number from 0", error);
        *(uint32_t *)to = (uint32_t)value->valuedouble;
        return true;
    case RBL_FIELD_VECTOR: return read_floats(value, 3, to) || fail_field(field->name, "[x, y, z]", error);
    case RBL_FIELD_ROTATION:
        return read_floats(value, 4, to) || fail_field(field->name, "[x, y, z, w]", error);
    case RBL_FIELD_INDICES:
        return read_indices(value, to) || fail_field(field->name, "three whole numbers", error);
    default:
        if (!is_within(value, -FLT_MAX, FLT_MAX, false)) return fail_field(field->name, "a number", error);
        if (field->type == RBL_FIELD_DOUBLE)
            *(double *)to = value->valuedouble;
        else
            *(float *)to = (float)value->valuedouble;
        return true;
    }
}

static bool check_names(const cJSON *line, const rbl_field *fields, rbl_error *error) {
    for (const cJSON *item = line->child; item; item = item->next) {
        rbl_suggestion suggestion = {.typed = item->string};
        bool is_known = rbl_choose(COMMON_FIELDS, "field", item->string, NULL) >= 0;
        for (const rbl_field *field = fields; field->name && !is_known; field++) {
            is_known = strcmp(field->name, item->string) == 0;
            rbl_suggestion_offer(&suggestion, field->name);
        }
        if (!is_known) return rbl_fail_unknown(error, "field", &suggestion);
    }
    return true;
}

static bool read_fields(pool *memory, const cJSON *line, script_action *logged, rbl_error *error) {
    const char **name = logged->names;
    char *action = (char *)&logged->action;
    for (const rbl_field *field = rbl_action_fields(logged->action.type); field->name; field++) {
        const cJSON *value = cJSON_GetObjectItemCaseSensitive(line, field->name);
        if (!value && field->is_required)
            return rbl_fail(error, RBL_BAD_INPUT, "missing field '%s'", field->name);
        if (rbl_field_is_id(field)) {
            if (value && !cJSON_IsString(value)) return fail_field(field->name, "a string", error);
            *name++ = value ? pool_copy(memory, value->valuestring) : NULL;
        } else if (value && !read_value(value, field, action + field->offset, error)) {
            return false;
        }
        if (value && field->flag_offset) *(bool *)(action + field->flag_offset) = true;
    }
    return true;
}

/// What a line means by leaving a field out is part of the format, so it does not follow a changed default.
static rbl_action action_if_left_out(rbl_action_type type) {
    rbl_action action = rbl_action_default(type);
    if (type == RBL_ACTION_BLAST) action.blast.shielding = false;
    if (type == RBL_ACTION_HIT_VOXELS) action.hit_voxels.damage = 0;
    return action;
}

static bool read_action(pool *memory, const cJSON *line, script_action *logged, rbl_error *error) {
    const cJSON *step = cJSON_GetObjectItemCaseSensitive(line, "step"),
                *time = cJSON_GetObjectItemCaseSensitive(line, "time");
    if (!step && !time) return rbl_fail(error, RBL_BAD_INPUT, "missing field 'step' (or 'time')");
    if (step && !is_within(step, 0, UINT32_MAX, true))
        return fail_field("step", "a whole number from 0", error);
    if (time && !is_within(time, 0, FLT_MAX, false)) return fail_field("time", "a number from 0", error);
    logged->step = step ? step->valuedouble : -1;
    logged->time = time ? time->valuedouble : -1;
    logged->is_in_finish = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(line, "finish"));
    uint32_t type = 0;
    if (!read_choice(cJSON_GetObjectItemCaseSensitive(line, "action"), "action", rbl_action_names, &type,
                     error))
        return false;
    logged->action = action_if_left_out((rbl_action_type)type);
    return check_names(line, rbl_action_fields(logged->action.type), error) &&
           read_fields(memory, line, logged, error);
}

typedef LIST(script_action) action_list;

static bool read_start(pool *memory, const cJSON *line, replay_log *log, rbl_error *error) {
    static const json_field fields[] = {
        JSON_FIELD(replay_log, seed, &json_seed),
        {"events", offsetof(replay_log, has_every_event), &json_bool, true},
        {0},
    };
    if (log->seed_line || log->events.count)
        return rbl_fail(error, RBL_BAD_INPUT, "a log starts only once, in its first line; were two joined?");
    log->seed_line = log->last_line;
    return json_read_object(memory, line, fields, log, error);
}

static bool read_line(pool *memory, const cJSON *line, const char *text, action_list *actions,
                      replay_log *log, rbl_error *error) {
    uint32_t number = log->last_line;
    if (!cJSON_IsObject(line))
        return rbl_fail(error, RBL_BAD_INPUT,
                        "not a valid JSON object; a log has one whole object on each line");
    const cJSON *type = cJSON_GetObjectItemCaseSensitive(line, "type"),
                *step = cJSON_GetObjectItemCaseSensitive(line, "step");
    if (text_same(cJSON_GetStringValue(type), EVENT_LOG_ACTION)) {
        list_add(memory, actions, (script_action){.line = number});
        return read_action(memory, line, &actions->items[actions->count - 1], error);
    }
    if (text_same(cJSON_GetStringValue(type), EVENT_LOG_START)) return read_start(memory, line, log, error);
    uint32_t index = 0;
    if (!read_choice(type, "type", rbl_event_names, &index, error)) return false;
    if (!is_within(step, 0, UINT32_MAX, true))
        return fail_field("step", "a whole number from 0; an action's type is \"action\"", error);
    list_add(memory, &log->events, (logged_event){pool_copy(memory, text), number});
    log->has_every_event = true;
    return true;
}

bool replay_log_read(pool *memory, const char *path, replay_log *log, rbl_error *error) {
    pool scratch = {0};
    file_content content;
    action_list actions = {0};
    *log = (replay_log){0};
    bool ok = file_read(&scratch, path, &content, error) &&
              (strlen(content.bytes) == content.size ||
               rbl_fail(error, RBL_BAD_INPUT, "%s: not UTF-8 text; was it saved as UTF-16?", path));
    uint32_t number = 0;
    for (char *rest = content.bytes, *text; ok && (text = strsep(&rest, "\n"));) {
        number++;
        if (!text[strspn(text, " \t\r\xef\xbb\xbf")]) continue;
        cJSON *line = cJSON_ParseWithOpts(text, NULL, true);
        log->last_line = number;
        ok = read_line(memory, line, text, &actions, log, error) ||
             rbl_fail(error, RBL_BAD_INPUT, "%s:%u: %s", path, number, error->message);
        cJSON_Delete(line);
    }
    pool_free(&scratch);
    log->actions = (script_replay){path, actions.items, actions.count, .is_blank = !log->last_line};
    return ok;
}
