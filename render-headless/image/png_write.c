/// libpng writes the chunks. The pixels in them are compressed by libdeflate, which takes a fraction of
/// zlib's time for the same size.
#include "render-headless/image/png_file.h"

#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "render-headless/files/whole_file.h"

/// libdeflate's levels. Screenshots are kept for good, as baselines; diffs and films are looked at once.
enum { LEVEL_TO_KEEP = 6, LEVEL_FOR_FILM = 3, LEVEL_FOR_PALETTE = 1 };

/// Bytes in the APNG chunks that give the number of frames, and a frame's place and time.
enum { ANIMATION_CONTROL_SIZE = 8, FRAME_CONTROL_SIZE = 26, SEQUENCE_NUMBER_SIZE = 4 };

typedef struct {
    uint32_t width, height;
    int color_type, depth, level;
    const image *picture; ///< Or else:
    const palette_image *indexed;
    const grey_image *grey;
    const png_animation *animation; ///< If it has one.

    png_structp png;
    png_infop info;
    struct libdeflate_compressor *deflater;
    uint8_t *rows;   ///< Each a filter type and its samples.
    uint8_t *packed; ///< Room for a sequence number, then the compressed rows.
    size_t packed_capacity;
    rbl_error *error;
} writing;

static size_t row_size(const writing *job) {
    size_t channels = !job->picture ? 1 : job->color_type == PNG_COLOR_TYPE_RGB ? 3 : 4;
    return 1 + (job->width * channels * (size_t)job->depth + 7) / 8;
}

static void pack_indices(const uint8_t *indices, size_t width, int depth, uint8_t *out) {
    if (depth == 8) {
        memcpy(out, indices, width);
        return;
    }
    for (size_t x = 0; x + 1 < width; x += 2) *out++ = (uint8_t)(indices[x] << 4 | indices[x + 1]);
    if (width % 2) *out = (uint8_t)(indices[width - 1] << 4);
}

static void pack_pixels(const uint8_t *pixels, size_t width, int color_type, uint8_t *out) {
    if (color_type == PNG_COLOR_TYPE_RGBA)
        memcpy(out, pixels, 4 * width);
    else
        for (size_t x = 0; x < width; x++) memcpy(out + 3 * x, pixels + 4 * x, 3);
}

/// Returns the compressed size. Rows are not filtered: on rendered pictures the best filter gains 2% at most,
/// and slows both writing and reading.
static size_t compress_rows(writing *job) {
    size_t stride = row_size(job);
    for (size_t y = 0; y < job->height; y++) {
        uint8_t *row = job->rows + y * stride;
        row[0] = PNG_FILTER_VALUE_NONE;
        if (job->indexed)
            pack_indices(job->indexed->indices + y * job->width, job->width, job->depth, row + 1);
        else if (job->grey)
            for (size_t x = 0; x < job->width; x++)
                png_save_uint_16(row + 1 + 2 * x, job->grey->samples[y * job->width + x]);
        else
            pack_pixels(job->picture->pixels + 4 * y * job->width, job->width, job->color_type, row + 1);
    }
    return libdeflate_zlib_compress(job->deflater, job->rows, stride * job->height,
                                    job->packed + SEQUENCE_NUMBER_SIZE, job->packed_capacity);
}

static void write_chunk(writing *job, const char *type, const uint8_t *data, size_t size) {
    png_write_chunk(job->png, (png_const_bytep)type, data, size);
}

static void write_still(writing *job) {
    write_chunk(job, "IDAT", job->packed + SEQUENCE_NUMBER_SIZE, compress_rows(job));
}

static void write_frame_control(writing *job, uint32_t sequence_number, uint16_t duration_ms) {
    enum {
        AT_WIDTH = 4,
        AT_HEIGHT = 8,
        AT_DURATION = 20,
        AT_UNITS_A_SECOND = 22,
        AT_BLEND = 25,
        BLEND_OVER = 1
    };
    uint8_t control[FRAME_CONTROL_SIZE] = {[AT_BLEND] = BLEND_OVER};
    png_save_uint_32(control, sequence_number);
    png_save_uint_32(control + AT_WIDTH, job->width);
    png_save_uint_32(control + AT_HEIGHT, job->height);
    png_save_uint_16(control + AT_DURATION, duration_ms);
    png_save_uint_16(control + AT_UNITS_A_SECOND, 1000);
    write_chunk(job, "fcTL", control, sizeof control);
}

