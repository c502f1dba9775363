#include "bench/timing/timed_run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "bench/play/frame_log.h"
#include "bench/process/machine.h"
#include "render-headless/files/whole_file.h"
#include "render-headless/loader/subprocess.h"
#include "reports/io/files.h"

enum { VERSION_TIMEOUT_S = 10 };

bool timed_run_identify(pool *memory, const char *binary, build_record *build, rbl_error *error) {
    static const char name[] = "rubble ";
    if (!path_is_file(binary)) return rbl_fail(error, RBL_BAD_INPUT, "no such file: %s", binary);
    const char *answer = pool_copy(
        memory, subprocess_ask((const char *[]){binary, "--version", NULL}, VERSION_TIMEOUT_S, true).line);
    if (strncmp(answer, name, strlen(name)) != 0)
        return rbl_fail(error, RBL_BAD_INPUT, "%s is not a build of rubble; its --version gave: %.200s",
                        binary, *answer ? answer : "nothing");
    *build = (build_record){.version = answer + strlen(name), .id = machine_hash_binary(binary)};
    return true;
}

static void add_each(pool *memory, text_list *words, const char *option, const text_list *values) {
    list_each (value, values) list_add(memory, words, pool_format(memory, "--%s=%s", option, *value));
}

static void add_number(pool *memory, text_list *words, const char *option, double value) {
    if (value > 0) list_add(memory, words, pool_format(memory, "--%s=%.10g", option, value));
}

/// It names no option that is at its default, so that a build which lacks one can still be timed.
static text_list command_line(pool *memory, const timed_run_def *def) {
    const scene_options *options = def->options;
    text_list words = {0};
    list_add(memory, &words, def->binary);
    list_add(memory, &words, "run");
    list_add(memory, &words, def->renders ? "--render" : "--no-render");
    list_add(memory, &words, pool_format(memory, "--preset=%s", def->notes.preset));
    list_add(memory, &words, pool_format(memory, "--out=%s", def->scratch_folder));
    add_number(memory, &words, "threads", def->notes.setting.threads);
    add_each(memory, &words, "set", &options->sets);
    add_each(memory, &words, "param", &options->params);
    add_each(memory, &words, "include", &options->includes);
    add_number(memory, &words, "timeout", options->timeout_s);
    add_number(memory, &words, "max-memory", options->max_memory_mb);
    add_number(memory, &words, "max-parts", options->max_parts);
    if (options->seed.given)
        list_add(memory, &words, pool_format(memory, "--seed=%" PRIu64, options->seed.value));
    if (options->size[0])
        list_add(memory, &words, pool_format(memory, "--size=%ux%u", options->size[0], options->size[1]));
    if (options->portable) list_add(memory, &words, "--portable");
    list_add(memory, &words,
             *def->notes.file == '-' ? pool_format(memory, "./%s", def->notes.file) : def->notes.file);
    list_add(memory, &words, NULL);
    return words;
}

/// The run's frames.csv, with the two columns of text after its own.
static bool write_log(pool *memory, const timed_run_def *def, const run_notes *notes, rbl_error *error) {
    file_content frames;
    whole_file log;
    if (!file_read(memory, path_join(memory, def->scratch_folder, FRAME_LOG_FILE), &frames, error) ||
        !whole_file_open(&log, def->log, error))
        return false;
    char *rest = frames.bytes;
    fprintf(log.stream, "%s," EVENTS_COLUMN "," NOTES_COLUMN "\n", strsep(&rest, "\n"));
    // Another build's events are this one's only if it comes to the same outcome.
    size_t markers = notes->hash.outcome == def->warmed->run.hash.outcome ? def->warmed->markers.count : 0,
           next = 0;
    for (uint32_t frame = 1; text_is_set(rest); frame++) {
        const char *row = strsep(&rest, "\n");
        bool has_events = next < markers && def->warmed->markers.items[next].frame == frame;
        fprintf(log.stream, "%s,%s,%s\n", row, has_events ? def->warmed->markers.items[next++].events : "",
                text_is_set(rest) ? "" : run_notes_cell(memory, notes));
    }
    return whole_file_commit(&log, error);
}

run_result timed_run(pool *memory, const timed_run_def *def) {
    run_notes notes = def->notes;
    notes.machine_speed = machine_speed();
    subprocess_answer printed = subprocess_ask(command_line(memory, def).items, 0, true);
    run_result run = {0};
    rbl_error error;
    const char *path = path_join(memory, def->scratch_folder, RESULT_FILE);
    bool ok = path_is_file(path) ? json_read(memory, path, &result_format, &run, &error)
                                 : rbl_fail(&error, RBL_FAULT, "%s: a timed run gave no result: %s",
                                            notes.file, *printed.line ? printed.line : "it printed nothing");
    warm_up_trim(memory, &run);
    notes.status = run.status;
    notes.message = run.message;
    notes.seed = run.seed;
    notes.instruction_set = run.instruction_set;
    notes.hash = run.hash;
    notes.setup_ms = run.timing.setup_ms;
    notes.peak_memory_mb = run.peak_memory_mb;
    if (ok && def->log && run.status != RUN_ERROR) ok = write_log(memory, def, &notes, &error);
    if (!ok) result_set_error(memory, &run, &error);
    folder_remove(def->scratch_folder);
    return run;
}
