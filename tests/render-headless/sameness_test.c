/// The same world gives the same pixels, and drawing it changes nothing.
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/render-headless/studio.h"
#include "tests/support/events.h"

/// Something for every program and every finishing pass.
static studio *build_everything(void **state) {
    static const char *const materials[] = {"brick", "glass", "wood", "ember", "foliage"};
    studio *self = studio_reset(state, true);
    studio_set(self, "supersampling", "2");
    for (int i = 0; i < 10; i++) {
        rbl_vec3 position = {(float)(i % 5) - 2, 0.5f, i < 5 ? -1 : 1};
        rbl_part_def def = studio_box(self, materials[i % 5], rbl_vec(0.9f, 1, 0.5f), position);
        def.health = 0.4f;
        rbl_event mark =
            hole_event(studio_add(self, def), rbl_add(position, rbl_vec(0, 0, 0.25f)), rbl_vec(0, 0, 1));
        world_emit(self->world, mark);
        mark.type = i % 2 ? RBL_EVENT_SPALL : RBL_EVENT_DENT;
        mark.radius = 0.3f;
        world_emit(self->world, mark);
    }
    for (uint32_t i = 6; i <= 10; i++) studio_break(self, (rbl_part_id){i});
    studio_step(self, 8);
    return self;
}

enum { BYTES = 240 * 160 * 4 };

typedef struct {
    char version[200]; ///< Empty if there was no renderer.
    rbl_error error;
    uint8_t pixels[BYTES];
} outcome;

