/// No command clears or overwrites what it reads.
#include "tests/e2e/support.h"

#include "tests/e2e/scenes.h"

#define PICTURES "--size 16x16"
#define ON_HILLS(map) \
    "scene { duration = 0.1, ground = { heights = '" map "', height = 1 } } box { size = {1, 1, 1} }\n"

/// The command must be refused, and leave the file as it was.
static void assert_spares(const char *file, const char *command) {
    shell_expect(0, "cp %s spared", file);
    assert_contains(shell_expect(2, "%s", command).err, "is an input of this command");
    shell_expect(0, "cmp %s spared", file);
}

static void a_replay_keeps_its_log_however_the_path_is_spelt(void **state) {
    (void)state;
    write_text("t.lua", ONE_SECOND("") TOWER);
    shell_expect(
        0, "rubble run t.lua --no-render && ln -s out/run/t/events.jsonl link && ln -s out/run/t folder");
    const char *const ways[] = {"out/run/t/events.jsonl", "link", "\"$PWD/out/../folder/events.jsonl\"",
                                "out/run/t/events.jsonl --out folder/", NULL};
    for (const char *const *way = ways; *way; way++)
        assert_spares("out/run/t/events.jsonl",
                      pool_format(&scratch_memory, "rubble run t.lua --no-render --replay %s", *way));
    assert_true(exists("out/run/t/result.json"));
    shell_expect(0, "cp link events.jsonl");
    assert_spares("events.jsonl", "rubble run t.lua --no-render --replay events.jsonl --out .");
}

static void a_picture_that_a_scene_reads_outlives_the_earlier_output(void **state) {
    (void)state;
    write_text("first.lua", ONE_SECOND("") TOWER SCREENSHOT("map", "") SCREENSHOT("other", ""));
    write_text("reads.lua", ON_HILLS("o/map.png"));
    write_text("writes.lua", ON_HILLS("o/map.png") SCREENSHOT("map", ""));
    shell_expect(0, "rubble run first.lua --out o");
    assert_spares("o/map.png", "rubble run writes.lua --out o");
    shell_expect(
        0,
        "rubble run first.lua --out o && rubble run reads.lua --no-render --out o && cmp o/map.png spared");
    assert_string_equal(shell("ls -A o").out, "events.jsonl\nframes.csv\nmap.png\nresult.json\n");
}

static void no_command_that_runs_a_scene_replaces_a_picture_that_it_reads(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"test a.lua", "a/high/shot.png"},
        {"bench a.lua --preset low --runs 1 " PICTURES, "a/low/shot.png"},
        {"bake a.lua --texel 0.2", "$(ls o | grep png | head -1)"},
        {"inspect a.lua " PICTURES, "$(ls o | grep png | head -1)"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text("a.lua", "scene { duration = 0.1 } box { size = {1, 1, 1} }" SCREENSHOT("shot", ""));
        shell_expect(0, "rm -rf o; rubble %s --out o; ln -sf o/%s map.png", cases[i][0], cases[i][1]);
        write_text("a.lua", ON_HILLS("map.png") SCREENSHOT("shot", ""));
        assert_spares("map.png", pool_format(&scratch_memory, "rubble %s --out o", cases[i][0]));
    }
}

static void a_scene_with_the_name_of_an_output_is_kept(void **state) {
    (void)state;
    write_text("a.lua", ONE_SECOND("") TOWER);
    const char *const cases[][2] = {
        {"run", "frames.csv"}, {"test", "summary.md"}, {"verify --preset off", "verify.json"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        shell_expect(0, "cp a.lua %s", cases[i][1]);
        assert_spares(cases[i][1], pool_format(&scratch_memory, "rubble %s %s --no-render --out .",
                                               cases[i][0], cases[i][1]));
    }
}

static void results_never_take_the_place_of_baselines(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("") TOWER);
    shell_expect(1, "rubble test s --out o");
    assert_spares("o/a/high/outcome.json", "rubble test s --baselines o --out ./o/");
    assert_spares("o/a/high/outcome.json", "rubble approve o --baselines o");
    assert_spares("o/a/high/outcome.json",
                  "mkdir s/baselines && ln -s ../../o/a s/baselines && rubble test s --out o");
    assert_spares("o/a/high/outcome.json",
                  "rm -r s/baselines && ln -s ../o s/baselines && rubble test s --out o");
}

static void a_baseline_that_a_scene_reads_is_neither_pruned_nor_updated(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("") TOWER SCREENSHOT("map", ""));
    shell_expect(0, "rubble test s --update");
    write_text("s/a.lua", ON_HILLS("baselines/a/high/map.png") SCREENSHOT("map", ""));
    assert_spares("s/baselines/a/high/map.png", "rubble test s --update");
    write_text("s/a.lua", ON_HILLS("baselines/a/high/map.png"));
    shell_expect(0, "rubble test s --update --prune && cmp s/baselines/a/high/map.png spared");
}

static void reports_of_other_reports_keep_them(void **state) {
    (void)state;
    write_text("a.lua", ONE_SECOND("") TOWER SCREENSHOT("shot", ""));
    shell_expect(
        0,
        "rubble test a.lua --update --out o && rubble bench a.lua --preset low --runs 1 --no-render --out b");
    assert_spares("o/suite.json", "ln -s o shard && rubble merge shard --out o");
    assert_spares("b/bench.json", "rubble merge b --out b/.");
    shell_expect(0, "cp b/bench.json compare.json");
    assert_spares("compare.json", "rubble compare compare.json b --metric work --out .");
    shell_expect(0, "cp b/a/low/run-1.csv summary.md");
    assert_spares("summary.md", "rubble report summary.md --out .");
    assert_spares("o/a/high/shot.png",
                  "rubble diff shard/a/high/shot.png baselines/a/high/shot.png --out o/a/high/shot.png");
    shell_expect(0, "mkdir -p r/review-pictures && cp -r baselines r/review-pictures/old");
    assert_spares("r/review-pictures/old/a/high/shot.png",
                  "rubble review r/review-pictures/old baselines --out r");
}

static void the_older_side_of_a_benchmark_is_kept(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("presets = {'off'}") TOWER);
    const char *bench = "rubble bench s --no-render --runs 1";
    shell_expect(0, "%s --out o && cp s/a.lua o/a", bench);
    assert_spares("o/a/off/run-1.csv",
                  pool_format(&scratch_memory, "%s --against-scenes o/a --out o", bench));
    assert_spares("o/bench.json", pool_format(&scratch_memory, "%s --against-scenes o --out o", bench));
    shell_expect(0, "cp \"$(command -v rubble)\" o/summary.md && chmod +x o/summary.md");
    assert_spares("o/summary.md", pool_format(&scratch_memory, "%s --against o/summary.md --out o", bench));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_replay_keeps_its_log_however_the_path_is_spelt),
        scratch_test(a_picture_that_a_scene_reads_outlives_the_earlier_output),
        scratch_test(no_command_that_runs_a_scene_replaces_a_picture_that_it_reads),
        scratch_test(a_scene_with_the_name_of_an_output_is_kept),
        scratch_test(results_never_take_the_place_of_baselines),
        scratch_test(a_baseline_that_a_scene_reads_is_neither_pruned_nor_updated),
        scratch_test(reports_of_other_reports_keep_them),
        scratch_test(the_older_side_of_a_benchmark_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
