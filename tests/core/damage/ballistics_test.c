#include "core/damage/causes/ballistics.h"

#include "core/dynamics/ground.h"
#include "core/dynamics/ground_ray.h"
#include "tests/support/worlds.h"

static const rbl_projectile PISTOL = {0.009f, 0.008f};

static const rbl_material *material_named(const rbl_world *world, const char *name) {
    return rbl_world_material(world, rbl_world_find_material(world, name, NULL));
}

/// Newton's law in small steps of distance, with the force as Poncelet gives it.
static double energy_by_steps(const rbl_material *material, double energy, double thickness) {
    enum { STEPS = 20000 };
    double area = RBL_PI * PISTOL.caliber * PISTOL.caliber / 4;
    for (int i = 0; i < STEPS && energy > 0; i++) {
        double speed_squared = 2 * energy / PISTOL.mass;
        double pressure = material->blows.bullet_resistance * material->compressive;
        energy -= area * (pressure + material->density * speed_squared / 2) * thickness / STEPS;
    }
    return energy;
}

static void penetration_follows_newtons_law_in_every_material(void **state) {
    (void)state;
    rbl_world *world = world_with("off");
    const rbl_material *material;
    for (uint32_t id = 1; (material = rbl_world_material(world, (rbl_material_id){id})); id++) {
        rbl_penetration lodged = rbl_penetrate(material, PISTOL, 500, 1000);
        assert_true(lodged.energy == 0);
        assert_close(energy_by_steps(material, 500, lodged.depth), 0, 0.5);
        assert_close(rbl_penetrate(material, PISTOL, 500, lodged.depth / 3).energy,
                     energy_by_steps(material, 500, lodged.depth / 3), 0.1);
    }
    rbl_world_destroy(world);
}

static void a_dent_stretches_the_sheet_by_its_work(void **state) {
    (void)state;
    enum { RINGS = 10000 };
    rbl_world *world = world_with("off");
    const rbl_material *steel = material_named(world, "steel");
    const double radius = 0.1, thickness = 0.002, work = 20, width = radius / RINGS;
    double depth = rbl_dent_depth(steel, (float)work, (float)radius, (float)thickness), stretch = 0;
    for (int ring = 0; ring < RINGS; ring++) {
        double share = (ring + 0.5) / RINGS, slope = 4 * depth * share * (1 - share * share) / radius;
        stretch += 2 * RBL_PI * share * radius * width * (sqrt(1 + slope * slope) - 1);
    }
    assert_close(stretch * thickness * steel->compressive, work, 0.01 * work);
    assert_true(rbl_dent_depth(material_named(world, "glass"), 20, 0.1f, 0.002f) == 0);
    rbl_world_destroy(world);
}

static bool is_under(const rbl_ground_def *ground, rbl_vec3 point, float by) {
    return point.y < rbl_ground_height(ground, point.x, point.z) - by;
}

static void a_ray_meets_hills_where_a_walk_along_it_does(void **state) {
    (void)state;
    enum { COLUMNS = 7, ROWS = 5, RAYS = 500, PACES = 2000 };
    const float reach = 20;
    rbl_random random = {3};
    float heights[COLUMNS * ROWS];
    for (int i = 0; i < COLUMNS * ROWS; i++) heights[i] = rbl_random_range(&random, -1, 1);
    rbl_ground_def ground = {true, .heights = heights, COLUMNS, ROWS, 1.5f};
    int hits = 0;
    for (int i = 0; i < RAYS; i++) {
        rbl_vec3 from = rbl_random_point(&random, (rbl_bounds){{-8, 1, -8}, {8, 2, 8}}), normal;
        rbl_vec3 way = rbl_normalize(rbl_mul(rbl_random_direction(&random), rbl_vec(1, 0.3f, i % 5 ? 1 : 0)));
        float distance = reach;
        if (rbl_ground_raycast(&ground, from, way, reach, &distance, &normal)) {
            rbl_vec3 point = rbl_add_scaled(from, way, distance);
            assert_close(point.y, rbl_ground_height(&ground, point.x, point.z), 1e-4);
            assert_true(rbl_dot(normal, way) < 0);
            hits++;
        }
        for (int pace = 0; pace < PACES; pace++)
            assert_false(is_under(&ground, rbl_add_scaled(from, way, distance * (float)pace / PACES), 1e-4f));
    }
    assert_in_range(hits, RAYS / 5, RAYS / 2 + RAYS / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(penetration_follows_newtons_law_in_every_material),
        cmocka_unit_test(a_dent_stretches_the_sheet_by_its_work),
        cmocka_unit_test(a_ray_meets_hills_where_a_walk_along_it_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
