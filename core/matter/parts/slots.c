#include "core/matter/parts/slots.h"

#include <stdio.h>
#include <string.h>

#include "core/geometry/shapes.h"

enum { DISCARD_NS = 150, RECLAIM_NS = 100 };
enum { PATH_SIZE = 2 * RBL_MAX_NAME + sizeof "//4294967295" };

uint32_t rbl_parts_reserve(rbl_structure *structure, uint32_t count) {
    rbl_slots *slots = &structure->slots;
    slots->reserved = 0;
    for (uint32_t i = 0; count && i < slots->vacant.count; i++) {
        if (slots->vacant.items[i].count < count) continue;
        slots->filling = i;
        slots->reserved = count;
        return slots->vacant.items[i].first.index;
    }
    return structure->parts.count;
}

static uint32_t take_index(rbl_structure *structure) {
    rbl_slots *slots = &structure->slots;
    if (!slots->reserved) {
        rbl_push(&structure->context->heap, &structure->parts, (rbl_part){0});
        return structure->parts.count - 1;
    }
    rbl_part_range *run = &slots->vacant.items[slots->filling];
    slots->reserved--;
    run->count--;
    return run->first.index++;
}

/// Writes a part's "object/name", and returns how many paths have begun so.
static uint32_t *count_of_stem(rbl_structure *structure, const rbl_part *part, char path[PATH_SIZE]) {
    snprintf(path, PATH_SIZE, "%s/%s", rbl_object_of(structure, part)->name, part->traits.name);
    return &rbl_names_add(&structure->path_stems, &structure->context->heap, path)->value;
}

static void append_number(char path[PATH_SIZE], uint32_t number) {
    size_t stem = strlen(path);
    snprintf(path + stem, PATH_SIZE - stem, "/%u", number);
}

static const char *make_path(rbl_structure *structure, const rbl_part *part) {
    char path[PATH_SIZE];
    uint32_t *count = count_of_stem(structure, part, path);
    append_number(path, ++*count);
    return rbl_copy_text(&structure->context->heap, path);
}

/// Objects of one name share their numbers, so only the highest can be taken back.
static void give_back_path(rbl_structure *structure, const rbl_part *part) {
    char highest[PATH_SIZE];
    uint32_t *count = count_of_stem(structure, part, highest);
    append_number(highest, *count);
    *count -= strcmp(highest, part->path) == 0;
}

static void link_name(rbl_structure *structure, uint32_t index) {
    rbl_part *part = rbl_part_at(structure, index);
    rbl_name *name = rbl_names_add(&structure->part_names, &structure->context->heap, part->traits.name);
    part->traits.name = name->text;
    part->previous_namesake = name->value;
    if (name->value) rbl_part_at(structure, name->value)->next_namesake = index;
    name->value = index;
}

static void unlink_name(rbl_structure *structure, const rbl_part *part) {
    if (part->previous_namesake)
        rbl_part_at(structure, part->previous_namesake)->next_namesake = part->next_namesake;
    if (part->next_namesake)
        rbl_part_at(structure, part->next_namesake)->previous_namesake = part->previous_namesake;
    else
        rbl_names_add(&structure->part_names, &structure->context->heap, part->traits.name)->value =
            part->previous_namesake;
}

static void link_in_object(rbl_structure *structure, uint32_t index) {
    rbl_object *object = rbl_object_at(structure, rbl_part_at(structure, index)->traits.object);
    *(object->last_part ? &rbl_part_at(structure, object->last_part)->next_in_object : &object->first_part) =
        index;
    object->last_part = index;
    rbl_part_at(structure, index)->next_in_object = 0;
}

uint32_t rbl_slots_place(rbl_structure *structure, const rbl_part *part) {
    uint32_t index = take_index(structure);
    rbl_part *placed = rbl_part_at(structure, index);
    uint32_t generation = placed->generation;
    *placed = *part;
    placed->generation = generation;
    placed->serial = ++structure->slots.made;
    placed->path = make_path(structure, placed);
    link_name(structure, index);
    link_in_object(structure, index);
    return index;
}

