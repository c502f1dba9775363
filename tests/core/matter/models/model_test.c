#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "core/geometry/measure.h"
#include "rubble/rubble.h"
#include "tests/core/matter/models/meshes.h"

static const char TABLE[] = "#...# ..... #...#/#...# ..... #...#/##### ##### #####";
static const char FRAME[] = "##### #...# #...# #####";
static const char CHAIR[] = "#..# .... .... #..#/#..# .... .... #..#/#### #### #### ####/#..#/####";
static const char BIN[] = "#### #### #### ####/#### #..# #..# ####/#### #..# #..# ####";
static const char VAULT[] = "#### #### ####/#### #..# ####/#### #### ####";
static const char ELL[] = "#### #... #...";

static test_mesh mesh;
static rbl_mesh mesh_def;
static rbl_paint paint;
static rbl_model_def def;
static rbl_model *model;
static rbl_world *world;
static rbl_error error;

static int start(void **state) {
    (void)state;
    mesh.count = 0;
    mesh_def = (rbl_mesh){.vertices = mesh.vertices, mesh.triangles};
    paint = (rbl_paint){.color = {1, 1, 1}};
    def = rbl_model_def_default();
    def.meshes = &mesh_def, def.paints = &paint;
    def.mesh_count = def.paint_count = 1;
    return 0;
}

static int finish(void **state) {
    (void)state;
    rbl_model_destroy(model), rbl_world_destroy(world);
    model = NULL, world = NULL;
    return 0;
}

static bool make(void) {
    finish(NULL);
    mesh_def.triangle_count = mesh.count, mesh_def.vertex_count = 3 * mesh.count;
    return (model = rbl_model_create(&def, &error));
}

/// Builds the mesh's parts with the first one grounded, and returns their volume.
static double build(void) {
    if (!make()) fail_msg("%s", error.message);
    rbl_world_def world_def = rbl_world_def_default();
    rbl_object_def object = rbl_object_def_default();
    world = rbl_world_create(&world_def, &error);
    rbl_part_def part = rbl_part_def_default();
    part.object = rbl_world_add_object(world, &object, &error);
    part.shape = RBL_SHAPE_HULL;
    double volume = 0;
    for (const rbl_model_part *made = model->parts; made < model->parts + model->part_count; made++) {
        part.points = made->points, part.point_count = made->point_count,
        part.skin = made->skin.triangle_count ? &made->skin : NULL;
        part.pose.position = made->position;
        part.grounded = made == model->parts;
        rbl_part_id id = rbl_world_add_part(world, &part, &error);
        if (!id.index) fail_msg("%s", error.message);
        volume += rbl_world_part(world, id).volume;
    }
    return volume;
}

static uint32_t loose_parts(void) { return rbl_world_stats(world).loose; }

static float distance_to_parts(rbl_vec3 point) {
    float least = FLT_MAX;
    for (rbl_part_id id = {1}; id.index <= model->part_count; id.index++) {
        rbl_part_info part = rbl_world_part(world, id);
        rbl_vec3 own = rbl_pose_unapply(part.pose, point);
        least = rbl_min(least, rbl_distance(own, rbl_polytope_nearest(part.shape, own)));
    }
    return least;
}

/// Every vertex is near a part, and every part's surface is near the true solid, whose distance is given.
static void assert_follows(float (*distance_to_solid)(rbl_vec3), float slack) {
    for (uint32_t i = 0; i < 3 * mesh.count; i += 7)
        assert_true(distance_to_parts(mesh.vertices[i].position) <= slack);
    rbl_random random = rbl_random_stream(1, "test");
    for (rbl_part_id id = {1}; id.index <= model->part_count; id.index++) {
        rbl_part_info part = rbl_world_part(world, id);
        for (uint32_t i = 0; i < 300; i++) {
            rbl_vec3 a = part.shape->vertices[rbl_random_bits(&random) % part.shape->vertex_count];
            rbl_vec3 b = part.shape->vertices[rbl_random_bits(&random) % part.shape->vertex_count];
            float distance = distance_to_solid(rbl_pose_apply(part.pose, rbl_lerp(a, b, (float)(i % 9) / 8)));
            if (distance > slack) fail_msg("a part strays by %g, and may by %g", distance, slack);
        }
    }
    assert_int_equal(loose_parts(), 0);
}

