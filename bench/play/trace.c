#include "bench/play/trace.h"

/// A moment is this, then its changes, and then a change to part 0.
typedef struct {
    rbl_hashes hashes;
    uint64_t is_last;
} moment_head;

typedef struct {
    uint64_t part, hash;
} part_change;

/// Parts are never taken away, and come in order.
static void remember(trace *self, part_change change) {
    if (change.part > self->part_hashes.count)
        list_add(self->memory, &self->part_hashes, change.hash);
    else
        self->part_hashes.items[change.part - 1] = change.hash;
}

static bool is_remembered(const trace *self, uint32_t part, uint64_t hash) {
    return part <= self->part_hashes.count && self->part_hashes.items[part - 1] == hash;
}

void trace_write_moment(trace *self, const rbl_world *world, bool is_last) {
    fwrite(&(moment_head){rbl_world_hashes(world), is_last}, sizeof(moment_head), 1, self->stream);
    for (uint32_t part = 1; part <= rbl_world_part_count(world); part++) {
        part_change change = {part, rbl_world_part_hash(world, (rbl_part_id){part})};
        if (is_remembered(self, part, change.hash)) continue;
        remember(self, change);
        fwrite(&change, sizeof change, 1, self->stream);
    }
    fwrite(&(part_change){0}, sizeof(part_change), 1, self->stream);
}

static rbl_part_id first_differing_part(const trace *self, const rbl_world *world) {
    rbl_part_id part = {1};
    for (; part.index <= rbl_world_part_count(world); part.index++)
        if (!is_remembered(self, part.index, rbl_world_part_hash(world, part))) return part;
    return part.index <= self->part_hashes.count ? part : (rbl_part_id){0};
}

trace_verdict trace_compare_moment(trace *self, const rbl_world *world, bool is_last, rbl_part_id *part) {
    moment_head other;
    if (fread(&other, sizeof other, 1, self->stream) != 1) return TRACE_LENGTH_DIFFERS;
    for (part_change change; fread(&change, sizeof change, 1, self->stream) == 1 && change.part;)
        remember(self, change);

    rbl_hashes own = rbl_world_hashes(world);
    if (own.outcome != other.hashes.outcome) {
        *part = first_differing_part(self, world);
        return TRACE_OUTCOME_DIFFERS;
    }
    if (is_last != other.is_last) return TRACE_LENGTH_DIFFERS;
    return own.state == other.hashes.state ? TRACE_SAME : TRACE_SHOW_DIFFERS;
}
