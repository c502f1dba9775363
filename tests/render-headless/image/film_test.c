#include "render-headless/image/film.h"

#include <string.h>

#include "reports/io/files.h"
#include "tests/render-headless/image/pictures.h"

/// A frame's red is its number, and its green tells its reel.
static void record(const char *path, uint8_t green, int frames, uint32_t width, uint32_t height) {
    whole_file reel;
    assert_true(film_reel_open(&reel, path, NULL));
    for (int i = 0; i < frames; i++) {
        image frame = plain_picture(width, height, (image_color){(uint8_t)i, green, 0});
        assert_true(film_reel_add(&reel, &frame, i / 30.0, NULL));
    }
    assert_true(whole_file_commit(&reel, NULL));
}

/// The numbers of a reel's frames, in reading order.
static const char *frames_shown(const char *path, uint8_t green) {
    image picture = load_picture(path);
    text_list numbers = {0};
    for (uint32_t y = 1; y < picture.height; y++)
        for (uint32_t x = 1; x < picture.width; x++)
            if (pixel_at(&picture, x, y)[1] == green && pixel_at(&picture, x - 1, y)[1] != green &&
                pixel_at(&picture, x, y - 1)[1] != green)
                list_add(&scratch_memory, &numbers,
                         pool_format(&scratch_memory, "%d", *pixel_at(&picture, x, y)));
    return text_join(&scratch_memory, &numbers, " ");
}

static void the_sheet_spaces_its_moments_from_first_to_last(void **state) {
    (void)state;
    record("reel", 200, 23, 64, 36);
    assert_true(film_write(&(film_reel){"high", "reel"}, 1, "sheet.png", "film.png", NULL));
    assert_string_equal(frames_shown("sheet.png", 200), "0 2 4 6 8 10 12 14 16 18 20 22");
    assert_string_equal(frames_shown("film.png", 200), "0");
}

static void a_reel_that_ends_early_holds_its_last_frame(void **state) {
    (void)state;
    record("short", 100, 4, 64, 36);
    record("long", 200, 9, 80, 20);
    assert_true(
        film_write((film_reel[]){{"low", "short"}, {"high", "long"}}, 2, "sheet.png", "film.png", NULL));
    assert_string_equal(frames_shown("sheet.png", 200), "0 2 4 6 8");
    assert_string_equal(frames_shown("sheet.png", 100), "0 2 3 3 3");
    assert_string_equal(frames_shown("film.png", 100), "0");
}

static void large_frames_shrink_and_keep_their_colour(void **state) {
    (void)state;
    record("reel", 200, 4, 1001, 51);
    assert_true(film_write(&(film_reel){"high", "reel"}, 1, "sheet.png", "film.png", NULL));
    assert_in_range(load_picture("sheet.png").width, 1500, 2100);
    assert_string_equal(frames_shown("sheet.png", 200), "0 1 2 3");
}

static void the_animation_runs_in_real_time_and_then_lingers(void **state) {
    (void)state;
    record("reel", 200, 31, 16, 9);
    assert_true(film_write(&(film_reel){"high", "reel"}, 1, "sheet.png", "film.png", NULL));
    file_content file;
    assert_true(file_read(&scratch_memory, "film.png", &file, NULL));
    uint32_t declared = 0, frames = 0, sequence_number = 0, milliseconds = 0;
    for (size_t at = 8; at < file.size; at += png_get_uint_32((png_bytep)file.bytes + at) + 12) {
        png_const_bytep type = (png_bytep)file.bytes + at + 4, data = type + 4;
        if (memcmp(type, "acTL", 4) == 0) declared = png_get_uint_32(data);
        if (type[0] == 'f') assert_int_equal(png_get_uint_32(data), sequence_number++);
        if (memcmp(type, "fcTL", 4) != 0) continue;
        frames++;
        milliseconds += 1000 * png_get_uint_16(data + 20) / png_get_uint_16(data + 22);
    }
    assert_true(declared == 31 && frames == 31);
    assert_int_equal(milliseconds, 2000);
}

static void a_damaged_reel_is_named_and_leaves_no_film(void **state) {
    (void)state;
    record("empty", 200, 0, 16, 9);
    record("cut", 200, 3, 16, 9);
    shell_expect(0, "truncate -s -2 cut");
    for (const char *const *path = (const char *const[]){"empty", "cut", "absent", NULL}; *path; path++) {
        rbl_error error;
        assert_false(film_write(&(film_reel){"high", *path}, 1, "sheet.png", "film.png", &error));
        assert_contains(error.message, *path);
        assert_false(exists("film.png"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_sheet_spaces_its_moments_from_first_to_last),
        scratch_test(a_reel_that_ends_early_holds_its_last_frame),
        scratch_test(large_frames_shrink_and_keep_their_colour),
        scratch_test(the_animation_runs_in_real_time_and_then_lingers),
        scratch_test(a_damaged_reel_is_named_and_leaves_no_film),
    };
    return cmocka_run_group_tests_name("films", tests, NULL, NULL);
}