static void assert_is_cubes(const char *picture, uint32_t most_parts, rbl_quat turn) {
    for (uint32_t i = 0; i < 3 * mesh.count; i++)
        mesh.vertices[i].position = rbl_rotate(turn, mesh.vertices[i].position);
    double volume = build(), cubes = 0;
    for (int i = 0; i < 6 * 6 * 6; i++) {
        int x = i % 6, y = i / 6 % 6, z = i / 36;
        float distance =
            distance_to_parts(rbl_rotate(turn, rbl_vec((float)x + 0.5f, (float)y + 0.5f, (float)z + 0.5f)));
        cubes += cubes_hold(picture, x, y, z);
        assert_true(cubes_hold(picture, x, y, z) ? distance < 1e-3f : distance > 0.45f);
    }
    assert_float_equal(volume, cubes, 0.01 * cubes);
    assert_in_range(model->part_count, 1, most_parts);
    assert_int_equal(loose_parts(), 0);
}

static void blocky_shapes_become_a_few_exact_parts_however_they_are_turned(void **state) {
    const struct {
        const char *picture;
        uint32_t most_parts;
    } shapes[] = {{ELL, 2}, {FRAME, 4}, {TABLE, 5}, {BIN, 5}, {VAULT, 6}, {CHAIR, 8}};
    for (size_t i = 0; i < 2 * sizeof shapes / sizeof *shapes; i++) {
        start(state);
        mesh_add_cubes(&mesh, shapes[i / 2].picture, 0);
        assert_is_cubes(shapes[i / 2].picture, shapes[i / 2].most_parts + (uint32_t)(i % 2),
                        rbl_quat_from_degrees(rbl_scale(rbl_vec(17, 40, 63), (float)(i % 2))));
    }
}

static void a_faulty_mesh_gives_the_same_solid(void **state) {
    enum { NO_SOLES, INSIDE_OUT, MIXED, TWO_SIDED, REPEATED, CRACKED, ONE_LOST, FAULTS };
    for (int fault = 0; fault < FAULTS; fault++) {
        start(state);
        mesh_add_cubes(&mesh, TABLE, fault == NO_SOLES ? FACE_BOTTOM : 0);
        uint32_t count = mesh.count;
        if (fault == TWO_SIDED || fault == REPEATED) mesh_add_cubes(&mesh, TABLE, 0);
        for (uint32_t i = 0; i < count; i++)
            if (fault == INSIDE_OUT || fault == TWO_SIDED || (fault == MIXED && i % 3 == 0))
                mesh_flip(&mesh, i);
        for (uint32_t i = 0; fault == CRACKED && i < 3 * count; i++)
            mesh.vertices[i].position.x += 1e-5f * (float)(i % 5);
        mesh.count -= fault == ONE_LOST;
        assert_is_cubes(TABLE, 5, RBL_QUAT_IDENTITY);
    }
}

static void a_concave_hole_underneath_is_closed_along_its_rim(void **state) {
    for (int i = 0; i < 2; i++) {
        start(state);
        mesh_add_cubes(&mesh, i ? ELL : FRAME, FACE_BOTTOM);
        assert_is_cubes(i ? ELL : FRAME, 4, RBL_QUAT_IDENTITY);
    }
}

static float distance_to_ring(rbl_vec3 p) {
    return rbl_length(rbl_vec(sqrtf(p.x * p.x + p.z * p.z) - 0.8f, p.y, 0)) - 0.2f;
}

static void a_torus_keeps_its_hole(void **state) {
    (void)state;
    float outline[25][2];
    for (int i = 0; i < 25; i++) {
        outline[i][0] = 0.8f + 0.2f * (float)rbl_cos(i % 24 * RBL_PI / 12);
        outline[i][1] = 0.2f * (float)rbl_sin(i % 24 * RBL_PI / 12);
    }
    mesh_add_lathe(&mesh, outline, 25, 64);
    double volume = build();
    assert_follows(distance_to_ring, 0.025f);
    assert_float_equal(volume, 2 * RBL_PI * RBL_PI * 0.8 * 0.2 * 0.2, 0.04);
    assert_in_range(model->part_count, 8, 24);

    def.max_cuts = 3;
    build();
    assert_in_range(model->part_count, 2, 4);
    assert_true(model->parts[0].deviation > 0.02f);
}

static float distance_to_cup(rbl_vec3 p) {
    return rbl_min(0.45f - sqrtf(p.x * p.x + p.z * p.z), p.y - 0.05f);
}

