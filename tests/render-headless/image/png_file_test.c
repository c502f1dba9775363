#include "render-headless/image/png_file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "render-headless/image/png_quick.h"
#include "reports/io/files.h"
#include "tests/render-headless/image/pictures.h"

static file_content content_of(const char *path) {
    file_content content;
    assert_true(file_read(&scratch_memory, path, &content, NULL));
    return content;
}

static void write_bytes(const char *path, const char *bytes, size_t size) {
    FILE *stream = fopen(path, "wb");
    fwrite(bytes, 1, size, stream);
    fclose(stream);
}

static void assert_reads_as(const char *path, const uint8_t *pixels, size_t size) {
    image read;
    assert_true(png_file_read(path, &read, NULL));
    assert_int_equal(4 * read.width * read.height, size);
    assert_memory_equal(read.pixels, pixels, size);
    image_free(&read);
}

static rbl_error refusal_of(const char *path) {
    image read;
    rbl_error error;
    assert_false(png_file_read(path, &read, &error));
    assert_null(read.pixels);
    assert_contains(error.message, path);
    return error;
}

/// Few levels make ties between the Paeth filter's three candidates common.
static void check_filter(int filter, size_t channels, uint32_t width, uint8_t level_mask, bool interlaced) {
    enum { HEIGHT = 23 };
    image source = noisy_picture(width, HEIGHT, (unsigned)filter + width);
    image wanted = plain_picture(width, HEIGHT, (image_color){0});
    for (size_t i = 0; i < channels * width * HEIGHT; i++)
        wanted.pixels[i / channels * 4 + i % channels] = source.pixels[i] &= level_mask;
    save_fixture("a.png",
                 (png_fixture){width, HEIGHT, channels == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, 8,
                               source.pixels, filter, .interlaced = interlaced});
    assert_reads_as("a.png", wanted.pixels, 4 * width * HEIGHT);
#ifdef __SSE2__
    file_content file = content_of("a.png");
    image quick = {0};
    assert_int_equal(png_quick_decode((const uint8_t *)file.bytes, file.size, &quick), !interlaced);
    image_free(&quick);
#endif
}

static void every_filter_gives_back_the_stored_pixels(void **state) {
    (void)state;
    const int filters[] = {PNG_FILTER_NONE, PNG_FILTER_SUB,   PNG_FILTER_UP,
                           PNG_FILTER_AVG,  PNG_FILTER_PAETH, PNG_ALL_FILTERS};
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++)
        for (size_t channels = 3; channels <= 4; channels++) {
            for (uint32_t width = 1; width < 100; width = 2 * width + 1)
                check_filter(filters[i], channels, width, 0xFF, false);
            check_filter(filters[i], channels, 50, 0x07, false);
            check_filter(filters[i], channels, 19, 0xFF, true);
        }
}

static void small_depths_and_colour_keys_become_rgba(void **state) {
    (void)state;
    save_fixture("grey.png", (png_fixture){2, 1, PNG_COLOR_TYPE_GRAY, 2, .samples = "\x70"});
    assert_reads_as("grey.png", (uint8_t[]){85, 85, 85, 255, 255, 255, 255, 255}, 8);
    save_fixture("keyed.png", (png_fixture){2, 1, PNG_COLOR_TYPE_RGB, 8, "\1\2\3\4\5\6",
                                            .transparent = &(png_color_16){.red = 1, .green = 2, .blue = 3}});
    assert_reads_as("keyed.png", (uint8_t[]){1, 2, 3, 0, 4, 5, 6, 255}, 8);
}

static void height_maps_keep_their_samples_whatever_the_gamma(void **state) {
    (void)state;
    save_fixture("deep.png", (png_fixture){2, 1, PNG_COLOR_TYPE_GRAY, 16, "\x80\x01\x12\xFE", .gamma = 1});
    save_fixture("shallow.png", (png_fixture){2, 1, PNG_COLOR_TYPE_GRAY, 8, "\x80\xFF", .gamma = 1});
    grey_image deep, shallow;
    assert_true(png_file_read_grey("deep.png", &deep, NULL));
    assert_true(png_file_read_grey("shallow.png", &shallow, NULL));
    assert_memory_equal(deep.samples, ((uint16_t[]){0x8001, 0x12FE}), 4);
    assert_memory_equal(shallow.samples, ((uint16_t[]){0x8080, 0xFFFF}), 4);
    free(deep.samples);
    free(shallow.samples);
}

