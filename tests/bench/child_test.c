#include "tests/e2e/support.h"

#include <stdlib.h>
#include <unistd.h>

#include "bench/process/child.h"

enum { JOB_ANSWERS, JOB_CRASHES, JOB_HANGS, JOB_QUITS, JOB_ANSWERS_TOO, JOB_COUNT };

typedef struct {
    uint32_t number;
    text_list files;
} record;

static const json_field fields[] = {
    JSON_FIELD(record, number, &json_count), JSON_FIELD(record, files, &json_texts), {0}};
static const json_format format = {"test", fields};

static void ignore_progress(const char *label, double fraction) { (void)label, (void)fraction; }
static const observer silent = {.progress = ignore_progress};

static workspace open_place(void) {
    workspace place;
    assert_true(workspace_open(&place, &scratch_memory, &silent, "out", "record.json", &format, NULL));
    return place;
}

typedef struct {
    child_end end;
    uint32_t number;
} ending;

static void misbehave(void *context, size_t job, pool *memory, void *answer) {
    (void)context, (void)memory;
    child_note_step(7, 10);
    if (job == JOB_CRASHES) {
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    if (job == JOB_HANGS) pause();
    if (job == JOB_QUITS) _exit(0);
    ((record *)answer)->number = 100 + (uint32_t)job;
}

static void keep(void *context, size_t job, void *answer, const child_end *end) {
    ((ending *)context)[job] = (ending){*end, ((record *)answer)->number};
}

static void a_crash_or_a_hang_is_one_failed_job(void **state) {
    (void)state;
    ending endings[JOB_COUNT] = {0};
    workspace place = open_place();
    child_batch batch = {.limits = &(scene_options){.timeout_s = 2},
                         .count = JOB_COUNT,
                         .parallel = 2,
                         .answer_format = &format,
                         .answer_size = sizeof(record),
                         .work = misbehave,
                         .done = keep,
                         .context = endings};
    assert_true(child_run_batch(&place, &batch, NULL));
    workspace_close(&place);

    assert_int_equal(endings[JOB_ANSWERS].number, 100);
    assert_int_equal(endings[JOB_ANSWERS_TOO].number, 104);
    assert_int_equal(endings[JOB_CRASHES].end.error.status, RBL_FAULT);
    assert_contains(endings[JOB_CRASHES].end.error.message, "crashed");
    assert_int_equal(endings[JOB_CRASHES].end.steps_taken, 7);
    assert_int_equal(endings[JOB_HANGS].end.error.status, RBL_OVER_LIMIT);
    assert_contains(endings[JOB_HANGS].end.error.message, "time limit of 2 s");
    assert_int_equal(endings[JOB_QUITS].end.error.status, RBL_FAULT);
}

static void nothing_shows_until_it_is_published(void **state) {
    (void)state;
    workspace place = open_place();
    write_text(workspace_draft_path(&place, "a/b.txt"), "new");
    assert_string_equal(shell("ls out").out, "");
    record written = {0};
    assert_true(workspace_publish(&place, &written, &written.files, NULL));
    workspace_close(&place);
    assert_string_equal(shell("find out -type f | sort").out, "out/a/b.txt\nout/record.json\n");
}

static void opening_removes_what_the_record_lists_and_only_inside_the_folder(void **state) {
    (void)state;
    shell_expect(0,
                 "mkdir -p out/a other && touch out/a/ours out/theirs other/x y && ln -s ../other out/link");
    write_text(
        "out/record.json",
        "{\"format\": \"test\", \"version\": 1, \"files\": [\"a/ours\", \"../y\", \"link/x\", \"gone\"]}");
    workspace place = open_place();
    workspace_close(&place);
    assert_string_equal(shell("find . -type f | sort").out, "./other/x\n./out/theirs\n./y\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_crash_or_a_hang_is_one_failed_job),
        scratch_test(nothing_shows_until_it_is_published),
        scratch_test(opening_removes_what_the_record_lists_and_only_inside_the_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