static void a_cup_stays_empty_with_thick_walls_or_none(void **state) {
    const float thick[][2] = {{0, 0}, {0.5f, 0}, {0.5f, 1}, {0.45f, 1}, {0.45f, 0.05f}, {0, 0.05f}};
    const float thin[][2] = {{0, 0.05f}, {0.45f, 0.05f}, {0.45f, 1.05f}};
    for (uint32_t is_thin = 0; is_thin < 2; is_thin++) {
        start(state);
        mesh_add_lathe(&mesh, is_thin ? thin : thick, is_thin ? 3 : 6, 48);
        build();
        assert_follows(distance_to_cup, 0.015f);
        assert_int_equal(model->hollow_count, is_thin);
        assert_in_range(model->part_count, 8, 36);
    }
    mesh_def.fill = RBL_FILL_SOLID;
    assert_float_equal(build(), RBL_PI * 0.45 * 0.45, 0.02);
}

static float distance_to_ball(rbl_vec3 p) { return rbl_length(p) - 1; }

static void a_dense_ball_is_one_part(void **state) {
    (void)state;
    float outline[33][2];
    for (int i = 0; i < 33; i++)
        outline[i][0] = (float)rbl_sin(i * RBL_PI / 32), outline[i][1] = -(float)rbl_cos(i * RBL_PI / 32);
    mesh_add_lathe(&mesh, outline, 33, 64);
    build();
    assert_int_equal(model->part_count, 1);
    assert_follows(distance_to_ball, 0.022f);
}

static void a_flat_sheet_gets_a_thickness(void **state) {
    (void)state;
    mesh_add_box(&mesh, rbl_vec(0, 0, 0), rbl_vec(2, 0, 1), ~FACE_TOP);
    assert_float_equal(build(), 2 * 0.01, 1e-4);
    mesh_def.thickness = 0.1f;
    assert_float_equal(build(), 2 * 0.1, 1e-4);
}

static void an_opening_makes_a_vessel_unless_it_is_hidden(void **state) {
    const struct {
        unsigned left_out;
        bool has_cover, is_hollow;
    } cases[] = {{FACE_TOP, false, true},
                 {FACE_TOP, true, false},
                 {FACE_BOTTOM, false, false},
                 {FACE_BACK | FACE_BOTTOM, false, false},
                 {FACE_BACK | FACE_FRONT, false, true},
                 {FACE_TOP | FACE_BOTTOM, true, false}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        start(state);
        mesh_add_box(&mesh, rbl_vec(0, 0, 0), rbl_vec(1, 1, 1), cases[i].left_out);
        if (cases[i].has_cover) mesh_add_box(&mesh, rbl_vec(-1, 1, -1), rbl_vec(2, 1.1f, 2), 0);
        build();
        assert_int_equal(distance_to_parts(rbl_vec(0.5f, 0.5f, 0.5f)) > 0.4f, cases[i].is_hollow);
        assert_in_range(model->part_count, 1, cases[i].is_hollow ? 5 : 2);
        assert_int_equal(loose_parts(), 0);
    }
}

static void solids_that_share_faces_stay_parts_of_their_own(void **state) {
    (void)state;
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 4; x++)
            mesh_add_box(&mesh, rbl_vec((float)x, (float)y, 0), rbl_vec((float)x + 1, (float)y + 1, 1), 0);
    assert_float_equal(build(), 12, 1e-3);
    assert_int_equal(model->part_count, 12);
    assert_int_equal(rbl_world_stats(world).bonds, 3 * 3 + 2 * 4);
}

static void a_narrow_gap_is_bridged_and_a_wide_one_is_not(void **state) {
    (void)state;
    mesh_add_box(&mesh, rbl_vec(0, 0, 0), rbl_vec(0.1f, 0.995f, 0.1f), 0);
    mesh_add_box(&mesh, rbl_vec(0, 1, 0), rbl_vec(1, 1.1f, 1), 0);
    mesh_add_box(&mesh, rbl_vec(0.9f, 0, 0), rbl_vec(1, 0.97f, 0.1f), 0);
    build();
    rbl_bond_info bond;
    assert_true(rbl_world_bond(world, (rbl_part_id){1}, (rbl_part_id){2}, &bond));
    assert_float_equal(bond.area, 0.01, 1e-4);
    assert_int_equal(loose_parts(), 1);
    def.gap = 0.05f;
    build();
    assert_int_equal(loose_parts(), 0);
    def.gap = 0;
    build();
    assert_int_equal(loose_parts(), 2);
}

