#include "tests/e2e/support.h"

#include <unistd.h>

#include "reports/io/sheet_number.h"

static const char *const keys[] = {"sim_ms", NULL};

/// The numbers in a file's sim_ms column, or the error.
static const char *read_file(const char *path) {
    text_list numbers = {0};
    sheet rows;
    if (sheet_open(&rows, path, keys)) {
        int column = sheet_column(&rows, "sim_ms");
        decimal_mark decimal = sheet_find_decimal_mark(&rows, &column, 1);
        double value;
        while (!rows.error.status && sheet_next_row(&rows) && sheet_number(&rows, decimal, column, &value))
            list_add(&scratch_memory, &numbers, pool_format(&scratch_memory, "%.10g", value));
    }
    sheet_close(&rows);
    return rows.error.status ? pool_copy(&scratch_memory, rows.error.message)
                             : text_join(&scratch_memory, &numbers, " ");
}

static const char *read_sheet(const char *text) {
    write_text("a.csv", text);
    return read_file("a.csv");
}

static void every_way_to_save_a_table_gives_the_same_numbers(void **state) {
    (void)state;
    const char *const files[] = {
        "frame,sim_ms\n1,16.667\n2,1234.5\n3,0.0001\n",
        "\xEF\xBB\xBFsim_ms,frame\r\n16.667,1\r\n1234.5,2\r\n1.00E-04,3",
        "frame,sim_ms\r1,16.667\r2,1234.5\r3,.0001\r",
        "frame;sim_ms\n1;16,667\n2;1.234,5\n3;0,0001\n",
        "frame;sim_ms\n1;16.667\n2;1'234.5\n3;0.0001\n",
        "frame\tsim_ms\tnote\n\t16,667\t\n2\t1\u00A0234,5\n3\t0,0001\tx\n",
        "\"Frame\",\"Sim MS\"\n\"1\",\"16,667\"\n\"2\",\"1234,5\"\n\"3\",\"0,0001\"\n",
        "frame , SIM_MS \n1, 16.667 \n\n,\n   \n2, \"1,234.5\",,\n3,0.0001\n\n\n",
        "sep=;\nA \"title; with, marks\n\n;\nframe;sim_ms;\n1;16,667;\n2;1234,5;\n3;0,0001;\n",
        "note,sim_ms\n\"two\nlines, \"\"quoted\"\"\",16.667\n,1234.5\n,0.0001\n",
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        assert_string_equal(read_sheet(files[i]), "16.667 1234.5 0.0001");
}

static void three_decimals_are_read_by_the_separator_or_refused(void **state) {
    (void)state;
    assert_string_equal(read_sheet("a,sim_ms\n1,16.667\n"), "16.667");
    assert_string_equal(read_sheet("a;sim_ms\n1;16,667\n"), "16.667");
    assert_string_equal(read_sheet("a,sim_ms\n1,\"16,667\"\n2,0.5\n"), "16667 0.5");
    assert_contains(read_sheet("a;sim_ms\n1;17\n2;16.667\n"), "a.csv:3: sim_ms is '16.667', and nothing");
    assert_contains(read_sheet("a\tsim_ms\n1\t16,667\n"), "a.csv:2: sim_ms is '16,667', and nothing");
}

static void a_bad_row_is_named_by_its_line_and_cause(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"title\r\n\r\na,sim_ms\r\n\"x\r\ny\",1\r\n\r\n2,#DIV/0!\r\n",
         "a.csv:7: sim_ms is '#DIV/0!', which is not a"},
        {"a,sim_ms\n1,nan\n", "a.csv:2: sim_ms is 'nan', which is not a number"},
        {"a,sim_ms\n1,0x10\n", "not a number"},
        {"a,sim_ms\n1,12 ms\n", "not a number"},
        {"a,sim_ms\n1,1e999\n", "a.csv:2: sim_ms is '1e999', which is not from 0 to"},
        {"a,sim_ms\n1,-2\n", "not from 0 to"},
        {"a,sim_ms\n1\n", "a.csv:2: sim_ms is empty"},
        {"a,sim_ms\n1,2,5\n", "a.csv:2: the row has 3 cells, and the header 2: numbers with commas"},
        {"a;sim_ms\n1;2,5\n2;2.5\n", "a.csv:3: sim_ms is '2.5', but line 2 has a decimal comma"},
        {"sim_ms,b,c\n1.5,2,3\n1.", "a.csv:3: the file is cut short"},
        {"a,sim_ms\n1,2\n\"2,3\n3,4\n", "a.csv:3: a quote is not closed"},
        {"", "a.csv is empty"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_contains(read_sheet(cases[i][0]), cases[i][1]);
}

static void other_encodings_and_files_past_the_limits_are_refused(void **state) {
    (void)state;
    shell_expect(0, "printf 'sim_ms\\n1\\n' | iconv -t UTF-16 > wide.csv && yes 1 | head -n %d > long.csv",
                 SHEET_MAX_LINES + 1);
    assert_contains(read_file("wide.csv"), "save it as CSV in UTF-8");
    assert_contains(read_file("long.csv"), "long.csv is over the limit of 4000000 lines");
    assert_int_equal(truncate("long.csv", ((off_t)SHEET_MAX_MB << 20) + 1), 0);
    assert_contains(read_file("long.csv"), "long.csv is over the limit of 512 MB");
    shell_expect(0, "echo sim_ms,$(seq -s, %d) > broad.csv", SHEET_MAX_COLUMNS);
    assert_contains(read_file("broad.csv"), "broad.csv:1: the header is over the limit of 256 columns");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_way_to_save_a_table_gives_the_same_numbers),
        scratch_test(three_decimals_are_read_by_the_separator_or_refused),
        scratch_test(a_bad_row_is_named_by_its_line_and_cause),
        scratch_test(other_encodings_and_files_past_the_limits_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