/// The first frame is also the still picture that viewers without APNG show.
static bool write_frames(writing *job) {
    const png_animation *animation = job->animation;
    uint8_t control[ANIMATION_CONTROL_SIZE] = {0}; // Zero plays is for ever.
    png_save_uint_32(control, animation->frame_count);
    write_chunk(job, "acTL", control, sizeof control);
    for (uint32_t i = 0, sequence_number = 0; i < animation->frame_count; i++) {
        uint16_t duration_ms;
        if (!animation->draw(animation->context, i, &duration_ms, job->error)) return false;
        write_frame_control(job, sequence_number++, duration_ms);
        if (i == 0) {
            write_still(job);
        } else {
            png_save_uint_32(job->packed, sequence_number++);
            write_chunk(job, "fdAT", job->packed, SEQUENCE_NUMBER_SIZE + compress_rows(job));
        }
    }
    return true;
}

static void on_error(png_structp png, const char *message) {
    rbl_fail(png_get_error_ptr(png), RBL_FAULT, "libpng failed: %s", message);
    png_longjmp(png, 1);
}

/// The commit finds a write that failed, and says why.
static void on_write(png_structp png, png_bytep bytes, size_t size) {
    fwrite(bytes, 1, size, png_get_io_ptr(png));
}

static bool write_chunks(writing *job, FILE *stream) {
    if (setjmp(png_jmpbuf(job->png))) return false;
    png_set_write_fn(job->png, stream, on_write, NULL);
    png_set_IHDR(job->png, job->info, job->width, job->height, job->depth, job->color_type,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    _Static_assert(sizeof(png_color) == sizeof(image_color), "a palette is handed over as it is");
    if (job->indexed)
        png_set_PLTE(job->png, job->info, (const png_color *)job->indexed->colors,
                     (int)job->indexed->color_count);
    png_write_info(job->png, job->info);
    if (!job->animation)
        write_still(job);
    else if (!write_frames(job))
        return false;
    write_chunk(job, "IEND", NULL, 0);
    return true;
}

static bool prepare(writing *job) {
    job->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, job->error, on_error, NULL);
    job->info = png_create_info_struct(job->png);
    job->deflater = libdeflate_alloc_compressor(job->level);
    if (!job->info || !job->deflater) {
        rbl_fail(job->error, RBL_FAULT, "cannot start libpng");
        return false;
    }
    size_t rows_size = row_size(job) * job->height;
    job->packed_capacity = libdeflate_zlib_compress_bound(job->deflater, rows_size);
    job->rows = image_allocate(rows_size, job->error);
    job->packed = image_allocate(SEQUENCE_NUMBER_SIZE + job->packed_capacity, job->error);
    return job->rows && job->packed;
}

static bool write_file(const char *path, writing job, rbl_error *error) {
    whole_file file;
    if (!whole_file_open(&file, path, error)) return false;
    job.error = error;
    bool ok = prepare(&job) && write_chunks(&job, file.stream) && whole_file_commit(&file, error);
    whole_file_discard(&file);
    png_destroy_write_struct(&job.png, &job.info);
    libdeflate_free_compressor(job.deflater);
    free(job.rows);
    free(job.packed);
    return ok;
}

static bool is_opaque(const image *picture) {
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++)
        if (picture->pixels[4 * i + 3] != UINT8_MAX) return false;
    return true;
}

bool png_file_write(const char *path, const image *picture, rbl_error *error) {
    int color_type = is_opaque(picture) ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA;
    writing job = {picture->width, picture->height, color_type, 8, LEVEL_TO_KEEP, .picture = picture};
    return write_file(path, job, error);
}

bool png_file_write_grey(const char *path, const grey_image *map, rbl_error *error) {
    return write_file(
        path, (writing){map->width, map->height, PNG_COLOR_TYPE_GRAY, 16, LEVEL_TO_KEEP, .grey = map}, error);
}

bool png_file_write_palette(const char *path, const palette_image *picture, rbl_error *error) {
    int depth = picture->color_count <= 1 << 4 ? 4 : 8;
    writing job = {picture->width, picture->height,   PNG_COLOR_TYPE_PALETTE,
                   depth,          LEVEL_FOR_PALETTE, .indexed = picture};
    return write_file(path, job, error);
}

bool png_file_write_animation(const char *path, const png_animation *animation, rbl_error *error) {
    const image *frame = animation->frame;
    writing job = {frame->width, frame->height, PNG_COLOR_TYPE_RGBA, 8, LEVEL_FOR_FILM, .picture = frame};
    job.animation = animation;
    return write_file(path, job, error);
}
