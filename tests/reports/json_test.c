#include "tests/e2e/support.h"

#include <math.h>

#include "reports/io/json.h"
#include "reports/run/checks.h"

typedef struct {
    const char *text;
    double number, measure;
    uint64_t hash, seed;
    run_status status;
    pixel_box_list boxes;
} sample;

static const json_field sample_fields[] = {
    JSON_FIELD(sample, text, &json_text),
    JSON_FIELD(sample, number, &json_number),
    JSON_OPTIONAL(sample, measure, &json_measure),
    JSON_OPTIONAL(sample, hash, &json_hash),
    JSON_OPTIONAL(sample, seed, &json_seed),
    JSON_OPTIONAL(sample, status, JSON_CHOICE_OF(run_status_names)),
    JSON_OPTIONAL(sample, boxes, JSON_LIST_OF(&pixel_box_json)),
    {0},
};
static const json_format sample_format = {"sample", sample_fields};

static sample through_a_file(sample written) {
    sample read = {0};
    rbl_error error;
    assert_true(json_write("a.json", &sample_format, &written, &error));
    if (!json_read(&scratch_memory, "a.json", &sample_format, &read, &error)) fail_msg("%s", error.message);
    return read;
}

static const char *error_of(const char *text) {
    write_text("a.json", text);
    rbl_error error;
    assert_false(json_read(&scratch_memory, "a.json", &sample_format, &(sample){0}, &error));
    assert_int_equal(error.status, RBL_BAD_INPUT);
    return pool_copy(&scratch_memory, error.message);
}

static void every_kind_of_field_comes_back(void **state) {
    (void)state;
    pixel_box boxes[] = {{1, 2, 3, 4}, {5, 6, 7, UINT32_MAX}};
    sample read = through_a_file((sample){"a \"b\"\n\x01 é",
                                          5000000000000001.0,
                                          1.23456,
                                          0xfedcba9876543210,
                                          UINT64_MAX,
                                          RUN_ERROR,
                                          {boxes, 2, 0}});
    assert_string_equal(read.text, "a \"b\"\n\x01 é");
    assert_true(read.number == 5000000000000001.0);
    assert_true(read.measure == 1.2346);
    assert_true(read.hash == 0xfedcba9876543210 && read.seed == UINT64_MAX);
    assert_int_equal(read.status, RUN_ERROR);
    assert_int_equal(read.boxes.count, 2);
    assert_memory_equal(read.boxes.items, boxes, sizeof boxes);
    assert_string_equal(json_text_at(read_json("a.json"), "seed"), "18446744073709551615");
}

static void doubles_keep_their_last_bit(void **state) {
    (void)state;
    for (int i = 1; i < 300; i++) {
        double value = ldexp(sqrt(i), i - 150);
        assert_true(through_a_file((sample){.number = value}).number == value);
    }
}

static void floats_are_short_and_never_nan(void **state) {
    (void)state;
    const struct {
        float value;
        const char *text;
    } cases[] = {{0.1f, "0.1"},          {2400, "2400"}, {-0.0f, "0"},
                 {16777215, "16777215"}, {NAN, "0"},     {-INFINITY, "0"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cJSON *number = json_from_float(cases[i].value);
        assert_string_equal(number->valuestring, cases[i].text);
        cJSON_Delete(number);
    }
}

static void bytes_that_are_not_utf8_are_replaced(void **state) {
    (void)state;
    // A stray byte, an overlong slash, a surrogate, a code above U+10FFFF, a whole emoji, and one cut short.
    const char *text =
        through_a_file(
            (sample){.text = "\xff|\xc0\xaf|\xed\xa0\x80|\xf4\x90\x80\x80|\xf0\x9f\x92\xa5|\xf0\x9f"})
            .text;
    assert_string_equal(
        text, "\uFFFD|\uFFFD\uFFFD|\uFFFD\uFFFD\uFFFD|\uFFFD\uFFFD\uFFFD\uFFFD|\U0001F4A5|\uFFFD\uFFFD");
}

#define HEAD "{\"format\": \"sample\", \"version\": 1, "

static void a_byte_order_mark_and_crlf_change_nothing(void **state) {
    (void)state;
    write_text("a.json", "\xEF\xBB\xBF" HEAD "\r\n\"text\": \"x\",\r\n\"number\": 2, \"newer\": []}\r\n\r\n");
    sample read = {0};
    rbl_error error;
    assert_true(json_read(&scratch_memory, "a.json", &sample_format, &read, &error));
    assert_true(read.number == 2);
}

static void errors_name_the_file_and_the_field_or_line(void **state) {
    (void)state;
    assert_string_equal(error_of(HEAD "\"text\": \"\"}"), "a.json: number is missing");
    assert_string_equal(error_of(HEAD "\"text\": \"\", \"number\": 1e999}"),
                        "a.json: number must be a number");
    assert_string_equal(error_of(HEAD "\"text\": \"\", \"number\": 1, \"boxes\": [{\"x\": -1}]}"),
                        "a.json: boxes[0].x must be a whole number, 0 or more");
    assert_contains(error_of(HEAD "\"text\": \"\", \"number\": 1, \"status\": \"pased\"}"),
                    "did you mean 'passed'");
    assert_string_equal(error_of(HEAD "\n\"text\": \"\", \"number\": 1}\njunk"), "a.json:3: not valid JSON");
    assert_contains(error_of(HEAD "\n<<<<<<< HEAD\n"), "merge conflict");
    assert_contains(error_of("{\"format\": \"other\", \"version\": 1}"), "\"format\" is not \"sample\"");
    assert_contains(error_of("{\"format\": \"sample\", \"version\": 2}"), "\"version\" is not 1");
    assert_contains(error_of(""), "not valid JSON");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_kind_of_field_comes_back),
        scratch_test(doubles_keep_their_last_bit),
        scratch_test(floats_are_short_and_never_nan),
        scratch_test(bytes_that_are_not_utf8_are_replaced),
        scratch_test(a_byte_order_mark_and_crlf_change_nothing),
        scratch_test(errors_name_the_file_and_the_field_or_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
