#include "core/world/world.h"
#include "tests/support/worlds.h"

static void a_fuse_passes_to_the_pieces_of_a_wall_and_not_to_its_rebar(void **state) {
    (void)state;
    rbl_world *world = world_with("off");
    rbl_explosive charge = rbl_explosive_default();
    charge.radius = 0.01f;
    charge.fireball = 0;
    rbl_part_def def = box_def(new_object(world, "wall"), rbl_vec(3, 2, 0.2f), rbl_vec(0, 1, 0));
    def.grounded = def.layers.rebar.present = true;
    def.explosive = &charge;
    charge.triggers = RBL_TRIGGER_BIT(RBL_TRIGGER_HEATED);
    rbl_part_id wall = world_add(world, def);
    rbl_fuses_light(&world->fuses, wall.index, RBL_TRIGGER_HEATED, RBL_BLOW_HEAT, 0);
    rbl_swing_def swing = rbl_swing_def_default();
    swing.target = wall;
    swing.energy = 3000;
    swing.has_point = true;
    swing.point = rbl_vec(0, 1, 0.1f);
    for (int i = 0; i < 100 && rbl_world_part(world, wall).state != RBL_PART_SPLIT; i++)
        assert_true(rbl_world_swing(world, &swing, NULL));

    uint32_t bars = 0, pieces = 0;
    for (uint32_t i = 1; i <= rbl_world_part_count(world); i++) {
        const rbl_part *part = rbl_part_at(&world->structure, i);
        if (rbl_part_is_present(part)) ++*(part->traits.is_bar ? &bars : &pieces);
    }
    assert_true(bars > 0 && pieces > 1);
    uint64_t seen = 0;
    uint32_t explosions = 0;
    world_run(world, 0.2);
    rbl_events events = rbl_world_events(world, &seen);
    for (uint32_t i = 0; i < events.count; i++) {
        if (events.items[i].type != RBL_EVENT_EXPLODE) continue;
        assert_false(rbl_part_at(&world->structure, events.items[i].part.index)->traits.is_bar);
        explosions++;
    }
    assert_int_equal(explosions, pieces);
    rbl_world_destroy(world);
}

static void the_charges_and_containers_of_forgotten_objects_are_freed(void **state) {
    (void)state;
    rbl_world *world = world_with("off");
    rbl_explosive charge = rbl_explosive_default();
    charge.tnt = 1;
    enum { EACH_STEP = 100, STEPS = 20 };
    for (int step = 0; step < STEPS; step++) {
        assert_true(rbl_world_step(world, NULL));
        for (int i = 0; i < EACH_STEP; i++) {
            rbl_part_def shell = box_def(new_object(world, "shell"), rbl_vec(1, 1, 1), rbl_vec(0, 5, 0));
            shell.hollow = rbl_hollow_default();
            shell.explosive = &charge;
            world_add(world, shell);
            assert_true(rbl_world_remove(world, shell.object, NULL));
        }
    }
    world_run(world, 0.1);
    assert_int_equal(world->fuses.charges.count, RBL_REMOVED_OBJECTS_KEPT);
    assert_int_equal(world->fluids.containers.count, RBL_REMOVED_OBJECTS_KEPT);
    assert_int_equal(world->fluids.kinds.count, 1);
    assert_true(rbl_world_validate(world, NULL));
    rbl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fuse_passes_to_the_pieces_of_a_wall_and_not_to_its_rebar),
        cmocka_unit_test(the_charges_and_containers_of_forgotten_objects_are_freed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
