#include "tests/support/mirror.h"

#include "core/base/hash.h"

static reflection reflect_solid(uint64_t id, const rbl_solid *solid) {
    const float heat[] = {solid->temperature, solid->charred, solid->melted};
    reflection seen = {
        id,
        rbl_hash_bytes(solid->color, solid->shape->vertices, solid->shape->vertex_count * sizeof(rbl_vec3)),
        solid->pose, rbl_hash(0, heat)};
    for (uint32_t i = 0; i < solid->marks.count; i++) seen.look = rbl_hash(seen.look, solid->marks.items[i]);
    return seen;
}

static reflection reflect_part(const rbl_world *world, rbl_part_id id) {
    rbl_part_view view;
    if (!rbl_world_part_view(world, id, &view)) return (reflection){0};
    reflection seen = reflect_solid(id.index, &view.solid);
    // A shake is as wide as its part is tall, so it also changes as the part turns.
    const float look[] = {view.damage, view.flash, (float)(rbl_length(view.shake) > 0),
                          (float)rbl_world_part(world, id).state};
    seen.look = rbl_hash(seen.look, look);
    return seen;
}

static reflection reflect_chunk(const rbl_world *world, rbl_chunk_id id) {
    rbl_chunk_view view;
    return rbl_world_find_chunk(world, id, &view) ? reflect_solid(id.serial, &view.solid) : (reflection){0};
}

/// A part that passes into a body, or from one to another, may shift in its last bits before it moves.
static bool is_same_pose(rbl_pose a, rbl_pose b) {
    rbl_vec3 corner = {1, 2, 3}, there = rbl_pose_apply(a, corner);
    return rbl_distance(there, rbl_pose_apply(b, corner)) <= 1e-5f + 1e-6f * rbl_length(there);
}

static const char *compare(reflection copy, reflection real) {
    if (copy.id != real.id || copy.shape != real.shape) return "something came or went unlisted";
    if (!is_same_pose(copy.pose, real.pose)) return "something moved unlisted";
    return copy.look == real.look ? NULL : "something changed unlisted";
}

#define EACH(id, list) \
    for (const __typeof__(*(list).items) *(id) = (list).items; (id) < (list).items + (list).count; (id)++)

static const char *follow_parts(mirror *self, const rbl_world *world, const rbl_changes *changes) {
    while (self->parts.count <= rbl_world_part_count(world))
        rbl_push(&self->heap, &self->parts, (reflection){0});
    reflection *copies = self->parts.items;
    EACH(id, changes->parts.went) {
        if (!copies[id->index].id) return "a part went that was not there";
        copies[id->index] = (reflection){0};
    }
    EACH(id, changes->parts.appeared) {
        if (copies[id->index].id) return "a part appeared that was there";
        copies[id->index] = reflect_part(world, *id);
    }
    EACH(id, changes->parts.moved) copies[id->index].pose = reflect_part(world, *id).pose;
    EACH(id, changes->parts.changed) copies[id->index].look = reflect_part(world, *id).look;

    const char *fault = NULL;
    for (uint32_t i = 1; !fault && i < self->parts.count; i++)
        fault = compare(copies[i], reflect_part(world, (rbl_part_id){i}));
    return fault;
}

static const char *follow_chunks(mirror *self, const rbl_world *world, const rbl_changes *changes) {
    EACH(id, changes->chunks.went) self->chunks.items[id->serial] = (reflection){0};
    EACH(id, changes->chunks.appeared) {
        if (id->serial < self->chunks.count) return "a chunk's id is not new";
        while (self->chunks.count < id->serial) rbl_push(&self->heap, &self->chunks, (reflection){0});
        rbl_push(&self->heap, &self->chunks, reflect_chunk(world, *id));
    }
    EACH(id, changes->chunks.moved) self->chunks.items[id->serial].pose = reflect_chunk(world, *id).pose;
    EACH(id, changes->chunks.changed) self->chunks.items[id->serial].look = reflect_chunk(world, *id).look;

    self->chunk_count += changes->chunks.appeared.count - changes->chunks.went.count;
    const char *fault =
        self->chunk_count == rbl_world_stats(world).debris ? NULL : "the chunks are miscounted";
    for (uint32_t i = 0; !fault && i < self->chunk_count; i++) {
        rbl_chunk_id id = rbl_world_chunk(world, i).id;
        fault = compare(id.serial < self->chunks.count ? self->chunks.items[id.serial] : (reflection){0},
                        reflect_chunk(world, id));
    }
    return fault;
}

const char *mirror_follow(mirror *self, rbl_world *world) {
    rbl_changes changes;
    if (!rbl_world_take_changes(world, &changes, NULL)) return "the changes cannot be taken";
    const char *fault = follow_parts(self, world, &changes);
    return fault ? fault : follow_chunks(self, world, &changes);
}

void mirror_free(mirror *self) {
    rbl_heap_release(&self->heap);
    *self = (mirror){0};
}
