#include "bench/service/store/database.h"

#include <sys/resource.h>

#include "tests/bench/service/support.h"

#define FIRST "CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('kept')"
#define SECOND "ALTER TABLE notes ADD COLUMN stars INTEGER DEFAULT 3"
#define SCHEMA(...) ((const char *const[]){__VA_ARGS__, NULL})

static uint64_t open_and_ask(const char *path, const char *const *migrations, const char *sql) {
    rbl_error error;
    database *records = database_open(path, migrations, &error);
    if (!records) fail_msg("%s", error.message);
    transaction change = transaction_begin(records, &scratch_memory, TO_WRITE);
    uint64_t answer = sql_run(&change, sql, NULL);
    assert_true(transaction_end(&change, &error));
    database_close(records);
    return answer;
}

static void migrations_keep_the_data_and_apply_all_or_none(void **state) {
    (void)state;
    assert_int_equal(open_and_ask("a.db", SCHEMA(FIRST), "PRAGMA user_version"), 1);
    rbl_error error;
    assert_null(database_open("a.db", SCHEMA(FIRST, SECOND, "DROP TABLE none"), &error));
    assert_contains(error.message, "no such table: none");
    assert_int_equal(open_and_ask("a.db", SCHEMA(FIRST), "PRAGMA user_version"), 1);
    for (int again = 0; again < 2; again++)
        assert_int_equal(
            open_and_ask("a.db", SCHEMA(FIRST, SECOND), "SELECT sum(stars) FROM notes WHERE text = 'kept'"),
            3);
}

static void expect_refusal(const char *cause) {
    assert_contains(
        shell_expect(2, "cp data/rubble.db before && rubble serve --listen 127.0.0.1:0 --data data").err,
        cause);
    shell_expect(0, "cmp before data/rubble.db");
}

static void a_database_that_is_not_for_this_rubble_is_refused_and_left_alone(void **state) {
    (void)state;
    shell_expect(0, "mkdir data");
    open_and_ask("data/rubble.db", SCHEMA(FIRST), "PRAGMA user_version = 999");
    expect_refusal("from a newer rubble: its schema version is 999");
    shell_expect(0, "rm data/*");
    open_and_ask("data/rubble.db", SCHEMA(FIRST), "PRAGMA application_id = 7");
    expect_refusal("another program's database");
    write_text("data/rubble.db", text_of("%0500d", 0));
    expect_refusal("not a database");
}

static void a_failed_transaction_writes_nothing_and_readers_do_not_wait(void **state) {
    (void)state;
    rbl_error error;
    database *records = database_open("a.db", SCHEMA(FIRST), &error);
    transaction change = transaction_begin(records, &scratch_memory, TO_WRITE);
    sql_run(&change, "DELETE FROM notes", NULL);
    for (int is_after = 0; is_after < 2; is_after++) {
        transaction look = transaction_begin(records, &scratch_memory, TO_READ);
        assert_int_equal(sql_run(&look, "SELECT count(*) FROM notes", NULL), 1);
        assert_true(transaction_end(&look, &error));
        if (is_after) break;
        sql_run(&change, "SELECT none", NULL);
        assert_false(transaction_end(&change, &error));
    }
    database_close(records);
}

static void expect_failing(const char *cause) {
    const cJSON *health = parse_json(ask(503, "GET /healthz", "", NULL).body);
    assert_string_equal(json_text_at(health, "status"), "failing");
    assert_string_equal(json_text_at(health, "message"), cause);
}

static void limit_server_files(rlim_t bytes) {
    assert_int_equal(prlimit(server.pid, RLIMIT_FSIZE, &(struct rlimit){bytes, RLIM_INFINITY}, NULL), 0);
}

static void the_server_is_not_healthy_while_it_cannot_write(void **state) {
    (void)state;
    // After a large submission the database's log ends far above where the probe of the folder writes.
    write_text("job/large", text_of("%02000000d", 0));
    serve("");
    await_end(submit_scene(QUICK));
    limit_server_files(1 << 20);
    expect_failing("cannot write to the database: disk I/O error");
    limit_server_files(0);
    expect_failing("cannot write in the data folder: File too large");
    limit_server_files(RLIM_INFINITY);
    assert_string_equal(json_text_at(get("/healthz"), "status"), "ok");

    shell_expect(0, "mv data/jobs jobs && touch data/jobs");
    expect_failing("cannot write in the data folder: Not a directory");
    shell_expect(0, "rm data/jobs && mv jobs data && mv data/rubble.db .");
    expect_failing("cannot write to the database: No such file or directory");
    shell_expect(0, "mv rubble.db data");
    assert_string_equal(json_text_at(get("/healthz"), "status"), "ok");
    assert_string_equal(shell("ls -A data/jobs").out, "1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(migrations_keep_the_data_and_apply_all_or_none),
        scratch_test(a_database_that_is_not_for_this_rubble_is_refused_and_left_alone),
        scratch_test(a_failed_transaction_writes_nothing_and_readers_do_not_wait),
        service_test(the_server_is_not_healthy_while_it_cannot_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
