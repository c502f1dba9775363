/// An archive carries a module's state to a saved world or from one. The module describes its state once, in
/// a function that transfers each field in turn, and that one function saves, loads, measures and hashes it.
/// So the four cannot disagree.
///
/// Only loading writes to the state. It goes into a new world, whose heap frees everything if the data turns
/// out to be wrong, and each transfer checks what it can: a count against the bytes that are left, an index
/// against its limit, a number against infinity and NaN. What relates several records is for the validator.
#pragma once

#include <math.h>

#include "core/base/audit.h"
#include "rubble/vector.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "saved worlds are little-endian");

typedef enum { RBL_MEASURING, RBL_HASHING, RBL_SAVING, RBL_LOADING } rbl_archive_mode;

typedef struct {
    rbl_archive_mode mode;
    uint32_t version; ///< Of the format. A field that a later one adds is transferred only from then.
    unsigned char *cursor, *end; ///< What is left of the data, or of the room for it.
    struct rbl_sink *sink;       ///< Takes the bytes that are measured or hashed.

    // Only loading has these.
    rbl_heap *heap; ///< The world's.
    rbl_audit *audit;
} rbl_archive;

typedef void rbl_transfer_function(void *self, rbl_archive *archive);

/// How many bytes a transfer would save.
size_t rbl_archive_measure(rbl_transfer_function *transfer, void *self, uint32_t version);

/// The hash of the bytes that a transfer would save, following on from `hash`.
uint64_t rbl_archive_hash(rbl_transfer_function *transfer, void *self, uint32_t version, uint64_t hash);

/// The hash of many bytes, at the speed of memory.
uint64_t rbl_checksum(const void *bytes, size_t count);

static inline bool rbl_is_loading(const rbl_archive *archive) { return archive->mode == RBL_LOADING; }

/// Refuses the data that is being loaded unless the condition holds. Any other archive does not evaluate it.
#define rbl_expect(archive, condition) \
    (rbl_is_loading(archive) ? rbl_require((archive)->audit, condition) : (void)0)

void rbl_transfer_past_end(rbl_archive *archive, const void *bytes, size_t count);

/// Transfers bytes as they are, unchecked. They must hold no padding and no pointers.
static inline void rbl_transfer_bytes(rbl_archive *archive, void *bytes, size_t count) {
    unsigned char *cursor = archive->cursor;
    if (!count) return;
    if (count > (size_t)(archive->end - cursor)) {
        rbl_transfer_past_end(archive, bytes, count);
        return;
    }
    if (rbl_is_loading(archive))
        memcpy(bytes, cursor, count);
    else
        memcpy(cursor, bytes, count);
    archive->cursor = cursor + count;
}

/// Transfers `bytes` bytes that hold nothing but floats, which must be finite.
static inline void rbl_transfer_floats(rbl_archive *archive, void *floats, size_t bytes) {
    rbl_transfer_bytes(archive, floats, bytes);
    if (!rbl_is_loading(archive)) return;
    bool are_finite = true;
    for (size_t i = 0; i < bytes / sizeof(float); i++)
        are_finite &= fabsf(((const float *)floats)[i]) <= FLT_MAX;
    if (!are_finite) rbl_audit_fail(archive->audit, "a number is not finite");
}

/// Transfers `bytes` bytes that hold nothing but doubles, which must be finite.
static inline void rbl_transfer_doubles(rbl_archive *archive, void *doubles, size_t bytes) {
    rbl_transfer_bytes(archive, doubles, bytes);
    if (!rbl_is_loading(archive)) return;
    bool are_finite = true;
    for (size_t i = 0; i < bytes / sizeof(double); i++)
        are_finite &= fabs(((const double *)doubles)[i]) <= DBL_MAX;
    if (!are_finite) rbl_audit_fail(archive->audit, "a number is not finite");
}

static inline void rbl_transfer_flag(rbl_archive *archive, void *flag, size_t bytes) {
    rbl_transfer_bytes(archive, flag, bytes);
    rbl_expect(archive, *(const unsigned char *)flag <= 1);
}

// clang-format off
#define rbl_transfer_one(archive, field)                                                                   \
    _Generic((field),                                                                                      \
        bool: rbl_transfer_flag,                                                                           \
        uint8_t: rbl_transfer_bytes, uint16_t: rbl_transfer_bytes, uint32_t: rbl_transfer_bytes,           \
        uint64_t: rbl_transfer_bytes, int16_t: rbl_transfer_bytes, int32_t: rbl_transfer_bytes,            \
        int64_t: rbl_transfer_bytes,                                                                       \
        float: rbl_transfer_floats, rbl_vec3: rbl_transfer_floats, rbl_quat: rbl_transfer_floats,          \
        rbl_pose: rbl_transfer_floats, rbl_mat3: rbl_transfer_floats, rbl_bounds: rbl_transfer_floats,     \
        rbl_plane: rbl_transfer_floats,                                                                    \
        double: rbl_transfer_doubles)(archive, &(field), sizeof(field))
