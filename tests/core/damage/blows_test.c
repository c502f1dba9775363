/// Random blows at random things, against what must always hold.
#include "core/geometry/measure.h"
#include "tests/support/polytope.h"
#include "tests/support/worlds.h"

enum { MATERIALS = 20, THINGS = 8, BLOWS = 60, SEEDS = 12 };

static const rbl_bounds YARD = {{-2, 0.5f, -2}, {2, 2.5f, 2}};

static void add_random_thing(rbl_world *world, rbl_random *random) {
    rbl_vec3 size = rbl_random_point(random, (rbl_bounds){{0.3f, 0.3f, 0.002f}, {3.5f, 2, 0.3f}});
    rbl_part_def def = box_def(new_object(world, "thing"), size, rbl_random_point(random, YARD));
    uint64_t bits = rbl_random_bits(random);
    def.pose.rotation = rbl_quat_from_degrees(rbl_scale(rbl_random_direction(random), bits & 64 ? 90 : 0));
    def.material.index = 1 + (uint32_t)(rbl_random_bits(random) % MATERIALS);
    def.grounded = bits & 1;
    def.layers.coat.present = bits & 2;
    def.layers.rebar.present = bits & 4;
    def.layers.axis = bits & 8 ? RBL_AXIS_Z : RBL_AXIS_NONE;
    if ((bits & 48) == 0) def.shape = RBL_SHAPE_CYLINDER, def.radius = size.y / 2, def.height = size.x;
    world_add(world, def);
}

static void shoot_at_random(rbl_world *world, rbl_random *random) {
    rbl_shoot_def shot = rbl_shoot_def_default();
    rbl_vec3 aim = rbl_random_point(random, YARD);
    shot.direction = rbl_random_direction(random);
    shot.direction.y = -fabsf(shot.direction.y) / 2;
    shot.from = rbl_add_scaled(aim, shot.direction, -4);
    shot.energy = (float)rbl_pow(10, rbl_random_range(random, 1, 5));
    rbl_flight flight;
    assert_true(rbl_world_shoot(world, &shot, &flight, NULL));
    float energy = shot.energy;
    for (uint32_t i = 0; i < flight.hit_count; i++) {
        assert_true(flight.hits[i].energy <= energy && flight.hits[i].depth >= 0);
        energy = flight.hits[i].energy;
        assert_true((energy == 0) == (flight.hits[i].fate == RBL_BULLET_LODGED));
    }
    assert_true(flight.energy == (flight.fate == RBL_BULLET_ESCAPED ? energy : 0));
}

static void swing_at_random(rbl_world *world, rbl_random *random) {
    rbl_swing_def swing = rbl_swing_def_default();
    swing.target.index = 1 + (uint32_t)(rbl_random_bits(random) % rbl_world_part_count(world));
    swing.blow = rbl_random_bits(random) & 1 ? RBL_BLOW_BLUNT : RBL_BLOW_SLASH;
    swing.energy = rbl_random_range(random, 0, 4000);
    swing.has_point = true;
    swing.point = rbl_random_point(random, YARD);
    assert_true(rbl_world_swing(world, &swing, NULL));
}

static void assert_ledger_is_exact(rbl_world *world, double built) {
    rbl_part_list parts;
    assert_true(rbl_world_find_parts(world, &(rbl_part_filter){0}, &parts, NULL));
    double mass = 0;
    for (uint32_t i = 0; i < parts.count; i++) {
        rbl_part_info part = rbl_world_part(world, parts.items[i]);
        mass += enclosed_volume(part.shape) / (1 + part.shape->excess) *
                rbl_world_material(world, part.material)->density;
    }
    rbl_stats stats = rbl_world_stats(world);
    assert_true(stats.mass_built == built && stats.mass_lost >= 0);
    assert_close(stats.mass_present, mass, 1e-5 * built);
    assert_close(stats.mass_present + stats.mass_lost, built, 1e-5 * built);
}

/// Returns the outcome's hash, and adds up the things that were breached.
static uint64_t play(const char *preset, uint64_t seed, uint32_t *breached) {
    rbl_world *world = world_with(preset);
    rbl_random random = {seed};
    for (int i = 0; i < THINGS; i++) add_random_thing(world, &random);
    double built = rbl_world_stats(world).mass_built;
    for (int i = 0; i < BLOWS; i++) {
        shoot_at_random(world, &random);
        if (i % 3 == 0) swing_at_random(world, &random);
        if (i % 20 == 9) world_blast(world, rbl_random_point(&random, YARD), 1, 25);
        if (i % 10 == 9) assert_true(rbl_world_step(world, NULL));
    }
    assert_ledger_is_exact(world, built);
    for (uint32_t id = 1; id <= THINGS; id++)
        *breached += rbl_world_scars(world, (rbl_part_id){id}).stage >= RBL_STAGE_BREACHED;
    uint64_t hash = rbl_world_hashes(world).outcome;
    rbl_world_destroy(world);
    return hash;
}

static void random_blows_keep_energy_mass_and_outcome(void **state) {
    (void)state;
    uint32_t breached = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        uint64_t hash = play("off", seed, &breached);
        if (seed % 4 == 0) assert_int_equal(play("high", seed, &breached), hash);
    }
    assert_true(breached > SEEDS);
}

static void a_shot_counts_the_same_work_among_many_parts(void **state) {
    (void)state;
    uint64_t work[2];
    for (int crowded = 0; crowded < 2; crowded++) {
        rbl_world *world = world_with("off");
        for (int i = 0; i < (crowded ? 500 : 1); i++)
            grounded_box(world, new_object(world, "wall"), "brick", rbl_vec(1, 1, 0.3f),
                         rbl_vec(2 * (float)i, 1, 0));
        rbl_world_take_profile(world);
        rbl_shoot_def shot = {{0, 1, 5}, {0, 0, -1}, 500, 0.009f, 0};
        assert_true(rbl_world_shoot(world, &shot, NULL, NULL));
        work[crowded] = rbl_world_take_profile(world).work;
        rbl_world_destroy(world);
    }
    assert_true(work[0] > 0);
    assert_int_equal(work[0], work[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_blows_keep_energy_mass_and_outcome),
        cmocka_unit_test(a_shot_counts_the_same_work_among_many_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
