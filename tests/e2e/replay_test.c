#include "tests/e2e/support.h"

#define WORLD                                                                                   \
    "scene { duration = 1 }\n"                                                                  \
    "local o = object { name = 'tower' }\n"                                                     \
    "o:box { name = 'foot', size = {1, 1, 1}, position = {0, 0.5, 0}, grounded = true }\n"      \
    "o:box { name = 'neck', size = {0.5, 2, 0.5}, position = {0, 2, 0}, material = 'brick' }\n" \
    "local head = o:box { name = 'head', size = {1, 1, 1}, position = {0, 3.5, 0} }\n"

#define BLOWS                                                                                       \
    "hit { target = 'foot', damage = 0.1, from = {3, 1, 0.3} }\n"                                   \
    "carve { time = 0.1, position = {0.2, 2, 0}, size = {0.3, 0.3, 2}, rotation = {10, 20, 30} }\n" \
    "at(0.2, function() for _, piece in ipairs(parts { name = 'neck' }) do\n"                       \
    "  hit { target = piece, damage = 20 * math.random() } end end)\n"                              \
    "blast { time = 0.3, position = {0.4, 2, 0}, radius = 0.9 }\n"                                  \
    "on('detach', function() push { target = head, impulse = {900, 0, 1 / 3} } end)\n"

static const char *outcome_of(const char *arguments) {
    shell_result run = shell_expect(0, "rubble run %s --no-render --out o", arguments);
    assert_string_equal(run.err, "");
    return json_text_at(read_json("o/result.json"), "hash.outcome");
}

static const char *record(const char *scene) {
    write_text("server.lua", scene);
    const char *outcome = outcome_of("server.lua");
    shell_expect(0, "cp o/events.jsonl log.jsonl");
    return outcome;
}

static void a_client_that_only_builds_reaches_the_outcome_of_the_server(void **state) {
    (void)state;
    const char *outcome = record(WORLD BLOWS);
    write_text("client.lua", WORLD);
    assert_string_not_equal(outcome_of("client.lua"), outcome);
    assert_string_equal(outcome_of("client.lua --replay log.jsonl --preset low"), outcome);
    assert_string_equal(read_text("o/events.jsonl"), read_text("log.jsonl"));
}

static void the_actions_of_the_log_stand_in_for_those_of_the_scene(void **state) {
    (void)state;
    const char *outcome = record(WORLD BLOWS);
    write_text("other.lua", WORLD "destroy { time = 0.1, target = 'foot' }");
    assert_string_equal(outcome_of("other.lua --replay log.jsonl"), outcome);
    assert_string_equal(outcome_of("server.lua --replay log.jsonl"), outcome);
}

static void a_scene_sees_each_action_where_it_asks_for_it(void **state) {
    (void)state;
    const char *outcome = record(WORLD "local function check() local before = head:health()\n"
                                       "  hit { target = head } expect.equal(head:health(), before - 1) end\n"
                                       "check() at(0.5, check) finish(check) finish(check)");
    assert_string_equal(outcome_of("server.lua --replay log.jsonl"), outcome);
}

static void every_kind_of_action_survives_the_log(void **state) {
    (void)state;
    const char *outcome = outcome_of("$PROJECT/tests/checks/mixed.lua");
    shell_expect(0, "cp o/events.jsonl log.jsonl");
    assert_string_equal(outcome_of("$PROJECT/tests/checks/mixed.lua --replay log.jsonl"), outcome);
}

static void a_line_without_shielding_means_none_as_it_always_has(void **state) {
    (void)state;
    const char *shielded = record(WORLD "blast { position = {0, 0.5, 1}, tnt = 0.02 }");
    assert_contains(read_text("log.jsonl"), "\"shielding\":true");
    const char *open = record(WORLD "blast { position = {0, 0.5, 1}, tnt = 0.02, shielding = false }");
    assert_string_not_equal(open, shielded);
    write_text("log.jsonl",
               "{\"type\":\"action\",\"step\":0,\"action\":\"blast\",\"position\":[0,0.5,1],\"tnt\":0.02}\n");
    assert_string_equal(outcome_of("server.lua --replay log.jsonl"), open);
}

static void the_sign_of_a_zero_is_no_part_of_an_action(void **state) {
    (void)state;
    const char *outcome =
        record(WORLD "shoot { from = -vec(0, -3.5, -5), direction = -vec(0, 0, 1), energy = 500 }\n"
                     "blast { position = -vec(0, -2, 0), radius = 0.3 }");
    assert_string_equal(outcome_of("server.lua --replay log.jsonl"), outcome);
}

static void a_log_that_an_editor_saved_gives_the_same(void **state) {
    (void)state;
    const char *outcome = record(WORLD BLOWS);
    shell_expect(
        0, "{ printf '\\357\\273\\277'; grep '\"action\"' log.jsonl | sed 's/$/\\r\\n/'; } > saved.jsonl");
    write_text("client.lua", WORLD);
    assert_string_equal(outcome_of("client.lua --replay saved.jsonl"), outcome);
    shell_expect(0, "sed '/\"action\"/!s/}$/, \"note\": 1}\\r/' log.jsonl >noted.jsonl");
    assert_string_equal(outcome_of("client.lua --replay noted.jsonl"), outcome);
}

