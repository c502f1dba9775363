/// Objects that are made in play and removed give back what they held.
#include <stdio.h>

#include "core/world/world.h"
#include "tests/support/mirror.h"
#include "tests/support/saves.h"
#include "tests/support/worlds.h"

enum { SALVO = 128, SALVOS_KEPT = RBL_REMOVED_OBJECTS_KEPT / SALVO };

/// Each has names of its own, and one of the things that a module keeps a record of.
static rbl_object_id spawn(rbl_world *world, uint32_t number) {
    char name[32];
    snprintf(name, sizeof name, "shell %u", number);
    rbl_object_id object = new_object(world, name);
    rbl_part_def def = box_def(object, rbl_vec(0.3f, 0.3f, 0.3f), rbl_vec((float)(number % SALVO), 5, 0));
    def.name = name;
    def.tags = (const char *[]){name, "shell"};
    def.tag_count = 2;
    rbl_explosive charge = rbl_explosive_default();
    charge.tnt = 1;
    if (number % 5 == 1) def.explosive = &charge;
    def.layers.coat.present = number % 5 == 2;
    if (number % 5 == 3) {
        def.hollow = rbl_hollow_default();
        def.hollow.wall = 0.01f;
    }
    rbl_part_id part = world_add(world, def);
    assert_int_equal(rbl_world_container(world, part, &(rbl_container_info){0}), number % 5 == 3);
    return object;
}

/// Returns the first of the objects, which have consecutive ids.
static rbl_object_id fire_salvos(rbl_world *world, uint32_t first, uint32_t count) {
    rbl_object_id oldest = {0}, shells[SALVO];
    for (uint32_t salvo = first; salvo < first + count; salvo++) {
        for (uint32_t i = 0; i < SALVO; i++) shells[i] = spawn(world, salvo * SALVO + i);
        if (!oldest.index) oldest = shells[0];
        assert_true(rbl_world_step(world, NULL));
        for (uint32_t i = 0; i < SALVO; i++) assert_true(rbl_world_remove(world, shells[i], NULL));
    }
    return oldest;
}

static rbl_world *started_world(void) {
    rbl_world *world = world_with("high");
    assert_true(rbl_world_step(world, NULL));
    return world;
}

static void memory_and_ids_level_off(void **state) {
    (void)state;
    rbl_world *world = started_world();
    fire_salvos(world, 100, 2 * SALVOS_KEPT);
    size_t bytes = rbl_world_memory(world).bytes;
    uint32_t ids = rbl_world_part_count(world);
    fire_salvos(world, 200, 4 * SALVOS_KEPT);
    assert_int_equal(rbl_world_part_count(world), ids);
    assert_in_range(rbl_world_memory(world).bytes, 0, bytes + bytes / 100);
    rbl_stats stats = rbl_world_stats(world);
    assert_close(stats.mass_lost / stats.mass_built, 1, 1e-9);
    assert_true(rbl_world_validate(world, NULL));
    rbl_world_destroy(world);
}

static void an_old_id_is_an_error_and_never_another_object(void **state) {
    (void)state;
    rbl_world *world = started_world();
    rbl_object_id first = fire_salvos(world, 0, SALVOS_KEPT);
    assert_true(rbl_world_step(world, NULL));
    assert_string_equal(rbl_world_object_name(world, first), "shell 0");
    uint32_t generation = rbl_world_part_generation(world, (rbl_part_id){1});

    rbl_object_id recent = fire_salvos(world, SALVOS_KEPT, 5);
    rbl_error error;
    assert_false(rbl_world_restore(world, first, &error));
    assert_refusal(&error, RBL_BAD_INPUT, "has been forgotten");
    assert_string_equal(rbl_world_object_name(world, first), "");
    assert_true(
        rbl_world_part(world, rbl_world_part_of_generation(world, (rbl_part_id){1}, generation)).discarded);

    assert_true(rbl_world_restore(world, recent, NULL));
    rbl_part_list found;
    assert_true(rbl_world_find_parts(world, &(rbl_part_filter){.tag = "shell"}, &found, NULL));
    assert_int_equal(found.count, 1);
    assert_int_equal(rbl_world_part(world, found.items[0]).object.index, recent.index);
    assert_int_equal(rbl_world_find_object(world, "shell 1024", NULL).index, recent.index);
    rbl_world_destroy(world);
}

static void what_was_built_first_or_restored_since_is_kept(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    rbl_object_id level = spawn(world, 1000000);
    assert_true(rbl_world_step(world, NULL));
    rbl_object_id pooled = spawn(world, 1000001);
    assert_true(rbl_world_remove(world, level, NULL) && rbl_world_remove(world, pooled, NULL) &&
                rbl_world_restore(world, pooled, NULL));
    fire_salvos(world, 0, SALVOS_KEPT + 3);
    assert_true(rbl_world_restore(world, level, NULL) && rbl_world_restore(world, pooled, NULL));
    assert_int_equal(rbl_world_stats(world).parts, 2);
    rbl_world_destroy(world);
}

