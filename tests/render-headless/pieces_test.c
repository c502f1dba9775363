/// Skins, and the seams of carved parts.
#include "rubble/query.h"
#include "tests/render-headless/studio.h"

static const rbl_skin_vertex FLAG_VERTICES[] = {{{-1, -1, 0}, {0, 0, 1}, 0xff0000, 0},
                                                {{1, -1, 0}, {0, 0, 1}, 0x0000ff, 0},
                                                {{1, 1, 0}, {0, 0, 1}, 0x0000ff, 0}};

static image draw_flag(studio *self, const uint32_t corners[3], bool is_closed) {
    rbl_part_def flag = studio_box(self, "stone", rbl_vec(2, 2, 0.1f), rbl_vec(0, 0, 0));
    flag.skin = &(rbl_skin){FLAG_VERTICES, corners, 3, 1, is_closed};
    studio_add(self, flag);
    studio_face(self, rbl_vec(0, 0, 0), 2.5f);
    return studio_draw(self);
}

static bool shows_flag(const studio *self, image picture, float x, float y) {
    return studio_pixel_of(self, picture, rbl_vec(x, y, 0))[1] < 20;
}

static void a_skin_is_drawn_in_place_of_its_shape_with_blended_colours(void **state) {
    studio *self = studio_reset(state, false);
    image picture = draw_flag(self, (uint32_t[]){0, 1, 2}, true);
    assert_false(shows_flag(self, picture, -0.5f, 0.5f));
    const uint8_t *left = studio_pixel_of(self, picture, rbl_vec(-0.6f, -0.9f, 0)),
                  *right = studio_pixel_of(self, picture, rbl_vec(0.6f, -0.9f, 0));
    assert_true(left[0] > 2 * left[2] && left[2] > 20 && right[2] > 2 * right[0] && right[0] > 20);
}

static void only_an_open_skin_shows_its_back(void **state) {
    for (int is_closed = 0; is_closed < 2; is_closed++) {
        studio *self = studio_reset(state, false);
        image picture = draw_flag(self, (uint32_t[]){0, 2, 1}, is_closed);
        assert_int_equal(shows_flag(self, picture, 0.5f, -0.5f), !is_closed);
    }
}

static void a_skin_with_a_corner_that_is_no_vertex_is_refused(void **state) {
    studio *self = studio_reset(state, false);
    rbl_part_def flag = studio_box(self, "stone", rbl_vec(2, 2, 0.1f), rbl_vec(0, 0, 0));
    flag.skin = &(rbl_skin){FLAG_VERTICES, (uint32_t[]){0, 1, 3}, 3, 1, false};
    assert_int_equal(rbl_world_add_part(self->world, &flag, NULL).index, 0);
}

typedef struct {
    const char *material;
    rbl_shape_type shape;
    float health;
} sample;

static studio *build_sample(void **state, sample which) {
    studio *self = studio_reset(state, true);
    studio_set(self, "debris", "off");
    studio_set(self, "shadows", "off");
    rbl_part_def part = studio_box(self, which.material, rbl_vec(1.2f, 2, 1), rbl_vec(0, 1, 0));
    part.shape = which.shape;
    part.radius = 1;
    part.height = 2;
    part.durability = 8;
    part.health = which.health;
    studio_add(self, part);
    return self;
}

static void carve_hollow(studio *self, rbl_vec3 position, rbl_vec3 degrees) {
    rbl_carve_def hollow = rbl_carve_def_default();
    hollow.pose = (rbl_pose){position, rbl_quat_from_degrees(degrees)};
    hollow.size = rbl_vec(0.02f, 0.02f, 0.02f);
    assert_true(rbl_world_carve(self->world, &hollow, NULL));
    studio_step(self, 1);
}

/// A small hollow deep inside is hardly seen, but its seams run out to every side. A round part has facets
/// once it is cut, so it is compared with one whose seams run elsewhere.
static void seams_do_not_show(void **state) {
    const sample samples[] = {{"brick", RBL_SHAPE_BOX, 8},    {"brick", RBL_SHAPE_BOX, 3},
                              {"wood", RBL_SHAPE_BOX, 8},     {"wood", RBL_SHAPE_CYLINDER, 8},
                              {"stone", RBL_SHAPE_SPHERE, 8}, {"ice", RBL_SHAPE_BOX, 8}};
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
        studio *self = build_sample(state, samples[i]);
        if (samples[i].shape != RBL_SHAPE_BOX)
            carve_hollow(self, rbl_vec(-0.1f, 0.8f, 0), rbl_vec(50, 70, 0));
        image before = studio_draw(self);
        self->picture_count--; // It outlives the studio's reset.
        self = build_sample(state, samples[i]);
        carve_hollow(self, rbl_vec(0.1f, 1.1f, 0), rbl_vec(20, 30, 10));
        assert_int_equal(rbl_world_stats(self->world).attached, 6);
        assert_in_range(pixels_differing(before, studio_draw(self), 12), 0, 30);
        image_free(&before);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_skin_is_drawn_in_place_of_its_shape_with_blended_colours),
        cmocka_unit_test(only_an_open_skin_shows_its_back),
        cmocka_unit_test(a_skin_with_a_corner_that_is_no_vertex_is_refused),
        cmocka_unit_test(seams_do_not_show),
    };
    return cmocka_run_group_tests(tests, studio_open, studio_close);
}