static void a_run_that_departs_from_the_log_says_where(void **state) {
    (void)state;
    record(WORLD "hit { time = 0.5, target = head, damage = 4 }");
    write_text("weak.lua", WORLD "at(0.1, function() o = object { velocity = {0, -30, 0} }\n"
                                 "  o:box { size = {1, 1, 1}, position = {5, 1, 0} } end)");
    assert_contains(shell_expect(1, "rubble run weak.lua --replay log.jsonl --no-render --out o").err,
                    "log.jsonl:3: from here on");
    assert_int_equal(json_number_at(read_json("o/result.json"), "replay_departs_at"), 3);
    assert_string_equal(json_text_at(read_json("o/result.json"), "status"), "failed");
}

static void events_of_the_same_type_and_step_must_also_be_the_same(void **state) {
    (void)state;
    record(WORLD "hit { time = 0.5, target = head, damage = 1 }");
    shell_expect(1, "sed 's/3.5, 0}/3.5, 0}, durability = 50/' server.lua >tough.lua && rubble run tough.lua "
                    "--no-render --replay log.jsonl");
    record(WORLD);
    write_text("busy.lua",
               WORLD "object { velocity = {0, -30, 0} }:box { size = {1, 1, 1}, position = {5, 1, 0} }");
    shell_expect(1, "rubble run busy.lua --no-render --replay log.jsonl");
}

static void the_log_gives_the_seed_and_one_without_it_still_replays(void **state) {
    (void)state;
    write_text("server.lua", WORLD BLOWS);
    const char *outcome = outcome_of("server.lua --seed 9007199254740993");
    shell_expect(0, "cp o/events.jsonl log.jsonl && tail -n +2 log.jsonl >old.jsonl");
    assert_string_equal(outcome_of("server.lua --replay log.jsonl"), outcome);
    assert_string_equal(outcome_of("server.lua --replay old.jsonl --seed 9007199254740993"), outcome);
    assert_contains(shell_expect(1, "rubble run server.lua --no-render --replay log.jsonl --seed 2").err,
                    "log.jsonl:1: ");
    assert_contains(
        shell_expect(
            2, "sed '1s/\"9[0-9]*\"/-1/' log.jsonl >bad.jsonl; rubble run server.lua --replay bad.jsonl")
            .err,
        "bad.jsonl:1: seed");
}

static void a_bad_log_is_refused_by_line_and_field(void **state) {
    (void)state;
    write_text("client.lua", WORLD);
    write_text("empty.jsonl", "");
    assert_contains(shell_expect(0, "rubble run client.lua --replay empty.jsonl --no-render").err,
                    "no actions");
    const char *const cases[][2] = {
        {"\"step\":1,\"action\":\"hit\",\"target\":\"tower/arm/1\"}",
         "hit: target: the scene has no part 'tower/arm/1'"},
        {"\"step\":1,\"action\":\"hit\"}", "missing field 'target'"},
        {"\"step\":1,\"action\":\"blats\"}", "unknown action 'blats' (did you mean 'blast'?)"},
        {"\"step\":1,\"action\":\"blast\",\"position\":[0,0,0],\"raduis\":1}",
         "unknown field 'raduis' (did you mean 'radius'?)"},
        {"\"step\":1,\"action\":\"blast\",\"position\":[0,0]}", "position must be [x, y, z]"},
        {"\"step\":1,\"action\":\"blast\",\"position\":[0,0,0],\"radius\":-1}",
         "blast: radius must be above 0"},
        {"\"time\":7,\"action\":\"blast\",\"position\":[0,0,0]}",
         "blast: time 7 is past the scene's duration"},
        {"\"step\":3,\"time\":0.1,\"action\":\"blast\",\"position\":[0,0,0]}",
         "blast: step 3 is not at time 0.1"},
        {"\"step\":1,\"act", "not a valid JSON object"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text("bad.jsonl", pool_format(&scratch_memory, "\n{\"type\":\"action\",%s\n", cases[i][0]));
        assert_contains(shell_expect(2, "rubble run client.lua --replay bad.jsonl --no-render").err,
                        pool_format(&scratch_memory, "bad.jsonl:2: %s", cases[i][1]));
    }
}

static void an_empty_log_is_not_that_of_a_scene_that_acts(void **state) {
    (void)state;
    write_text("t.lua",
               "scene { duration = 0.2 } hit { time = 0.1, target = box { size = {1, 1, 1} }, damage = 1 }");
    assert_contains(shell_expect(2, "touch log && rubble run t.lua --no-render --replay log").err,
                    "log:1: hit: the log is empty");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_client_that_only_builds_reaches_the_outcome_of_the_server),
        scratch_test(the_actions_of_the_log_stand_in_for_those_of_the_scene),
        scratch_test(a_scene_sees_each_action_where_it_asks_for_it),
        scratch_test(every_kind_of_action_survives_the_log),
        scratch_test(a_line_without_shielding_means_none_as_it_always_has),
        scratch_test(the_sign_of_a_zero_is_no_part_of_an_action),
        scratch_test(a_log_that_an_editor_saved_gives_the_same),
        scratch_test(a_run_that_departs_from_the_log_says_where),
        scratch_test(events_of_the_same_type_and_step_must_also_be_the_same),
        scratch_test(the_log_gives_the_seed_and_one_without_it_still_replays),
        scratch_test(a_bad_log_is_refused_by_line_and_field),
        scratch_test(an_empty_log_is_not_that_of_a_scene_that_acts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
