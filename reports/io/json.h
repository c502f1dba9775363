/// JSON files of records. One description of a record drives both its writer and its reader.
///
/// What is written is always valid: text is UTF-8, and a number that is not finite is 0.
#pragma once

#include <cjson/cJSON.h>
#include <stdint.h>
#include <stdio.h>

#include "reports/io/text.h"
#include "rubble/error.h"

/// The C type of a value, and its form in a file.
typedef enum {
    JSON_TEXT,        ///< const char *. NULL is "".
    JSON_BOOL,        ///< bool
    JSON_COUNT,       ///< uint32_t
    JSON_LARGE_COUNT, ///< uint64_t, below 2^53.
    JSON_NUMBER,      ///< double, in the fewest digits that give it back.
    JSON_MEASURE,     ///< double, rounded: json_measure to four decimals, and json_mean to six.
    JSON_HASH,        ///< uint64_t, as a string of 16 hexadecimal digits.
    JSON_SEED,        ///< uint64_t, as a string of decimal digits.
    JSON_CHOICE,      ///< An enum, by name.
    JSON_RECORD,      ///< A struct.
    JSON_LIST,        ///< A LIST.
    JSON_NAMED,       ///< named_numbers, as an object.
} json_kind;

typedef struct json_type {
    json_kind kind;
    size_t size;
    int decimals;                    ///< Of a measure.
    const char *const *names;        ///< Of a choice. Ends with NULL.
    const struct json_field *fields; ///< Of a record. Ends with a NULL name.
    const struct json_type *item;    ///< Of a list.
} json_type;

typedef struct json_field {
    const char *name; ///< Empty for a record whose fields are written as those of the one around it.
    size_t offset;
    const json_type *type;
    bool optional; ///< Left out when zero or empty.
} json_field;

extern const json_type json_text, json_texts, json_bool, json_count, json_large_count, json_number,
    json_measure, json_mean, json_hash, json_seed, json_named;

#define JSON_FIELD(record, member, type) \
    { #member, offsetof(record, member), type, false }
#define JSON_OPTIONAL(record, member, type) \
    { #member, offsetof(record, member), type, true }
#define JSON_INLINE(record, member, type) \
    { "", offsetof(record, member), type, false }
#define JSON_RECORD_OF(record, field_table) \
    { .kind = JSON_RECORD, .size = sizeof(record), .fields = (field_table) }
#define JSON_LIST_OF(type) (&(const json_type){.kind = JSON_LIST, .item = (type)})
#define JSON_CHOICE_OF(table) (&(const json_type){.kind = JSON_CHOICE, .size = sizeof(int), .names = (table)})

/// A kind of file. It starts with "format" and "version", and then has the record's fields.
typedef struct json_format {
    const char *name; ///< Such as "rubble.result".
    const json_field *fields;
} json_format;

/// Call once, first. cJSON would otherwise leave out, in silence, whatever it had no memory for.
void json_prepare(void);

bool json_write(const char *path, const json_format *format, const void *record, rbl_error *error);
void json_print(FILE *stream, const json_format *format, const void *record);

/// `record` must start as all zeros. Unknown fields are passed over. Errors name the file and the field.
bool json_read(pool *memory, const char *path, const json_format *format, void *record, rbl_error *error);

/// A record as one line with no "format" or "version", and back. Errors name the field.
char *json_as_line(pool *memory, const json_field *fields, const void *record);
bool json_read_line(pool *memory, const char *line, const json_field *fields, void *record, rbl_error *error);

/// The same from an object that has been parsed.
bool json_read_object(pool *memory, const cJSON *root, const json_field *fields, void *record,
                      rbl_error *error);

/// Values for JSON that is built by hand, under the same rules.
cJSON *json_from_text(const char *text);
cJSON *json_from_double(double value);
cJSON *json_from_measure(double value);
cJSON *json_from_float(float value);

enum { JSON_VERSION = 1 };

/// Any LIST, for the writer and the reader.
typedef LIST(char) json_any_list;