static double area_of_skins(rbl_color color) {
    double area = 0;
    for (const rbl_model_part *part = model->parts; part < model->parts + model->part_count; part++) {
        for (const uint32_t *c = part->skin.corners;
             c < part->skin.corners + (size_t)3 * part->skin.triangle_count; c += 3) {
            const rbl_skin_vertex *v = part->skin.vertices;
            rbl_vec3 span = rbl_cross(rbl_sub(v[c[1]].position, v[c[0]].position),
                                      rbl_sub(v[c[2]].position, v[c[0]].position));
            if (v[c[0]].color == color) area += rbl_dot(span, v[c[0]].normal) / 2;
        }
    }
    return area;
}

static void skins_hold_the_whole_mesh_and_cover_the_cuts(void **state) {
    (void)state;
    mesh_add_cubes(&mesh, ELL, 0);
    paint.color = rbl_vec(1, 0, 0);
    build();
    assert_float_equal(area_of_skins(0xff0000), mesh.count / 2.0, 1e-3);
    assert_true(area_of_skins(0xb30000) > 0.99);
    assert_int_equal(model->parts[0].color, 0xff0000);
}

static void a_texture_shows_within_one_triangle(void **state) {
    (void)state;
    static const uint8_t texels[] = {255, 0, 0, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0};
    paint = (rbl_paint){{1, 1, 1}, 0, texels, 2, 2};
    mesh_add_box(&mesh, rbl_vec(0, 0, 0), rbl_vec(1, 0, 1), ~FACE_TOP);
    build();
    assert_float_equal(area_of_skins(0xff0000), 0.25, 0.01);
    assert_float_equal(area_of_skins(0x0000ff), 0.75, 0.01);
    assert_in_range(model->parts[0].color >> 16, 61, 67);
}

static void random_triangles_always_become_parts_that_build(void **state) {
    rbl_random random = rbl_random_stream(2, "test");
    for (int round = 0; round < 40; round++) {
        start(state);
        def.max_cuts = 20;
        for (int quad = 0; quad <= round % 8; quad++) {
            rbl_vec3 p[4];
            for (int k = 0; k < 4; k++) {
                uint32_t at = rbl_random_bits(&random) % 27;
                int steps[] = {(int)at % 3, (int)at / 3 % 3, (int)at / 9};
                p[k] = rbl_scale(rbl_vec((float)steps[0], (float)steps[1], (float)steps[2]),
                                 round % 3 ? 1 : 1e-3f);
            }
            mesh_add_quad(&mesh, p[0], p[1], p[2], p[3]);
        }
        assert_true(build() > 0);
    }
}

static void bad_meshes_are_refused(void **state) {
    (void)state;
    assert_false(make());
    assert_non_null(strstr(error.message, "no triangle"));
    mesh_add_cubes(&mesh, TABLE, 0);
    def.max_memory = 20000;
    assert_false(make());
    assert_int_equal(error.status, RBL_OVER_LIMIT);
    mesh.triangles[3].corners[1] = 3 * mesh.count;
    assert_false(make());
    assert_non_null(strstr(error.message, "does not exist"));
    mesh.vertices[5].position.y = NAN;
    assert_false(make());
    assert_non_null(strstr(error.message, "finite"));
}

#define model_test(test) cmocka_unit_test_setup_teardown(test, start, finish)

int main(void) {
    const struct CMUnitTest tests[] = {
        model_test(blocky_shapes_become_a_few_exact_parts_however_they_are_turned),
        model_test(a_faulty_mesh_gives_the_same_solid),
        model_test(a_concave_hole_underneath_is_closed_along_its_rim),
        model_test(a_torus_keeps_its_hole),
        model_test(a_cup_stays_empty_with_thick_walls_or_none),
        model_test(a_dense_ball_is_one_part),
        model_test(a_flat_sheet_gets_a_thickness),
        model_test(an_opening_makes_a_vessel_unless_it_is_hidden),
        model_test(solids_that_share_faces_stay_parts_of_their_own),
        model_test(a_narrow_gap_is_bridged_and_a_wide_one_is_not),
        model_test(skins_hold_the_whole_mesh_and_cover_the_cuts),
        model_test(a_texture_shows_within_one_triangle),
        model_test(random_triangles_always_become_parts_that_build),
        model_test(bad_meshes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
