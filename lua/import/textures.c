#include "lua/import/textures.h"

#include <jpeglib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include <jerror.h> // After jpeglib.h.

#include "render-headless/image/png_file.h"
#include "render-headless/loader/library.h"

enum { MOST_TEXELS_ACROSS = 512 };

// clang-format off
#define JPEG_FUNCTIONS(X) \
    X(jpeg_std_error) X(jpeg_CreateDecompress) X(jpeg_mem_src) X(jpeg_read_header) X(jpeg_start_decompress) \
    X(jpeg_read_scanlines)
// clang-format on

static struct { JPEG_FUNCTIONS(LIBRARY_POINTER) } lib;

#define SYMBOL(function) LIBRARY_SYMBOL(lib, function)
static const library_symbol symbols[] = {JPEG_FUNCTIONS(SYMBOL){0}};

typedef struct {
    struct jpeg_error_mgr manager; ///< First, so that its address is this one's.
    const reader *owner;
    const char *name;
} jpeg_errors;

static void on_jpeg_error(j_common_ptr job) {
    const jpeg_errors *errors = (jpeg_errors *)job->err;
    char message[JMSG_LENGTH_MAX];
    job->err->format_message(job, message);
    reader_fail(errors->owner, RBL_BAD_INPUT, "%s: the JPEG file is corrupt: %s", errors->name, message);
}

static void on_jpeg_message(j_common_ptr job, int level) {
    if (level < 0 && job->err->msg_code == JWRN_JPEG_EOF) on_jpeg_error(job);
}

static image decode_jpeg(const reader *self, source file) {
    rbl_error error;
    if (!library_load(&library_jpeg, symbols, &error))
        reader_fail(self, error.status, "%s: %s", file.path, error.message);
    jpeg_errors errors = {.owner = self, .name = file.path};
    struct jpeg_decompress_struct job = {.err = lib.jpeg_std_error(&errors.manager)};
    errors.manager.error_exit = on_jpeg_error;
    errors.manager.emit_message = on_jpeg_message;
    lib.jpeg_CreateDecompress(&job, JPEG_LIB_VERSION, sizeof job);
    lib.jpeg_mem_src(&job, (const unsigned char *)file.bytes, file.size);
    lib.jpeg_read_header(&job, TRUE);
    job.out_color_space = JCS_EXT_RGBA;
    image picture = {0};
    if (!image_create(&picture, job.image_width, job.image_height, &error))
        reader_fail(self, error.status, "%s: %s", file.path, error.message);
    lib.jpeg_start_decompress(&job);
    while (job.output_scanline < picture.height) {
        JSAMPROW row = picture.pixels + (size_t)4 * picture.width * job.output_scanline;
        lib.jpeg_read_scanlines(&job, &row, 1);
    }
    return picture;
}

/// The PNG reader takes a path, and a texture may lie within the model's file.
static image decode_png(const reader *self, source file) {
    int copy = memfd_create("texture", 0);
    if (copy < 0 || write(copy, file.bytes, file.size) != (ssize_t)file.size)
        reader_fail(self, RBL_FAULT, "%s: cannot hold it in memory", file.path);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", copy);
    image picture = {0};
    rbl_error error;
    if (!png_file_read(path, &picture, &error)) {
        const char *named = strstr(error.message, path);
        reader_fail(self, error.status, "%s%s", file.path, named ? named + strlen(path) : error.message);
    }
    close(copy);
    return picture;
}

image texture_decode(const reader *self, source file) {
    if (file.size >= 4 && memcmp(file.bytes, "\x89PNG", 4) == 0) return decode_png(self, file);
    if (file.size >= 2 && memcmp(file.bytes, "\xff\xd8", 2) == 0) return decode_jpeg(self, file);
    if (path_has_extension(file.path, "png") || path_has_extension(file.path, "jpg"))
        reader_fail(self, RBL_BAD_INPUT, "%s: %s", file.path,
                    file.size ? "not a PNG or JPEG file" : "the file is empty");
    return (image){0};
}

void texture_shrink(image *texture) {
    size_t across = howmany(texture->width, MOST_TEXELS_ACROSS),
           down = howmany(texture->height, MOST_TEXELS_ACROSS);
    size_t width = texture->width / across, height = texture->height / down;
    for (size_t i = 0; i < 4 * width * height; i++) {
        size_t x = i / 4 % width * across, y = i / 4 / width * down, sum = 0;
        for (size_t row = y; row < y + down; row++)
            for (size_t column = x; column < x + across; column++)
                sum += texture->pixels[4 * (row * texture->width + column) + i % 4];
        texture->pixels[i] = (uint8_t)(sum / (across * down));
    }
    texture->width = (uint32_t)width, texture->height = (uint32_t)height;
}
