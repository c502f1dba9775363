#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "render-headless/files/whole_file.h"
#include "reports/io/json.h"
#include "reports/run/checks.h"

enum { NUMBER_SIZE = 40, LONGEST_FLAT_RECORD = 16 };

const json_type json_text = {.kind = JSON_TEXT, .size = sizeof(const char *)},
                json_texts = {.kind = JSON_LIST, .item = &json_text},
                json_bool = {.kind = JSON_BOOL, .size = sizeof(bool)},
                json_count = {.kind = JSON_COUNT, .size = sizeof(uint32_t)},
                json_large_count = {.kind = JSON_LARGE_COUNT, .size = sizeof(uint64_t)},
                json_number = {.kind = JSON_NUMBER, .size = sizeof(double)},
                json_measure = {.kind = JSON_MEASURE, .size = sizeof(double), .decimals = 4},
                json_mean = {.kind = JSON_MEASURE, .size = sizeof(double), .decimals = 6},
                json_hash = {.kind = JSON_HASH, .size = sizeof(uint64_t)},
                json_seed = {.kind = JSON_SEED, .size = sizeof(uint64_t)}, json_named = {.kind = JSON_NAMED};

cJSON *json_from_text(const char *text) {
    pool memory = {0};
    cJSON *string = cJSON_CreateString(text ? text_as_utf8(&memory, text) : "");
    pool_free(&memory);
    return string;
}

/// cJSON's own numbers can lose their last bit, and show a float's noise.
static cJSON *shortest_number(double value, bool is_float) {
    if (!isfinite(value) || value == 0) return cJSON_CreateRaw("0");
    char text[NUMBER_SIZE];
    for (int digits = is_float ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        double read = strtod(text, NULL); // As a reader would, which then rounds it again.
        if ((is_float ? (float)read : read) == value) break;
    }
    return cJSON_CreateRaw(text);
}

static cJSON *rounded_number(double value, int decimals) {
    double steps = 1;
    while (decimals--) steps *= 10;
    return shortest_number(round(value * steps) / steps, false);
}

cJSON *json_from_double(double value) { return shortest_number(value, false); }
cJSON *json_from_measure(double value) { return rounded_number(value, json_measure.decimals); }
cJSON *json_from_float(float value) { return shortest_number(value, true); }

static cJSON *from_integer(const char *format, uint64_t value) {
    char text[NUMBER_SIZE];
    snprintf(text, sizeof text, format, value);
    return cJSON_CreateRaw(text);
}

static json_any_list as_list(const void *value) {
    json_any_list list;
    memcpy(&list, value, sizeof list);
    return list;
}

static bool is_empty(const json_type *type, const char *value) {
    if (type->kind == JSON_TEXT) return !text_is_set(*(const char *const *)value);
    if (type->kind == JSON_LIST || type->kind == JSON_NAMED) return as_list(value).count == 0;
    for (size_t i = 0; i < type->size; i++)
        if (value[i]) return false;
    return true;
}

static cJSON *from_value(const json_type *type, const void *value);

static cJSON *add_fields(cJSON *object, const json_field *fields, const char *record) {
    for (const json_field *field = fields; field->name; field++)
        if (!*field->name)
            add_fields(object, field->type->fields, record + field->offset);
        else if (!field->optional || !is_empty(field->type, record + field->offset))
            cJSON_AddItemToObjectCS(object, field->name, from_value(field->type, record + field->offset));
    return object;
}

static cJSON *from_list(const json_type *item, json_any_list list) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < list.count; i++)
        cJSON_AddItemToArray(array, from_value(item, list.items + i * item->size));
    return array;
}

static cJSON *from_named(const named_numbers *numbers) {
    cJSON *object = cJSON_CreateObject();
    list_each (number, numbers) cJSON_AddItemToObject(object, number->name, json_from_double(number->value));
    return object;
}

static cJSON *from_value(const json_type *type, const void *value) {
    switch (type->kind) {
    case JSON_TEXT: return json_from_text(*(const char *const *)value);
    case JSON_BOOL: return cJSON_CreateBool(*(const bool *)value);
    case JSON_COUNT: return from_integer("%" PRIu64, *(const uint32_t *)value);
    case JSON_LARGE_COUNT: return from_integer("%" PRIu64, *(const uint64_t *)value);
    case JSON_NUMBER: return json_from_double(*(const double *)value);
    case JSON_MEASURE: return rounded_number(*(const double *)value, type->decimals);
    case JSON_HASH: return from_integer("\"%016" PRIx64 "\"", *(const uint64_t *)value);
    case JSON_SEED: return from_integer("\"%" PRIu64 "\"", *(const uint64_t *)value);
    case JSON_CHOICE: return cJSON_CreateString(type->names[*(const int *)value]);
    case JSON_RECORD: return add_fields(cJSON_CreateObject(), type->fields, value);
    case JSON_LIST: return from_list(type->item, as_list(value));
    case JSON_NAMED: return from_named(value);
    }
    return NULL;
}

static bool is_flat_record(const cJSON *item) {
    if (!cJSON_IsObject(item) || cJSON_GetArraySize(item) > LONGEST_FLAT_RECORD) return false;
    for (const cJSON *member = item->child; member; member = member->next)
        if (member->child) return false;
    return true;
}

/// A value or a flat record to a line, so that a change to a baseline is a small diff. Keys are our own.
static void lay_out(FILE *stream, const cJSON *item, int depth) {
    if (!item->child) {
        char *text = cJSON_PrintUnformatted(item);
        fputs(text ? text : "null", stream);
        cJSON_free(text);
        return;
    }
    bool is_object = cJSON_IsObject(item), on_one_line = depth > 0 && is_flat_record(item);
    fputc(is_object ? '{' : '[', stream);
    for (const cJSON *member = item->child; member; member = member->next) {
        if (!on_one_line) fprintf(stream, "\n%*s", 2 * depth + 2, "");
        if (is_object) fprintf(stream, "\"%s\": ", member->string);
        lay_out(stream, member, depth + 1);
        if (member->next) fputs(on_one_line ? ", " : ",", stream);
    }
    if (!on_one_line) fprintf(stream, "\n%*s", 2 * depth, "");
    fputc(is_object ? '}' : ']', stream);
}

void json_print(FILE *stream, const json_format *format, const void *record) {
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "format", format->name);
    cJSON_AddNumberToObject(root, "version", JSON_VERSION);
    lay_out(stream, add_fields(root, format->fields, record), 0);
    fputc('\n', stream);
    cJSON_Delete(root);
}

char *json_as_line(pool *memory, const json_field *fields, const void *record) {
    cJSON *root = add_fields(cJSON_CreateObject(), fields, record);
    char *text = cJSON_PrintUnformatted(root), *line = pool_copy(memory, text ? text : "");
    cJSON_free(text);
    cJSON_Delete(root);
    return line;
}

void json_prepare(void) { cJSON_InitHooks(&(cJSON_Hooks){allocate_or_exit, free}); }

bool json_write(const char *path, const json_format *format, const void *record, rbl_error *error) {
    whole_file file;
    if (!whole_file_open(&file, path, error)) return false;
    json_print(file.stream, format, record);
    return whole_file_commit(&file, error);
}
