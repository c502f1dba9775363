/// Saving, loading and hashing a world, which are all the same walk over its modules.
#include "core/world/save.h"

#include <inttypes.h>

/// The high bit and the line ends are changed by whatever takes the data for text.
static const char MAGIC[8] = {'\x89', 'R', 'B', 'L', 'W', '\r', '\n', '\x1a'};

static void transfer_modules(rbl_world *world, rbl_archive *archive, bool caches) {
    rbl_each_module (world, each) {
        rbl_transfer_function *transfer = caches ? each->module->transfer_caches : each->module->transfer;
        if (rbl_is_loading(archive)) archive->audit->subject = each->module->name;
        if (transfer) transfer(each->self, archive);
    }
}

static void transfer_lasting(void *world, rbl_archive *archive) { transfer_modules(world, archive, false); }
static void transfer_caches(void *world, rbl_archive *archive) { transfer_modules(world, archive, true); }

uint64_t rbl_world_hash_tier(const rbl_world *world, rbl_tier tier, uint64_t hash) {
    rbl_each_module (world, each) {
        if (each->module->tier == tier && each->module->transfer)
            hash = rbl_archive_hash(each->module->transfer, each->self, RBL_SAVE_FORMAT, hash);
    }
    return hash;
}

static uint64_t checksum_of(const unsigned char *data, size_t size) {
    size_t first = offsetof(rbl_save_header, format);
    return rbl_checksum(data + first, size - first);
}

void rbl_save_seal(void *data, size_t size) {
    uint64_t checksum = checksum_of(data, size);
    memcpy((char *)data + offsetof(rbl_save_header, checksum), &checksum, sizeof checksum);
}

size_t rbl_world_save(const rbl_world *world, void *buffer, size_t capacity, rbl_error *error) {
    if (world->is_spoilt)
        return rbl_fail(error, RBL_OVER_LIMIT, "a world that ran out of memory cannot be saved");
    rbl_world *source = (rbl_world *)world; // A transfer writes to a world only when it is loading.
    rbl_save_header header = {.format = RBL_SAVE_FORMAT,
                              .revision = RBL_SIMULATION_REVISION,
                              .lasting_bytes = rbl_archive_measure(transfer_lasting, source, RBL_SAVE_FORMAT),
                              .cache_bytes = rbl_archive_measure(transfer_caches, source, RBL_SAVE_FORMAT)};
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    size_t size = sizeof header + header.lasting_bytes + header.cache_bytes;
    if (!buffer || capacity < size) return size;

    rbl_archive archive = {RBL_SAVING, RBL_SAVE_FORMAT, buffer, .end = (unsigned char *)buffer + size};
    rbl_transfer_bytes(&archive, &header, sizeof header);
    transfer_lasting(source, &archive);
    transfer_caches(source, &archive);
    rbl_assert(archive.cursor == archive.end);
    rbl_save_seal(buffer, size);
    return size;
}

static bool read_header(const unsigned char *data, size_t size, rbl_save_header *header, rbl_error *error) {
    if (!data || !size) return rbl_fail(error, RBL_BAD_INPUT, "the saved world is empty");
    if (memcmp(data, MAGIC, size < sizeof MAGIC ? size : sizeof MAGIC) != 0)
        return rbl_fail(error, RBL_BAD_INPUT, "this is not a saved world, or it has been copied as text");
    if (size < sizeof *header)
        return rbl_fail(error, RBL_BAD_INPUT, "the saved world is truncated: it ends within its header");
    memcpy(header, data, sizeof *header);

    uint64_t whole;
    if (__builtin_add_overflow(header->lasting_bytes, header->cache_bytes, &whole) ||
        __builtin_add_overflow(whole, sizeof *header, &whole))
        return rbl_fail(error, RBL_BAD_INPUT, "the saved world is damaged: its size is impossible");
    if (size < whole)
        return rbl_fail(error, RBL_BAD_INPUT,
                        "the saved world is truncated: it has %zu of its %" PRIu64 " bytes", size, whole);
    if (checksum_of(data, whole) != header->checksum || !header->format)
        return rbl_fail(error, RBL_BAD_INPUT, "the saved world is damaged: its checksum is wrong");
    return header->format <= RBL_SAVE_FORMAT ||
           rbl_fail(error, RBL_BAD_INPUT,
                    "the saved world is from a newer Rubble: its format is %u, and %s reads up to %d",
                    header->format, RBL_VERSION, RBL_SAVE_FORMAT);
}

typedef struct {
    rbl_world *world;
    rbl_save_header header;
    unsigned char *cursor; ///< At the next section.
    rbl_audit audit;
} loading;

static void load_section(loading *self, rbl_transfer_function *transfer, uint64_t bytes) {
    rbl_archive archive = {RBL_LOADING,
                           self->header.format,
                           self->cursor,
                           self->cursor + bytes,
                           .heap = &self->world->context.heap,
                           .audit = &self->audit};
    transfer(self->world, &archive);
    if (archive.cursor != archive.end) rbl_audit_fail(&self->audit, "more data follows than belongs there");
    self->cursor = archive.end;
}

static void rebuild_caches(loading *self) {
    rbl_each_module (self->world, each) {
        self->audit.subject = each->module->name;
        if (each->module->rebuild_caches) each->module->rebuild_caches(each->self, &self->audit);
    }
}

static void load_modules(void *context) {
    loading *self = context;
    load_section(self, transfer_lasting, self->header.lasting_bytes);
    if (self->header.revision == RBL_SIMULATION_REVISION)
        load_section(self, transfer_caches, self->header.cache_bytes);
    else
        rebuild_caches(self);
    rbl_world_audit(self->world, &self->audit);
}

static bool load(rbl_world *world, const void *def, void *result, rbl_error *error) {
    (void)world, (void)def;
    loading *self = result;
    rbl_error fault;
    self->audit.error = &fault;
    bool is_loaded = rbl_audit_run(&self->audit, load_modules, self);
    self->audit.error = NULL;
    if (is_loaded) return true;
    return rbl_fail(error, fault.status, "%s%s",
                    self->audit.has_failed ? "the saved world is damaged in its " : "", fault.message);
}

/// A cut may take a world past its `max_parts`, and the same def must still load it. So pieces do not count.
static uint32_t count_built_parts(const rbl_structure *structure) {
    uint32_t count = 0;
    for (uint32_t i = 1; i < structure->parts.count; i++)
        count += rbl_part_at(structure, i)->origin == RBL_ORIGIN_BUILT;
    return count;
}

rbl_world *rbl_world_load(const rbl_world_def *def, const void *data, size_t size, rbl_error *error) {
    loading self = {.audit.heap.allocator = def->allocator};
    if (!read_header(data, size, &self.header, error)) return NULL;
    self.world = rbl_world_create(def, error);
    if (!self.world) return NULL;
    self.cursor = (unsigned char *)data + sizeof self.header; // Loading only reads it.
    bool is_loaded =
        rbl_world_protect(self.world, load, NULL, &self, error) &&
        rbl_world_check_room(self.world, "parts", count_built_parts(&self.world->structure), error);
    rbl_heap_release(&self.audit.heap);
    if (is_loaded) return self.world;
    rbl_world_destroy(self.world);
    return NULL;
}
