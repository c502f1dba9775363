/// Bursts, plumes and stains.
#include "tests/support/events.h"
#include "tests/support/worlds.h"

static uint32_t count_of(const rbl_world *world, rbl_particle_form form) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < rbl_world_stats(world).particles; i++)
        count += rbl_world_particle(world, i).form == form;
    return count;
}

static void light(rbl_world *world, rbl_vec3 position, float radius) {
    rbl_heat_def torch = {position, radius, 1200, 2, .flame = true};
    assert_true(rbl_world_heat(world, &torch, NULL));
}

static void a_blast_flashes_burns_smokes_and_clears(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    rbl_blast_def blast = rbl_blast_def_default();
    blast.position.y = 2;
    assert_true(rbl_world_blast(world, &blast, NULL));
    assert_int_equal(count_of(world, RBL_FORM_FLASH), 1);
    world_run(world, 0.2);
    assert_int_equal(count_of(world, RBL_FORM_FLASH), 0);
    assert_true(count_of(world, RBL_FORM_FLAME) > 10);
    world_run(world, 1.5);
    assert_int_equal(count_of(world, RBL_FORM_FLAME), 0);
    assert_true(count_of(world, RBL_FORM_CLOUD) > 10);
    world_run(world, 3);
    assert_int_equal(rbl_world_stats(world).particles, 0);

    blast.visual = false;
    assert_true(rbl_world_blast(world, &blast, NULL));
    assert_int_equal(rbl_world_stats(world).particles, 0);
    rbl_world_destroy(world);
}

static void bits_go_their_way_in_numbers_that_the_preset_sets(void **state) {
    (void)state;
    const struct {
        const char *preset;
        uint32_t count;
    } cases[] = {{"low", 0}, {"medium", 30}, {"high", 50}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rbl_world *world = world_with(cases[i].preset);
        world_emit(world, (rbl_event){RBL_EVENT_DEBRIS, .kind = RBL_BITS_CHIPS, .count = 50,
                                      .position = {0, 5, 0}, .direction = {1, 0, 0}, .speed = 4});
        world_run(world, 0.1);
        assert_in_range(rbl_world_stats(world).particles, cases[i].count, cases[i].count + (i == 1));
        for (uint32_t k = 0; k < cases[i].count; k++)
            assert_true(rbl_world_particle(world, k).pose.position.x > 0);
        rbl_world_destroy(world);
    }
}

/// The mean number of flames over a second, once a plank is well alight.
static double flames_at_rate(float rate, const char *cap) {
    rbl_world *world = world_with("high");
    world_set(world, "max_particles", cap);
    rbl_rules rules = rbl_rules_default();
    rules.rate = rate;
    assert_true(rbl_world_set_rules(world, &rules, NULL));
    rbl_part_id plank =
        grounded_box(world, new_object(world, "a"), "wood", rbl_vec(4, 4, 0.05f), rbl_vec(0, 2, 0));
    light(world, rbl_vec(0, 2, 0), 5);
    world_run(world, 5);
    assert_true(rbl_world_part_heat(world, plank).burning > 0);
    double sum = 0;
    for (int i = 0; i < 10; i++) {
        world_run(world, 0.2);
        sum += count_of(world, RBL_FORM_FLAME);
        assert_true(rbl_world_stats(world).particles <= rbl_world_settings(world)->max_particles);
    }
    assert_true(rbl_world_extinguish(world, &(rbl_extinguish_def){{0, 2, 0}, 5}, NULL));
    world_run(world, 1);
    assert_int_equal(count_of(world, RBL_FORM_FLAME), 0);
    rbl_world_destroy(world);
    return sum / 10;
}

static void a_fire_has_as_many_flames_at_any_rate_and_keeps_to_the_cap(void **state) {
    (void)state;
    double slow = flames_at_rate(30, "4000");
    assert_true(slow > 10);
    assert_close(flames_at_rate(240, "4000"), slow, 0.25 * slow);
    assert_in_range(flames_at_rate(60, "30"), 1, 7);
}

static rbl_event drip_at(rbl_part_id part, float x) {
    return (rbl_event){RBL_EVENT_DRIP, .part = part, .position = {x, 3, 0}, .mass = 0.9f};
}

static void drips_gather_in_a_puddle_that_holds_their_volume_and_falls_with_its_floor(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    rbl_object_id object = new_object(world, "a");
    rbl_part_id wax = grounded_box(world, object, "wax", rbl_vec(1, 1, 1), rbl_vec(0, 3, 0));
    rbl_part_id table = grounded_box(world, object, "stone", rbl_vec(2, 1, 2), rbl_vec(0, 0.5f, 0));
    for (int i = 0; i < 5; i++) world_emit(world, drip_at(wax, 0.01f * (float)i));
    assert_int_equal(rbl_world_stain_count(world), 1);
    rbl_stain_view puddle = rbl_world_stain(world, 0);
    assert_close(RBL_PI * puddle.radius * puddle.radius * puddle.height, 0.005, 1e-6);
    assert_close(puddle.position.y, 1, 1e-5);

    world_break(world, table);
    world_run(world, 0.1);
    assert_close(rbl_world_stain(world, 0).position.y, 0, 1e-5);
    assert_true(rbl_world_restore(world, object, NULL));
    assert_int_equal(rbl_world_stain_count(world), 0);
    rbl_world_destroy(world);
}

static void a_drip_leaves_its_part_and_ends_on_the_floor(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    rbl_part_id wax =
        grounded_box(world, new_object(world, "a"), "wax", rbl_vec(0.2f, 0.2f, 0.2f), rbl_vec(0, 3, 0));
    world_emit(world, drip_at(wax, 0));
    world_run(world, 0.5);
    assert_close(rbl_world_particle(world, 0).pose.position.y, 3 - 9.81 * 0.5 * 0.5 / 2, 0.15);
    world_run(world, 0.4);
    assert_int_equal(rbl_world_stats(world).particles, 0);
    rbl_world_destroy(world);
}

static void past_the_cap_the_stalest_stain_goes(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    world_set(world, "max_stains", "2");
    rbl_part_id wax = grounded_box(world, new_object(world, "a"), "wax", rbl_vec(1, 1, 1), rbl_vec(0, 3, 0));
    for (const float *x = (const float[]){1, 3, 1, 5, 0}; *x > 0; x++) world_emit(world, drip_at(wax, *x));
    assert_int_equal(rbl_world_stain_count(world), 2);
    assert_close(rbl_world_stain(world, 0).position.x, 1, 1e-5);
    assert_close(rbl_world_stain(world, 1).position.x, 5, 1e-5);
    rbl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blast_flashes_burns_smokes_and_clears),
        cmocka_unit_test(bits_go_their_way_in_numbers_that_the_preset_sets),
        cmocka_unit_test(a_fire_has_as_many_flames_at_any_rate_and_keeps_to_the_cap),
        cmocka_unit_test(drips_gather_in_a_puddle_that_holds_their_volume_and_falls_with_its_floor),
        cmocka_unit_test(a_drip_leaves_its_part_and_ends_on_the_floor),
        cmocka_unit_test(past_the_cap_the_stalest_stain_goes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