/// Mesa reads its environment once, so each draw gets a process. This one must not have loaded it yet.
static void draw_apart(const studio *self, char *const *environment, outcome *result) {
    outcome *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_true(shared != MAP_FAILED);
    pid_t child = fork();
    if (child == 0) {
        for (; *environment; environment++) putenv(*environment);
        renderer *own = renderer_create(&shared->error);
        image picture;
        if (own && renderer_draw(own, self->world, &self->shot, &picture, &shared->error)) {
            strncpy(shared->version, renderer_version(own), sizeof shared->version - 1);
            memcpy(shared->pixels, picture.pixels, BYTES);
        }
        _exit(0);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    *result = *shared;
    munmap(shared, sizeof *shared);
}

static studio rendererless;
static outcome first, second;

static void threads_and_mesas_variables_change_no_pixel(void **state) {
    studio *self = build_everything(state);
    draw_apart(self, (char *[]){"LP_NUM_THREADS=0", NULL}, &first);
    assert_non_null(strstr(first.version, "llvmpipe"));
    draw_apart(self,
               (char *[]){"LP_NUM_THREADS=5", "GALLIUM_DRIVER=softpipe", "LP_PERF=no_depth,no_blend",
                          "MESA_GL_VERSION_OVERRIDE=2.1", "LP_NATIVE_VECTOR_WIDTH=128", NULL},
               &second);
    assert_string_equal(first.version, second.version);
    assert_memory_equal(first.pixels, second.pixels, BYTES);
}

static void both_back_ends_draw_the_same_pixels(void **state) {
    studio *self = build_everything(state);
    draw_apart(self, (char *[]){"RUBBLE_GL=egl", NULL}, &first);
    draw_apart(self, (char *[]){"RUBBLE_GL=osmesa", NULL}, &second);
    assert_memory_equal(first.version, "EGL, Mesa", 9);
    if (strstr(second.error.message, "found no OSMesa")) skip(); // Mesa 25.1 and later have none.
    assert_memory_equal(second.version, "OSMesa, Mesa", 12);
    assert_memory_equal(first.pixels, second.pixels, BYTES);
}

static void a_missing_or_unknown_back_end_is_explained(void **state) {
    studio *self = studio_reset(state, true);
    draw_apart(self, (char *[]){"RUBBLE_GL=egl", "__EGL_VENDOR_LIBRARY_FILENAMES=", NULL}, &first);
    assert_int_equal(first.error.status, RBL_FAULT);
    assert_non_null(strstr(first.error.message, "Install libosmesa6"));
    draw_apart(self, (char *[]){"RUBBLE_GL=vulkan", NULL}, &first);
    assert_int_equal(first.error.status, RBL_BAD_INPUT);
    assert_string_equal(first.error.message, "RUBBLE_GL must be osmesa or egl, got 'vulkan'");
}

static void earlier_pictures_leave_no_trace(void **state) {
    studio *self = build_everything(state);
    rbl_shot usual = self->shot;
    image before = studio_draw(self);
    self->shot = (rbl_shot){rbl_camera_frame(usual.camera, rbl_world_built_bounds(self->world), 1), 500, 450,
                            .view = RBL_VIEW_HEALTH};
    studio_draw(self);
    self->shot.width = self->shot.height = 1;
    studio_draw(self);
    self->shot = usual;
    assert_int_equal(pixels_differing(before, studio_draw(self), 0), 0);
    for (size_t i = 3; i < BYTES; i += 4) assert_int_equal(before.pixels[i], 255);
}

static void drawing_changes_no_hash(void **state) {
    uint64_t hashes[2];
    for (int draws = 0; draws < 2; draws++) {
        studio *self = build_everything(state);
        for (int view = RBL_VIEW_SHADED; rbl_view_names[view]; view++) {
            self->shot.view = (rbl_view)view;
            if (draws) studio_draw(self);
            studio_step(self, 2);
        }
        hashes[draws] = rbl_world_hashes(self->world).state;
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void a_bad_shot_is_refused(void **state) {
    studio *self = studio_reset(state, true);
    image picture;
    rbl_error error;
    self->shot.width = RBL_MAX_SHOT_SIZE + 1;
    assert_false(renderer_draw(self->renderer, self->world, &self->shot, &picture, &error));
    assert_int_equal(error.status, RBL_OVER_LIMIT);
    self->shot.width = 0;
    assert_false(renderer_draw(self->renderer, self->world, &self->shot, &picture, &error));
    assert_int_equal(error.status, RBL_BAD_INPUT);
    self->shot.width = RBL_MAX_SHOT_SIZE;
    self->shot.height = 2;
    assert_int_equal(studio_draw(self).width, RBL_MAX_SHOT_SIZE);
    self->shot.camera.target = self->shot.camera.position;
    assert_false(renderer_draw(self->renderer, self->world, &self->shot, &picture, &error));
    assert_null(picture.pixels);
}

/// The renderer has drawn the world under other settings in between, and must keep nothing of them.
static void each_setting_of_the_picture_can_change_between_steps_and_back(void **state) {
    studio *self = studio_reset(state, true);
    studio_add(self, studio_box(self, "brick", rbl_vec(1, 2, 1), rbl_vec(-1, 1, 0)));
    studio_break(self, studio_add(self, studio_box(self, "stone", rbl_vec(1, 1, 1), rbl_vec(1, 1.5f, 0))));
    static const char *const changes[][3] = {{"shadows", "off", "on"},
                                             {"debris_shadows", "off", "on"},
                                             {"outlines", "off", "on"},
                                             {"shadow_size", "256", "2048"},
                                             {"supersampling", "2", "1"}};
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        studio_step(self, 1);
        image before = studio_draw(self);
        studio_set(self, changes[i][0], changes[i][1]);
        assert_true(pixels_differing(before, studio_draw(self), 0) > 0);
        studio_set(self, changes[i][0], changes[i][2]);
        assert_int_equal(pixels_differing(before, studio_draw(self), 0), 0);
    }
}

int main(void) {
    const struct CMUnitTest apart[] = {
        cmocka_unit_test_prestate(threads_and_mesas_variables_change_no_pixel, &rendererless),
        cmocka_unit_test_prestate(both_back_ends_draw_the_same_pixels, &rendererless),
        cmocka_unit_test_prestate(a_missing_or_unknown_back_end_is_explained, &rendererless),
    };
    const struct CMUnitTest together[] = {
        cmocka_unit_test(earlier_pictures_leave_no_trace),
        cmocka_unit_test(drawing_changes_no_hash),
        cmocka_unit_test(each_setting_of_the_picture_can_change_between_steps_and_back),
        cmocka_unit_test(a_bad_shot_is_refused),
    };
    int failures = cmocka_run_group_tests(apart, NULL, NULL);
    rbl_world_destroy(rendererless.world);
    return failures + cmocka_run_group_tests(together, studio_open, studio_close);
}
