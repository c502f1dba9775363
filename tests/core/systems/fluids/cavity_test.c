#include "core/systems/fluids/cavity.h"

#include "core/geometry/measure.h"
#include "core/geometry/shapes.h"
#include "tests/support/worlds.h"

static void a_level_holds_what_clipping_there_leaves(void **state) {
    (void)state;
    rbl_heap heap = {0};
    rbl_clipper *clipper = rbl_clipper_create(&heap);
    const rbl_polytope *shapes[] = {rbl_shape_box(&heap, rbl_vec(1, 2, 0.1f)), rbl_shape_sphere(&heap, 0.5f),
                                    rbl_shape_cylinder(&heap, 0.3f, 0.9f)};
    rbl_random random = {1};
    for (int i = 0; i < 300; i++) {
        const rbl_polytope *shape = shapes[i % 3];
        rbl_vec3 up = i < 30 ? rbl_vec(0, 1, 0) : rbl_random_direction(&random);
        double whole = rbl_polytope_mass(shape).volume, volume = whole * rbl_random_range(&random, 0.001f, 1);
        double level = rbl_cavity_level(shape, up, volume, rbl_random_range(&random, -2, 2));
        rbl_clipper_load(clipper, shape);
        assert_true(rbl_clipper_cut(clipper, (rbl_plane){up, (float)level}, 0));
        assert_close(rbl_polytope_mass(rbl_clipper_result(clipper)).volume, volume, 1e-5 * whole);
    }
    rbl_heap_release(&heap);
}

static void a_cavity_is_smaller_by_its_walls(void **state) {
    (void)state;
    rbl_heap heap = {0};
    rbl_clipper *clipper = rbl_clipper_create(&heap);
    const rbl_polytope *box = rbl_shape_box(&heap, rbl_vec(1, 2, 3));
    assert_close(rbl_polytope_mass(rbl_cavity_of(clipper, box, 0.1f)).volume, 0.8 * 1.8 * 2.8, 1e-5);
    assert_null(rbl_cavity_of(clipper, box, 0.5f));
    rbl_heap_release(&heap);
}

static uint64_t work_of_a_second(uint32_t drums) {
    rbl_world *world = world_with("off");
    rbl_object_id yard = new_object(world, "yard");
    for (uint32_t i = 0; i < drums; i++) {
        rbl_part_def def = box_def(yard, rbl_vec(1, 1, 1), rbl_vec(2 * (float)i, 0.5f, 0));
        rbl_explosive charge = rbl_explosive_default();
        charge.tnt = 1;
        def.grounded = true;
        def.hollow = rbl_hollow_default();
        def.hollow.contents = rbl_builtin_fluids[0];
        def.explosive = &charge;
        world_add(world, def);
    }
    world_run(world, 0.1);
    rbl_world_take_profile(world);
    world_run(world, 1);
    uint64_t work = rbl_world_take_profile(world).work;
    rbl_world_destroy(world);
    return work;
}

static void sound_containers_cost_nothing(void **state) {
    (void)state;
    assert_int_equal(work_of_a_second(1000), work_of_a_second(1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_holds_what_clipping_there_leaves),
        cmocka_unit_test(a_cavity_is_smaller_by_its_walls),
        cmocka_unit_test(sound_containers_cost_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
