#include "core/base/archive.h"

#include "core/base/inline_xxhash.h"
#include "core/base/sparse.h"

enum { WINDOW_BYTES = 16384 };

/// Measuring and hashing save into a window, which is emptied whenever it is full.
struct rbl_sink {
    XXH3_state_t hash;
    size_t bytes;
    unsigned char window[WINDOW_BYTES];
};

static void swallow(rbl_archive *archive, const void *bytes, size_t count) {
    archive->sink->bytes += count;
    if (archive->mode == RBL_HASHING) XXH3_64bits_update(&archive->sink->hash, bytes, count);
}

static void empty_window(rbl_archive *archive) {
    unsigned char *window = archive->sink->window;
    swallow(archive, window, (size_t)(archive->cursor - window));
    archive->cursor = window;
}

void rbl_transfer_past_end(rbl_archive *archive, const void *bytes, size_t count) {
    if (rbl_is_loading(archive)) rbl_audit_fail(archive->audit, "the data ends too soon");
    rbl_assert(archive->mode != RBL_SAVING); // Saving has as much room as measuring asked for.
    empty_window(archive);
    swallow(archive, bytes, count);
}

static void drain(struct rbl_sink *sink, rbl_archive_mode mode, rbl_transfer_function *transfer, void *self,
                  uint32_t version) {
    sink->bytes = 0;
    rbl_archive archive = {mode, version, sink->window, sink->window + WINDOW_BYTES, .sink = sink};
    transfer(self, &archive);
    empty_window(&archive);
}

size_t rbl_archive_measure(rbl_transfer_function *transfer, void *self, uint32_t version) {
    struct rbl_sink sink;
    drain(&sink, RBL_MEASURING, transfer, self, version);
    return sink.bytes;
}

uint64_t rbl_archive_hash(rbl_transfer_function *transfer, void *self, uint32_t version, uint64_t hash) {
    struct rbl_sink sink;
    XXH3_INITSTATE(&sink.hash);
    XXH3_64bits_reset(&sink.hash);
    XXH3_64bits_update(&sink.hash, &hash, sizeof hash);
    drain(&sink, RBL_HASHING, transfer, self, version);
    return XXH3_64bits_digest(&sink.hash);
}

uint64_t rbl_checksum(const void *bytes, size_t count) { return XXH3_64bits(bytes, count); }

uint32_t rbl_count_names(const char *const *names) {
    uint32_t count = 0;
    while (names[count]) count++;
    return count;
}

uint32_t rbl_transfer_count(rbl_archive *archive, uint32_t count, size_t least_bytes) {
    rbl_transfer(archive, count);
    if (rbl_is_loading(archive) && count > (size_t)(archive->end - archive->cursor) / least_bytes)
        rbl_audit_fail(archive->audit, "a count is more than the data can hold");
    return count;
}

void *rbl_transfer_room(rbl_archive *archive, void *items, uint32_t *count, uint32_t *capacity,
                        size_t item_size) {
    *count = *capacity = rbl_transfer_count(archive, 0, 1);
    rbl_free(archive->heap, items);
    return *count ? rbl_alloc(archive->heap, *count * item_size) : NULL;
}

void rbl_transfer_indices(rbl_archive *archive, rbl_indices *indices, uint32_t limit) {
    rbl_transfer_plain(archive, indices);
    for (uint32_t i = 0; rbl_is_loading(archive) && i < indices->count; i++)
        rbl_require(archive->audit, indices->items[i] < limit);
}

void rbl_transfer_sparse(rbl_archive *archive, rbl_indices *values, uint32_t index_limit,
                         uint32_t value_limit) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < values->count; i++) count += values->items[i] != 0;
    count = rbl_transfer_count(archive, count, 2 * sizeof(uint32_t));
    for (uint32_t index = 0; count--; index++) {
        while (!rbl_is_loading(archive) && !values->items[index]) index++;
        uint32_t value = rbl_sparse_get(values, index);
        rbl_transfer_index(archive, index, index_limit);
        rbl_transfer_index(archive, value, value_limit);
        if (rbl_is_loading(archive)) rbl_sparse_set(archive->heap, values, index, value);
    }
}

const char *rbl_transfer_text(rbl_archive *archive, const char *text) {
    uint32_t size = rbl_transfer_count(archive, rbl_is_loading(archive) ? 0 : (uint32_t)strlen(text) + 1, 1);
    if (!rbl_is_loading(archive)) {
        rbl_transfer_bytes(archive, (void *)text, size);
        return text;
    }
    text = (const char *)archive->cursor;
    rbl_require(archive->audit, size && strnlen(text, size) == size - 1);
    archive->cursor += size;
    return text;
}