static void a_file_cut_anywhere_is_called_truncated(void **state) {
    (void)state;
    save_picture("whole.png", noisy_picture(12, 12, 1));
    file_content file = content_of("whole.png");
    for (size_t size = 1; size < file.size; size++) {
        write_bytes("cut.png", file.bytes, size);
        rbl_error error = refusal_of("cut.png");
        assert_int_equal(error.status, RBL_BAD_INPUT);
        assert_contains(error.message, "truncated");
        unlink("cut.png");
    }
}

static void a_flipped_bit_anywhere_is_refused(void **state) {
    (void)state;
    save_picture("whole.png", noisy_picture(12, 12, 2));
    file_content file = content_of("whole.png");
    unsigned char *bytes = (unsigned char *)file.bytes;
    for (size_t i = 0; i < file.size; i++) {
        bytes[i] ^= 1 << i % 8;
        write_bytes("flipped.png", file.bytes, file.size);
        assert_int_not_equal(refusal_of("flipped.png").status, RBL_FAULT);
        bytes[i] ^= 1 << i % 8;
        unlink("flipped.png");
    }
}

static void files_that_are_no_png_say_what_they_are(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"", "empty"},
        {"\xFF\xD8\xFF\xE0 JFIF", "not a PNG file"},
        {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
        {"\x89PNG\n\x1A\n and so on", "line ends"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text("odd.png", cases[i][0]);
        assert_contains(refusal_of("odd.png").message, cases[i][1]);
    }
    assert_contains(refusal_of("absent.png").message, "No such file");
    assert_contains(refusal_of(".").message, "directory");
}

static void huge_pictures_and_files_are_refused_unread(void **state) {
    (void)state;
    save_picture("huge.png", noisy_picture(2, 2, 3));
    file_content file = content_of("huge.png");
    assert_int_equal(truncate("huge.png", 3L << 30), 0);
    assert_int_equal(refusal_of("huge.png").status, RBL_OVER_LIMIT);

    png_save_uint_32((png_bytep)file.bytes + PNG_AT_WIDTH, 65536); // Its bytes are 0 modulo 2^32.
    png_save_uint_32((png_bytep)file.bytes + PNG_AT_HEIGHT, 65536);
    write_bytes("huge.png", file.bytes, file.size);
    rbl_error error = refusal_of("huge.png");
    assert_int_equal(error.status, RBL_OVER_LIMIT);
    assert_contains(error.message, "65536x65536");
}

static void written_pictures_have_alpha_only_if_they_need_it(void **state) {
    (void)state;
    image picture = noisy_picture(37, 11, 4);
    for (int opaque = 0; opaque < 2; opaque++) {
        for (size_t i = 0; opaque && i < 37 * 11; i++) picture.pixels[4 * i + 3] = 255;
        assert_true(png_file_write("new/folder/a.png", &picture, NULL));
        assert_memory_equal(load_picture("new/folder/a.png").pixels, picture.pixels, 4 * 37 * 11);
        assert_int_equal(content_of("new/folder/a.png").bytes[PNG_AT_FORMAT + 1],
                         opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA);
    }
}

static void palettes_of_any_size_keep_their_colours(void **state) {
    (void)state;
    for (uint32_t count = 15; count <= 17; count++) {
        palette_image picture = {7, 5, noisy_picture(7, 5, count).pixels, .color_count = count};
        for (uint8_t i = 0; i < 17; i++) picture.colors[i] = (image_color){i, (uint8_t)(3 * i), 9};
        for (size_t i = 0; i < 7 * 5; i++) picture.indices[i] %= count;
        assert_true(png_file_write_palette("a.png", &picture, NULL));
        image read = load_picture("a.png");
        for (size_t i = 0; i < 7 * 5; i++)
            assert_memory_equal(read.pixels + 4 * i, &picture.colors[picture.indices[i]], 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_filter_gives_back_the_stored_pixels),
        scratch_test(small_depths_and_colour_keys_become_rgba),
        scratch_test(height_maps_keep_their_samples_whatever_the_gamma),
        scratch_test(a_file_cut_anywhere_is_called_truncated),
        scratch_test(a_flipped_bit_anywhere_is_refused),
        scratch_test(files_that_are_no_png_say_what_they_are),
        scratch_test(huge_pictures_and_files_are_refused_unread),
        scratch_test(written_pictures_have_alpha_only_if_they_need_it),
        scratch_test(palettes_of_any_size_keep_their_colours),
    };
    return cmocka_run_group_tests_name("PNG files", tests, NULL, NULL);
}
