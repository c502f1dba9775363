#include "bench/play/event_log.h"

#include <inttypes.h>
#include <math.h>

#include "reports/io/json.h"

static cJSON *from_floats(const float *numbers, int count) {
    cJSON *array = cJSON_CreateArray();
    for (int i = 0; i < count; i++) cJSON_AddItemToArray(array, json_from_float(numbers[i]));
    return array;
}

static cJSON *from_id(const rbl_world *world, rbl_field_type type, uint32_t index) {
    if (!index) return NULL;
    if (type == RBL_FIELD_PART) return json_from_text(rbl_world_part(world, (rbl_part_id){index}).path);
    if (type == RBL_FIELD_MATERIAL)
        return json_from_text(rbl_world_material(world, (rbl_material_id){index})->name);
    char path[RBL_MAX_NAME + sizeof "/4294967295"];
    snprintf(path, sizeof path, "%s/%u", rbl_world_object_name(world, (rbl_object_id){index}), index);
    return json_from_text(path);
}

/// NULL for a field that is left out.
static cJSON *from_field(const rbl_world *world, const char *record, const rbl_field *field) {
    const void *value = record + field->offset;
    if (field->is_optional && *(const uint32_t *)value == 0) return NULL;
    if (field->flag_offset && !*(const bool *)(record + field->flag_offset)) return NULL;
    switch (field->type) {
    case RBL_FIELD_PART:
    case RBL_FIELD_OBJECT:
    case RBL_FIELD_MATERIAL: return from_id(world, field->type, *(const uint32_t *)value);
    case RBL_FIELD_CHOICE: return json_from_text(field->choices[*(const uint32_t *)value]);
    case RBL_FIELD_FLAG: return cJSON_CreateBool(*(const uint32_t *)value != 0);
    case RBL_FIELD_BOOL: return cJSON_CreateBool(*(const bool *)value);
    case RBL_FIELD_SWITCH:
        return *(const uint8_t *)value > 1 ? NULL : cJSON_CreateBool(*(const uint8_t *)value);
    case RBL_FIELD_COUNT: return json_from_double(*(const uint32_t *)value);
    case RBL_FIELD_NUMBER: return json_from_float(*(const float *)value);
    case RBL_FIELD_DOUBLE:
        return isinf(*(const double *)value) ? NULL : json_from_double(*(const double *)value);
    case RBL_FIELD_VECTOR: return from_floats(value, 3);
    case RBL_FIELD_ROTATION: return from_floats(value, 4);
    case RBL_FIELD_INDICES: return cJSON_CreateIntArray(value, 3);
    }
    return NULL;
}

static cJSON *begin_line(const rbl_world *world, const char *type, uint32_t step) {
    cJSON *line = cJSON_CreateObject();
    cJSON_AddItemToObjectCS(line, "type", json_from_text(type));
    cJSON_AddItemToObjectCS(line, "time", json_from_measure(step / (double)rbl_world_rules(world)->rate));
    cJSON_AddItemToObjectCS(line, "step", json_from_double(step));
    return line;
}

static void add_fields(cJSON *line, const rbl_world *world, const void *record, const rbl_field *fields) {
    for (const rbl_field *field = fields; field->name; field++)
        cJSON_AddItemToObjectCS(line, field->name, from_field(world, record, field));
}

static void end_line(FILE *stream, cJSON *line) {
    char *text = cJSON_PrintUnformatted(line);
    if (text) fprintf(stream, "%s\n", text);
    cJSON_free(text);
    cJSON_Delete(line);
}

void event_log_write_start(FILE *stream, const rbl_world *world) {
    char seed[sizeof "18446744073709551615"];
    snprintf(seed, sizeof seed, "%" PRIu64, rbl_world_rules(world)->seed);
    cJSON *line = begin_line(world, EVENT_LOG_START, 0);
    cJSON_AddItemToObjectCS(line, "seed", json_from_text(seed));
    cJSON_AddTrueToObject(line, "events");
    end_line(stream, line);
}

static cJSON *from_event(const rbl_world *world, const rbl_event *event) {
    cJSON *line = begin_line(world, rbl_event_names[event->type], event->step);
    add_fields(line, world, event, rbl_event_fields(event->type));
    rbl_sounds sounds;
    rbl_world_event_sounds(world, event, &sounds);
    cJSON *keys = cJSON_AddArrayToObject(line, "sounds");
    for (uint32_t i = 0; i < sounds.count; i++) cJSON_AddItemToArray(keys, json_from_text(sounds.keys[i]));
    return line;
}

void event_log_write(FILE *stream, const rbl_world *world, const rbl_event *event) {
    end_line(stream, from_event(world, event));
}

static bool is_field_of(const rbl_event *event, const char *name) {
    for (const rbl_field *field = rbl_event_fields(event->type); field->name; field++)
        if (text_same(field->name, name)) return true;
    return false;
}

/// The event goes through text as the line did, so that their numbers are rounded alike.
bool event_log_matches(const char *line, const rbl_world *world, const rbl_event *event) {
    cJSON *built = from_event(world, event);
    char *text = cJSON_PrintUnformatted(built);
    cJSON *now = cJSON_Parse(text), *logged = cJSON_Parse(line), *field;
    bool matches = true;
    cJSON_ArrayForEach(field, logged) {
        const cJSON *own = cJSON_GetObjectItemCaseSensitive(now, field->string);
        matches &= own ? cJSON_Compare(field, own, true) : !is_field_of(event, field->string);
    }
    cJSON_Delete(logged);
    cJSON_Delete(now);
    cJSON_free(text);
    cJSON_Delete(built);
    return matches;
}

void event_log_write_action(FILE *stream, const rbl_world *world, const script_deed *deed) {
    cJSON *line = begin_line(world, EVENT_LOG_ACTION, rbl_world_steps(world));
    cJSON_AddItemToObjectCS(line, "action", json_from_text(rbl_action_names[deed->action->type]));
    add_fields(line, world, deed->action, rbl_action_fields(deed->action->type));
    if (deed->is_in_finish) cJSON_AddTrueToObject(line, "finish");
    end_line(stream, line);
}
