/// Events wait for their readers.

#include "core/world/world.h"
#include "tests/support/saves.h"
#include "tests/support/worlds.h"

static void step(rbl_world *world, uint32_t steps) {
    while (steps--) assert_true(rbl_world_step(world, NULL));
}

static rbl_part_id add_post(rbl_world *world) {
    return grounded_box(world, new_object(world, "post"), "concrete", rbl_vec(2, 1, 0.2f),
                        rbl_vec(0, 0.5f, 0));
}

/// Each makes one event.
static void tap(rbl_world *world, rbl_part_id part, uint32_t times) {
    while (times--) world_hit(world, part, 0, rbl_vec(0, 0, 1));
}

static void a_late_reader_gets_what_a_prompt_one_does_and_reading_changes_nothing(void **state) {
    (void)state;
    rbl_world *read = world_with("low"), *unread = world_with("low");
    build_hut(read), build_hut(unread);
    world_blast(read, rbl_vec(0, 1, 1), 3, 20), world_blast(unread, rbl_vec(0, 1, 1), 3, 20);
    step(unread, 100);
    uint64_t late = 0, prompt = 0;
    rbl_events all = rbl_world_events(unread, &late);
    assert_true(all.count > 10 && all.missed == 0 && all.items[0].step == 0);
    for (int i = 0; i < 100; i++) {
        step(read, 1);
        uint64_t before = prompt;
        rbl_events events = rbl_world_events(read, &prompt);
        assert_true(prompt <= late);
        if (events.count)
            assert_memory_equal(events.items, all.items + before, events.count * sizeof(rbl_event));
    }
    assert_int_equal(prompt, late);
    assert_int_equal(rbl_world_hashes(read).state, rbl_world_hashes(unread).state);
    rbl_world_destroy(read), rbl_world_destroy(unread);
}

static void past_the_bound_each_reader_is_told_what_it_missed(void **state) {
    (void)state;
    rbl_world *world = world_keeping("off", 10);
    tap(world, add_post(world), 25);
    step(world, RBL_EVENT_STEPS);
    assert_int_equal(rbl_world_events(world, &(uint64_t){0}).count, 25);
    step(world, 1);
    for (uint64_t start = 0; start <= 30; start += 5) {
        uint64_t seen = start;
        rbl_events events = rbl_world_events(world, &seen);
        assert_int_equal(events.missed, start < 15 ? 15 - start : 0);
        assert_int_equal(events.count + events.missed, start < 25 ? 25 - start : 0);
        assert_int_equal(seen, 25);
    }
    rbl_world_destroy(world);
}

static void memory_levels_off_when_nobody_reads(void **state) {
    (void)state;
    rbl_world *world = world_keeping("off", 100);
    rbl_part_id post = add_post(world);
    size_t bytes = 0;
    for (uint32_t i = 1; i <= 1000; i++) {
        tap(world, post, 3);
        step(world, 1);
        if (i == 100) bytes = rbl_world_memory(world).bytes;
    }
    assert_int_equal(rbl_world_memory(world).bytes, bytes);
    rbl_events events = rbl_world_events(world, &(uint64_t){0});
    assert_true(events.count == 100 && events.missed == 2900);
    for (uint32_t i = 0; i < events.count; i++) assert_int_equal(events.items[i].step, (2900 + i) / 3);
    rbl_world_destroy(world);
}

static void carve(rbl_world *world) {
    rbl_carve_def def = rbl_carve_def_default();
    def.pose.position = rbl_vec(0.4f, 0.5f, 0);
    def.radius = 0.2f;
    assert_true(rbl_world_carve(world, &def, NULL));
}

/// The id of a piece that an old event named now belongs to a new piece.
static rbl_world *world_with_a_reused_id(uint64_t *place, rbl_part_id *reused) {
    rbl_world *world = world_with("off");
    rbl_part_id post = add_post(world);
    carve(world);
    rbl_events events = rbl_world_events(world, &(uint64_t){0});
    for (*place = 0; events.items[*place].part.index == post.index;) assert_true(++*place < events.count);
    *reused = events.items[*place].part;
    assert_true(rbl_world_restore(world, rbl_world_part(world, post).object, NULL));
    step(world, 3);
    carve(world);
    assert_false(rbl_world_part(world, *reused).discarded);
    return world;
}

static void an_old_event_never_names_the_next_owner_of_an_id(void **state) {
    (void)state;
    uint64_t place;
    rbl_part_id reused;
    rbl_world *world = world_with_a_reused_id(&place, &reused);
    for (int reading = 0; reading < 2; reading++) {
        rbl_part_id named = rbl_world_events(world, &(uint64_t){place}).items->part;
        assert_int_not_equal(named.index, reused.index);
        assert_true(rbl_world_part(world, named).discarded);
        rbl_sounds sounds;
        rbl_world_event_sounds(world, &(rbl_event){RBL_EVENT_FRACTURE, .part = named}, &sounds);
        assert_int_equal(sounds.count, 1);
        assert_string_equal(sounds.keys[0], "impact");
    }
    rbl_world_destroy(world);
}

static void a_loaded_world_has_the_same_events_whether_or_not_they_were_read(void **state) {
    (void)state;
    uint64_t place;
    rbl_part_id reused;
    rbl_world *world = world_with_a_reused_id(&place, &reused), *copy = copy_world(world);
    rbl_events ours = rbl_world_events(world, &(uint64_t){0}),
               theirs = rbl_world_events(copy, &(uint64_t){0});
    assert_true(ours.count == theirs.count && !theirs.missed);
    for (uint32_t i = 0; i < ours.count; i++) {
        assert_true(ours.items[i].type == theirs.items[i].type && ours.items[i].step == theirs.items[i].step);
        for (const rbl_field *field = rbl_event_fields(ours.items[i].type); field->name; field++)
            assert_memory_equal((const char *)&ours.items[i] + field->offset,
                                (const char *)&theirs.items[i] + field->offset, rbl_event_field_size(field));
    }
    assert_true(rbl_world_part(copy, theirs.items[place].part).discarded);
    rbl_world_destroy(world), rbl_world_destroy(copy);
}

static void damaged_events_are_refused_or_harmless(void **state) {
    (void)state;
    rbl_world *world = world_with("off");
    tap(world, add_post(world), 500);
    step(world, 1);
    assert_damage_is_survived(world, 1, 300);
    rbl_world_destroy(world);
}

static void the_validator_finds_lost_events(void **state) {
    (void)state;
    rbl_world *world = world_with("off");
    tap(world, add_post(world), 2);
    assert_true(rbl_world_validate(world, NULL));
    world->kept_events.expired++;
    rbl_error error;
    assert_false(rbl_world_validate(world, &error));
    assert_refusal(&error, RBL_BAD_INPUT, "kept events");
    rbl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_late_reader_gets_what_a_prompt_one_does_and_reading_changes_nothing),
        cmocka_unit_test(past_the_bound_each_reader_is_told_what_it_missed),
        cmocka_unit_test(memory_levels_off_when_nobody_reads),
        cmocka_unit_test(an_old_event_never_names_the_next_owner_of_an_id),
        cmocka_unit_test(a_loaded_world_has_the_same_events_whether_or_not_they_were_read),
        cmocka_unit_test(damaged_events_are_refused_or_harmless),
        cmocka_unit_test(the_validator_finds_lost_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
