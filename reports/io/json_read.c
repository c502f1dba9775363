#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reports/io/files.h"
#include "reports/io/json.h"
#include "reports/run/checks.h"

static const double LARGEST_EXACT_COUNT = 0x1p53;

/// Errors are worded from the inside out: each level puts its own step before the message of the one below.
static bool must_be(const char *what, rbl_error *error) {
    return rbl_fail(error, RBL_BAD_INPUT, " must be %s", what);
}

static bool read_count(const cJSON *item, double most, uint64_t *count, rbl_error *error) {
    double value = cJSON_GetNumberValue(item);
    if (!(value >= 0 && value <= most && value == floor(value)))
        return must_be("a whole number, 0 or more", error);
    *count = (uint64_t)value;
    return true;
}

static bool read_number(const cJSON *item, double *number, rbl_error *error) {
    *number = cJSON_GetNumberValue(item);
    return isfinite(*number) || must_be("a number", error);
}

static bool read_digits(const cJSON *item, int base, uint64_t *value, rbl_error *error) {
    const char *text = cJSON_GetStringValue(item);
    const char *digits = base == 16 ? "0123456789abcdefABCDEF" : "0123456789";
    errno = 0;
    if (text_is_set(text) && !text[strspn(text, digits)]) {
        *value = strtoull(text, NULL, base);
        if (!errno) return true;
    }
    return must_be(base == 16 ? "a string of 16 hexadecimal digits" : "a string of digits", error);
}

static bool read_value(pool *memory, const cJSON *item, const json_type *type, void *value, rbl_error *error);

static bool read_fields(pool *memory, const cJSON *object, const json_field *fields, char *record,
                        rbl_error *error) {
    if (!cJSON_IsObject(object)) return must_be("an object", error);
    for (const json_field *field = fields; field->name; field++) {
        if (!*field->name) {
            if (!read_fields(memory, object, field->type->fields, record + field->offset, error))
                return false;
            continue;
        }
        const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, field->name);
        if (!item && !field->optional) return rbl_fail(error, RBL_BAD_INPUT, ".%s is missing", field->name);
        if (item && !read_value(memory, item, field->type, record + field->offset, error))
            return rbl_fail(error, RBL_BAD_INPUT, ".%s%s", field->name, error->message);
    }
    return true;
}

static bool read_list(pool *memory, const cJSON *array, const json_type *type, void *value,
                      rbl_error *error) {
    if (!cJSON_IsArray(array)) return must_be("a list", error);
    json_any_list list = {.items = pool_take(memory, (size_t)cJSON_GetArraySize(array) * type->size)};
    for (const cJSON *item = array->child; item; item = item->next, list.count++)
        if (!read_value(memory, item, type, list.items + list.count * type->size, error))
            return rbl_fail(error, RBL_BAD_INPUT, "[%zu]%s", list.count, error->message);
    memcpy(value, &list, sizeof list);
    return true;
}

static bool read_named(pool *memory, const cJSON *object, named_numbers *numbers, rbl_error *error) {
    if (!cJSON_IsObject(object)) return must_be("an object", error);
    for (const cJSON *item = object->child; item; item = item->next) {
        named_number number = {.name = pool_copy(memory, item->string)};
        if (number.name[strspn(number.name, "abcdefghijklmnopqrstuvwxyz0123456789_")])
            return must_be("named in lower-case letters, digits and _", error);
        if (!read_number(item, &number.value, error))
            return rbl_fail(error, RBL_BAD_INPUT, ".%s%s", number.name, error->message);
        list_add(memory, numbers, number);
    }
    return true;
}

static bool read_value(pool *memory, const cJSON *item, const json_type *type, void *value,
                       rbl_error *error) {
    switch (type->kind) {
    case JSON_TEXT:
        if (!cJSON_IsString(item)) return must_be("a string", error);
        *(const char **)value = pool_copy(memory, item->valuestring);
        return true;
    case JSON_BOOL:
        *(bool *)value = cJSON_IsTrue(item);
        return cJSON_IsBool(item) || must_be("true or false", error);
    case JSON_COUNT: {
        uint64_t count = 0;
        if (!read_count(item, UINT32_MAX, &count, error)) return false;
        *(uint32_t *)value = (uint32_t)count;
        return true;
    }
    case JSON_LARGE_COUNT: return read_count(item, LARGEST_EXACT_COUNT, value, error);
    case JSON_NUMBER:
    case JSON_MEASURE: return read_number(item, value, error);
    case JSON_HASH: return read_digits(item, 16, value, error);
    case JSON_SEED: return read_digits(item, 10, value, error);
    case JSON_CHOICE:
        if (!cJSON_IsString(item)) return must_be("a string", error);
        *(int *)value = rbl_choose(type->names, "value", item->valuestring, error);
        return *(int *)value >= 0 || rbl_fail(error, RBL_BAD_INPUT, ": %s", error->message);
    case JSON_RECORD: return read_fields(memory, item, type->fields, value, error);
    case JSON_LIST: return read_list(memory, item, type->item, value, error);
    case JSON_NAMED: return read_named(memory, item, value, error);
    }
    return false;
}

bool json_read_object(pool *memory, const cJSON *root, const json_field *fields, void *record,
                      rbl_error *error) {
    return read_fields(memory, root, fields, record, error) ||
           rbl_fail(error, RBL_BAD_INPUT, "%s", error->message + strlen("."));
}

bool json_read_line(pool *memory, const char *line, const json_field *fields, void *record,
                    rbl_error *error) {
    cJSON *root = cJSON_ParseWithOpts(line, NULL, true);
    bool ok = cJSON_IsObject(root) ? json_read_object(memory, root, fields, record, error)
                                   : rbl_fail(error, RBL_BAD_INPUT, "it is damaged or cut short");
    cJSON_Delete(root);
    return ok;
}

static bool fail_syntax(const char *path, const file_content *content, const char *place, rbl_error *error) {
    if (strlen(content->bytes) < content->size)
        return rbl_fail(error, RBL_BAD_INPUT, "%s: not UTF-8 text; was it saved as UTF-16?", path);
    size_t line = 1;
    for (const char *byte = content->bytes; byte < place; byte++) line += *byte == '\n';
    const char *hint = strstr(content->bytes, "\n<<<<<<< ") ? "; it holds a merge conflict" : "";
    return rbl_fail(error, RBL_BAD_INPUT, "%s:%zu: not valid JSON%s", path, line, hint);
}

static bool read_document(pool *memory, const cJSON *root, const json_format *format, void *record,
                          rbl_error *error) {
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(root, "format"));
    if (!name || strcmp(name, format->name) != 0)
        return rbl_fail(error, RBL_BAD_INPUT, "its \"format\" is not \"%s\"", format->name);
    if (cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(root, "version")) != JSON_VERSION)
        return rbl_fail(error, RBL_BAD_INPUT, "its \"version\" is not %d, the one that this rubble reads",
                        JSON_VERSION);
    return json_read_object(memory, root, format->fields, record, error);
}

bool json_read(pool *memory, const char *path, const json_format *format, void *record, rbl_error *error) {
    pool scratch = {0};
    file_content content = {0};
    bool ok = file_read(&scratch, path, &content, error);
    if (ok) {
        const char *end = NULL;
        cJSON *root = cJSON_ParseWithOpts(content.bytes, &end, true);
        if (!root)
            ok = fail_syntax(path, &content, end, error);
        else if (!read_document(memory, root, format, record, error))
            ok = rbl_fail(error, RBL_BAD_INPUT, "%s: %s", path, error->message);
        cJSON_Delete(root);
    }
    pool_free(&scratch);
    return ok;
}