static void copies_and_mirrors_follow_the_reuse_of_ids(void **state) {
    (void)state;
    rbl_world *world = started_world();
    fire_salvos(world, 0, SALVOS_KEPT + 2);
    rbl_world *copy = copy_world(world);
    mirror drawn = {0};
    for (uint32_t salvo = 50; salvo < 54; salvo++) {
        fire_salvos(world, salvo, 1);
        fire_salvos(copy, salvo, 1);
        spawn(world, 100000 + salvo);
        spawn(copy, 100000 + salvo);
        assert_null(mirror_follow(&drawn, world));
        assert_int_equal(rbl_world_hashes(copy).state, rbl_world_hashes(world).state);
    }
    assert_copies_keep_step(world, 4, 1);
    mirror_free(&drawn);
    rbl_world_destroy(copy);
    rbl_world_destroy(world);
}

/// Has every object that was removed so far forgotten, and the ids of its parts freed.
static void crowd_out(rbl_world *world) {
    for (int i = 0; i < RBL_REMOVED_OBJECTS_KEPT; i++)
        assert_true(rbl_world_remove(world, new_object(world, "empty"), NULL));
    for (int i = 0; i < 2; i++) assert_true(rbl_world_step(world, NULL));
}

static void an_object_that_takes_a_part_after_its_removal_is_kept(void **state) {
    (void)state;
    rbl_world *world = started_world();
    rbl_object_id object = spawn(world, 0);
    assert_true(rbl_world_remove(world, object, NULL));
    rbl_part_id part = grounded_box(world, object, "wood", rbl_vec(1, 1, 1), rbl_vec(0, 0.5f, 0));
    rbl_world_destroy(copy_world(world));
    crowd_out(world);
    assert_int_equal(rbl_world_part(world, part).state, RBL_PART_ATTACHED);
    assert_string_equal(rbl_world_object_name(world, object), "shell 0");
    rbl_world_destroy(world);
}

static void life_rules_go_with_their_object(void **state) {
    (void)state;
    rbl_world *world = started_world();
    rbl_life_rule rule = rbl_life_rule_default();
    assert_true(rbl_world_add_life_rule(world, &rule, NULL));
    for (uint32_t i = 0; i < 2; i++) {
        rule.object = spawn(world, i);
        assert_true(rbl_world_add_life_rule(world, &rule, NULL));
    }
    assert_true(rbl_world_remove(world, rule.object, NULL) && rbl_world_step(world, NULL));
    assert_int_equal(world->debris.life_rules.count, 3);
    crowd_out(world);
    assert_int_equal(world->debris.life_rules.count, 2);
    assert_int_equal(world->debris.life_rules.items[1].object.index, rule.object.index - 1);
    rbl_world_destroy(world);
}

/// Returns the upper of its two parts.
static rbl_part_id add_post(rbl_world *world, rbl_stress_mode stress) {
    rbl_object_def def = rbl_object_def_default();
    def.stress = stress;
    rbl_object_id post = rbl_world_add_object(world, &def, NULL);
    grounded_box(world, post, "wood", rbl_vec(1, 1, 1), rbl_vec(0, 0.5f, 0));
    return loose_box(world, post, "wood", rbl_vec(1, 1, 1), rbl_vec(0, 1.5f, 0));
}

static void a_new_bond_does_not_inherit_a_load(void **state) {
    (void)state;
    rbl_world *world = started_world();
    rbl_part_id old = add_post(world, RBL_STRESS_ON);
    world_run(world, 0.1);
    assert_true(rbl_world_part(world, old).utilisation > 0);
    assert_true(rbl_world_remove(world, rbl_world_part(world, old).object, NULL));
    crowd_out(world);
    rbl_part_id heir = add_post(world, RBL_STRESS_OFF);
    assert_int_equal(heir.index, old.index);
    assert_true(rbl_world_part(world, heir).utilisation == 0);
    rbl_world_destroy(world);
}

static void a_world_that_was_full_has_room_once_it_forgets(void **state) {
    (void)state;
    rbl_world_def def = rbl_world_def_default();
    def.max_parts = RBL_REMOVED_OBJECTS_KEPT + SALVO;
    rbl_world *world = rbl_world_create(&def, NULL);
    assert_true(rbl_world_step(world, NULL));
    fire_salvos(world, 0, SALVOS_KEPT + 1);
    rbl_error error;
    rbl_object_def object = rbl_object_def_default();
    assert_false(rbl_world_add_object(world, &object, &error).index);
    assert_refusal(&error, RBL_OVER_LIMIT, "objects");
    for (int i = 0; i < 2; i++) assert_true(rbl_world_step(world, NULL));
    spawn(world, 100000);
    assert_int_equal(rbl_world_stats(world).parts, 1);
    rbl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_and_ids_level_off),
        cmocka_unit_test(an_old_id_is_an_error_and_never_another_object),
        cmocka_unit_test(what_was_built_first_or_restored_since_is_kept),
        cmocka_unit_test(copies_and_mirrors_follow_the_reuse_of_ids),
        cmocka_unit_test(an_object_that_takes_a_part_after_its_removal_is_kept),
        cmocka_unit_test(life_rules_go_with_their_object),
        cmocka_unit_test(a_new_bond_does_not_inherit_a_load),
        cmocka_unit_test(a_world_that_was_full_has_room_once_it_forgets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
