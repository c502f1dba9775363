#include "tests/bench/service/openapi.h"

#include <ctype.h>
#include <math.h>
#include <regex.h>
#include <string.h>

#include "reports/io/text.h"

extern const char embedded_docs_schema_openapi_json[];

const cJSON *openapi_read(void) {
    static cJSON *description;
    if (!description) description = cJSON_Parse(embedded_docs_schema_openapi_json);
    assert_non_null(description);
    return description;
}

static const cJSON *member(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static const cJSON *resolve(const cJSON *item) {
    if (!member(item, "$ref")) return item;
    char *path = pool_copy(&scratch_memory, json_text_at(item, "$ref") + strlen("#/"));
    for (char *slash; (slash = strchr(path, '/'));) *slash = '.';
    return json_at(openapi_read(), path);
}

static bool has_type(const cJSON *value, const char *type) {
    if (cJSON_IsNumber(value))
        return text_same(type, "number") ||
               (text_same(type, "integer") && value->valuedouble == floor(value->valuedouble));
    return text_same(type, cJSON_IsObject(value)   ? "object"
                           : cJSON_IsArray(value)  ? "array"
                           : cJSON_IsString(value) ? "string"
                           : cJSON_IsBool(value)   ? "boolean"
                                                   : "null");
}

static void check_value(const cJSON *schema, const cJSON *value, const char *where) {
    schema = resolve(schema);
    if (!has_type(value, json_text_at(schema, "type")))
        fail_msg("%s is no %s", where, json_text_at(schema, "type"));
    const cJSON *each, *properties = member(schema, "properties"), *choices = member(schema, "enum");
    bool is_a_choice = !choices;
    cJSON_ArrayForEach(each, choices) is_a_choice |= cJSON_Compare(each, value, true);
    if (!is_a_choice) fail_msg("%s is none of its enum", where);
    const cJSON *required = member(schema, "required");
    cJSON_ArrayForEach(each, required) if (!member(value, each->valuestring))
        fail_msg("%s lacks %s", where, each->valuestring);
    if (cJSON_IsObject(value) && !properties) return;
    cJSON_ArrayForEach(each, value) {
        const cJSON *inner = properties ? member(properties, each->string) : member(schema, "items");
        const char *place = pool_format(&scratch_memory, "%s.%s", where, properties ? each->string : "[]");
        if (!inner) fail_msg("%s is not described", place);
        check_value(inner, each, place);
    }
}

void openapi_check_value(const char *name, const cJSON *value) {
    check_value(json_at(json_at(openapi_read(), "components.schemas"), name), value, name);
}

static bool matches(const char *pattern, const char *path) {
    text_list steps = text_split(&scratch_memory, pattern, '/');
    list_each (step, &steps)
        if (**step == '{') *step = text_same(*step, "{path}") ? ".+" : "[^/]+";
    regex_t expression;
    assert_int_equal(regcomp(&expression,
                             pool_format(&scratch_memory, "^%s$", text_join(&scratch_memory, &steps, "/")),
                             REG_EXTENDED),
                     0);
    bool is_match = regexec(&expression, path, 0, NULL, 0) == 0;
    regfree(&expression);
    return is_match;
}

static const cJSON *find_operation(const char *line) {
    char *rest = pool_copy(&scratch_memory, line), *method = strsep(&rest, " "), *path = strsep(&rest, "?");
    for (char *letter = method; *letter; letter++) *letter = (char)tolower(*letter);
    const cJSON *each, *paths = json_at(openapi_read(), "paths");
    cJSON_ArrayForEach(each, paths) if (matches(each->string, path)) return member(each, method);
    return NULL;
}

void openapi_check_reply(const char *line, loopback_reply reply) {
    const cJSON *operation = find_operation(line);
    if (!operation) {
        openapi_check_value("Error", parse_json(reply.body));
        return;
    }
    const cJSON *response =
        member(json_at(operation, "responses"), pool_format(&scratch_memory, "%d", reply.status));
    if (!response) fail_msg("%s gave %d, which is not described: %s", line, reply.status, reply.body);
    const cJSON *content = member(json_at(resolve(response), "content"), "application/json");
    if (!content) return;
    assert_contains(reply.headers, "Content-Type: application/json\r\n");
    check_value(json_at(content, "schema"), parse_json(reply.body), line);
}