#define RBL_TRANSFER_1(a, x) rbl_transfer_one(a, x)
#define RBL_TRANSFER_2(a, x, ...) rbl_transfer_one(a, x), RBL_TRANSFER_1(a, __VA_ARGS__)
#define RBL_TRANSFER_3(a, x, ...) rbl_transfer_one(a, x), RBL_TRANSFER_2(a, __VA_ARGS__)
#define RBL_TRANSFER_4(a, x, ...) rbl_transfer_one(a, x), RBL_TRANSFER_3(a, __VA_ARGS__)
#define RBL_TRANSFER_5(a, x, ...) rbl_transfer_one(a, x), RBL_TRANSFER_4(a, __VA_ARGS__)
#define RBL_TRANSFER_6(a, x, ...) rbl_transfer_one(a, x), RBL_TRANSFER_5(a, __VA_ARGS__)
#define RBL_TRANSFER_7(a, x, ...) rbl_transfer_one(a, x), RBL_TRANSFER_6(a, __VA_ARGS__)
#define RBL_TRANSFER_8(a, x, ...) rbl_transfer_one(a, x), RBL_TRANSFER_7(a, __VA_ARGS__)
#define RBL_NINTH(_1, _2, _3, _4, _5, _6, _7, _8, ninth, ...) ninth

/// Transfers up to eight fields in order: flags, integers, numbers, vectors, poses and the like. An integer
/// is not checked, so an index or an enum goes through rbl_transfer_index.
#define rbl_transfer(archive, ...)                                                                         \
    (RBL_NINTH(__VA_ARGS__, RBL_TRANSFER_8, RBL_TRANSFER_7, RBL_TRANSFER_6, RBL_TRANSFER_5,                \
               RBL_TRANSFER_4, RBL_TRANSFER_3, RBL_TRANSFER_2, RBL_TRANSFER_1, 0)(archive, __VA_ARGS__))
// clang-format on

/// The address and size of a record's fields from `first` to `last`, among which there must be no padding.
#define RBL_FIELDS(record, first, last) \
    &(record)->first, (size_t)((char *)(&(record)->last + 1) - (char *)&(record)->first)

/// Transfers an index or an enum, which must be below `limit`.
#define rbl_transfer_index(archive, field, limit)          \
    (rbl_transfer_bytes(archive, &(field), sizeof(field)), \
     rbl_expect(archive, (uint64_t)(field) < (uint64_t)(limit)))

/// Transfers a public enum, which must be an index into `names`. That list ends with NULL.
#define rbl_transfer_choice(archive, field, names) rbl_transfer_index(archive, field, rbl_count_names(names))
uint32_t rbl_count_names(const char *const *names);

/// Transfers how many items follow, and returns that. Each must take `least_bytes` or more, so that a wrong
/// count is refused before anything is allocated for it.
uint32_t rbl_transfer_count(rbl_archive *archive, uint32_t count, size_t least_bytes);

void *rbl_transfer_room(rbl_archive *archive, void *items, uint32_t *count, uint32_t *capacity,
                        size_t item_size);

/// Transfers the length of an RBL_ARRAY. Loading replaces its items with that many zeroed ones.
#define rbl_transfer_length(archive, array)                                                       \
    (rbl_is_loading(archive)                                                                      \
         ? (void)((array)->items = rbl_transfer_room(archive, (array)->items, &(array)->count,    \
                                                     &(array)->capacity, sizeof *(array)->items)) \
         : (void)rbl_transfer_count(archive, (array)->count, 1))

/// Transfers the length of an RBL_ARRAY, and runs the statement that follows for each index `i` of it.
#define rbl_transfer_each(archive, array, i) \
    for (uint32_t i = (rbl_transfer_length(archive, array), 0); (i) < (array)->count; (i)++)

/// Transfers an RBL_ARRAY as it is, unchecked. Its items must hold no padding and no pointers.
#define rbl_transfer_plain(archive, array) \
    (rbl_transfer_length(archive, array),  \
     rbl_transfer_bytes(archive, (array)->items, (array)->count * sizeof *(array)->items))

/// Transfers a list of indices, each of which must be below `limit`.
void rbl_transfer_indices(rbl_archive *archive, rbl_indices *indices, uint32_t limit);

/// Transfers the numbers of a sparse table that are not 0, with their indices. Each must be below its limit.
void rbl_transfer_sparse(rbl_archive *archive, rbl_indices *values, uint32_t index_limit,
                         uint32_t value_limit);

/// Transfers whether an optional thing is there, and returns that.
static inline bool rbl_transfer_presence(rbl_archive *archive, bool is_there) {
    rbl_transfer(archive, is_there);
    return is_there;
}

/// Transfers a string, and returns it. A loaded one points into the data, so copy it to keep it.
const char *rbl_transfer_text(rbl_archive *archive, const char *text);
