#include "tests/e2e/support.h"

#include <math.h>

#include "reports/io/csv_log.h"

typedef struct {
    uint32_t frame;
    uint64_t work;
    double ms;
} row;

static csv_column column_table[] = {
    {"frame", COLUMN_COUNT, offsetof(row, frame)},
    {"work", COLUMN_LARGE_COUNT, offsetof(row, work)},
    {"ms", COLUMN_MEASURE, offsetof(row, ms)},
};
static const csv_columns columns = {column_table, 3, 0};

static void rows_are_written_with_four_decimals(void **state) {
    (void)state;
    const row rows[] = {
        {0, 0, 0},  {1, UINT64_MAX, 0.00006}, {UINT32_MAX, 10, 9.99996}, {3, 1, -1.5}, {4, 1, 1e20},
        {5, 1, NAN}};
    FILE *stream = fopen("log.csv", "w");
    csv_log_write_header(stream, &columns);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) csv_log_write_row(stream, &columns, &rows[i]);
    fclose(stream);
    assert_string_equal(read_text("log.csv"),
                        "frame,work,ms\n0,0,0.0000\n1,18446744073709551615,0.0001\n4294967295,10,10.0000\n"
                        "3,1,-1.5000\n4,1,100000000000000000000.0000\n5,1,0.0000\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(rows_are_written_with_four_decimals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