/// Makes the record that a vacant index has, after the likeness of a piece.
static void make_stand_in(rbl_structure *structure, uint32_t piece) {
    rbl_heap *heap = &structure->context->heap;
    const rbl_traits *like = &rbl_part_at(structure, piece)->traits;
    uint32_t index = structure->slots.stand_in = structure->parts.count;
    rbl_part stand_in = {
        .state = RBL_PART_REMOVED,
        .origin = RBL_ORIGIN_DISCARDED,
        .traits = {.name = "",
                   .material = like->material,
                   .material_id = like->material_id,
                   .object = like->object,
                   .original = index,
                   .in_object = RBL_POSE_IDENTITY,
                   .durability = 1},
        .shape = rbl_shape_box(heap, rbl_vec(RBL_MIN_PART_SIZE, RBL_MIN_PART_SIZE, RBL_MIN_PART_SIZE)),
        .path = "(a discarded piece)",
        .last_pose = RBL_POSE_IDENTITY,
    };
    rbl_push(heap, &structure->parts, stand_in);
}

void rbl_slots_discard_pieces(rbl_structure *structure, uint32_t object) {
    rbl_slots *slots = &structure->slots;
    rbl_object *owner = rbl_object_at(structure, object);
    uint32_t before = slots->discarded.count, index = owner->first_part;
    owner->first_part = owner->last_part = 0;
    for (uint32_t next; index; index = next) {
        next = rbl_part_at(structure, index)->next_in_object;
        if (rbl_part_at(structure, index)->origin == RBL_ORIGIN_PIECE)
            rbl_push(&structure->context->heap, &slots->discarded, (rbl_part_id){index});
        else
            link_in_object(structure, index);
    }
    for (uint32_t i = slots->discarded.count; i-- > before;) {
        rbl_part *piece = rbl_part_at(structure, slots->discarded.items[i].index);
        piece->origin = RBL_ORIGIN_DISCARDED;
        piece->state = RBL_PART_REMOVED;
        unlink_name(structure, piece);
        give_back_path(structure, piece);
        rbl_meter_charge(&structure->context->meter, DISCARD_NS);
    }
    if (slots->discarded.count && !slots->stand_in) make_stand_in(structure, slots->discarded.items[0].index);
}

static void vacate(rbl_structure *structure, rbl_part_id id) {
    rbl_heap *heap = &structure->context->heap;
    rbl_part *part = rbl_part_at(structure, id.index);
    uint32_t generation = part->generation;
    rbl_free(heap, part->shape);
    rbl_free(heap, part->path);
    *part = *rbl_part_at(structure, structure->slots.stand_in);
    part->generation = generation + 1;
    rbl_push(heap, &structure->slots.vacant, (rbl_part_range){id, 1});
    rbl_meter_charge(&structure->context->meter, RECLAIM_NS);
}

static int compare_runs(const void *a, const void *b) {
    uint32_t x = ((const rbl_part_range *)a)->first.index, y = ((const rbl_part_range *)b)->first.index;
    return (x > y) - (x < y);
}

/// Only an empty run can start where another does, so the order of equals does not matter.
static void merge_runs(rbl_slots *slots) {
    rbl_part_range *runs = slots->vacant.items;
    rbl_sort(runs, slots->vacant.count, sizeof *runs, compare_runs);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < slots->vacant.count; i++) {
        if (kept && runs[kept - 1].first.index + runs[kept - 1].count == runs[i].first.index)
            runs[kept - 1].count += runs[i].count;
        else if (runs[i].count)
            runs[kept++] = runs[i];
    }
    slots->vacant.count = kept;
    slots->reserved = 0;
}

void rbl_slots_end_step(rbl_structure *structure) {
    rbl_slots *slots = &structure->slots;
    uint32_t count = slots->expiring;
    if (count) {
        for (uint32_t i = 0; i < count; i++) vacate(structure, slots->discarded.items[i]);
        merge_runs(slots);
        slots->discarded.count -= count;
        memmove(slots->discarded.items, slots->discarded.items + count,
                slots->discarded.count * sizeof *slots->discarded.items);
    }
    slots->expiring = slots->discarded.count;
}
