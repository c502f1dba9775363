#include "core/matter/voxels/grids/grid.h"

#include <stdio.h>

#include "core/base/check.h"

/// Spare runs that a chunk gets whenever it is packed, besides a quarter of what it has.
enum { SPARE_RUNS = 64 };

static const float SMALLEST_VOXEL = 0.001f, LARGEST_VOXEL = 100;

/// m/s: the limits on a grid's `drift` and `terminal_speed`.
static const float FASTEST_DRIFT = 100, FASTEST_FALL = 10000;

bool rbl_check_grid_frame(const rbl_grid_def *def, rbl_error *error) {
    static const char *const sizes[] = {"size.x", "size.y", "size.z"};
    for (int axis = 0; axis < 3; axis++)
        if (!rbl_check_count(sizes[axis], def->size[axis], 1, RBL_MAX_GRID_SIZE, error)) return false;
    return rbl_check_name("name", def->name, error) &&
           rbl_check_range("voxel", def->voxel, SMALLEST_VOXEL, LARGEST_VOXEL, " m", error) &&
           rbl_check_point("position", def->position, error) &&
           rbl_check_point("the grid's far corner", rbl_grid_def_bounds(def).max, error) &&
           rbl_check_count("lump", def->lump, 2, RBL_MAX_GRID_SIZE, error) &&
           rbl_check_range("drift", def->drift, 0, FASTEST_DRIFT, " m/s", error) &&
           rbl_check_positive("terminal_speed", def->terminal_speed, " m/s", error) &&
           rbl_check_range("terminal_speed", def->terminal_speed, 0, FASTEST_FALL, " m/s", error);
}

static int32_t blocks_in(uint32_t voxels) { return (int32_t)(voxels + RBL_BLOCK_MASK) / RBL_BLOCK; }

/// Even one with no runs has memory for them, so that a column's runs are never at NULL.
static rbl_voxel_chunk *create_chunk(const rbl_grid *grid) {
    rbl_voxel_chunk *chunk =
        rbl_alloc(grid->heap, sizeof *chunk + (size_t)grid->layers * sizeof *chunk->blocks);
    rbl_reserve(grid->heap, &chunk->runs, 1);
    return chunk;
}

rbl_grid *rbl_grid_create(rbl_heap *heap, const rbl_grid_def *def, uint32_t index) {
    rbl_grid *grid = rbl_alloc(heap, sizeof *grid);
    *grid =
        (rbl_grid){heap, *def, index, .row = blocks_in(def->size[0]) + 2, .layers = blocks_in(def->size[1])};
    grid->def.name = rbl_copy_text(heap, def->name);
    grid->def.voxels = NULL;
    grid->def.paints = NULL;
    grid->empty = create_chunk(grid);
    size_t slots = (size_t)grid->row * (size_t)(blocks_in(def->size[2]) + 2);
    grid->chunks = rbl_alloc(heap, slots * sizeof(rbl_voxel_chunk *));
    for (size_t i = 0; i < slots; i++) grid->chunks[i] = grid->empty;
    rbl_push(heap, &grid->paints, (rbl_known_paint){0});
    return grid;
}

uint16_t rbl_grid_paint(rbl_grid *grid, rbl_material_id id, const rbl_material *material, rbl_color color) {
    char text[sizeof "ffffffff ffffffff"];
    snprintf(text, sizeof text, "%x %x", id.index, color);
    rbl_name *name = rbl_names_add(&grid->paint_names, grid->heap, text);
    if (!name->value && grid->paints.count <= RBL_MAX_GRID_PAINTS) {
        double edge = grid->def.voxel;
        name->value = grid->paints.count;
        rbl_push(grid->heap, &grid->paints,
                 (rbl_known_paint){material, id, color, edge * edge * edge * material->density});
    }
    return (uint16_t)name->value;
}

const rbl_run *rbl_grid_run_at(const rbl_grid *grid, const int32_t at[3]) {
    if ((uint32_t)at[0] >= grid->def.size[0] || (uint32_t)at[2] >= grid->def.size[2]) return NULL;
    rbl_runs runs = rbl_grid_runs(grid, at[0], at[2]);
    for (const rbl_run *run = runs.begin; run < runs.end && run->bottom <= at[1]; run++)
        if (at[1] < run->top) return run;
    return NULL;
}

rbl_voxel_chunk *rbl_grid_own_chunk(rbl_grid *grid, int32_t x, int32_t z) {
    rbl_voxel_chunk **slot = rbl_grid_slot(grid, x, z);
    if (*slot == grid->empty) *slot = create_chunk(grid);
    return *slot;
}

/// Closes the gaps, and leaves room at the end for at least `wanted` runs.
static void pack(rbl_heap *heap, rbl_voxel_chunk *chunk, uint32_t wanted) {
    uint32_t capacity = chunk->used + chunk->used / 4 + SPARE_RUNS + wanted, count = 0;
    rbl_run *runs = rbl_resize(heap, NULL, capacity * sizeof *runs);
    for (rbl_voxel_column *column = chunk->columns; column < chunk->columns + RBL_COUNT_OF(chunk->columns);
         column++) {
        const rbl_run *old = chunk->runs.items + column->first;
        *column = (rbl_voxel_column){count, column->count, column->count};
        for (uint32_t i = 0; i < column->count; i++) runs[count++] = old[i];
    }
    rbl_free(heap, chunk->runs.items);
    chunk->runs.items = runs;
    chunk->runs.count = count;
    chunk->runs.capacity = capacity;
}

/// A face's shading depends on the voxels around it, so a change reaches the meshes one voxel farther.
static void outdate_blocks(rbl_grid *grid, int32_t x, int32_t z, int32_t bottom, int32_t top) {
    int32_t first = rbl_most(bottom - 1, 0) / RBL_BLOCK, last = rbl_least(top / RBL_BLOCK, grid->layers - 1);
    for (int32_t corner = 0; corner < 4; corner++) {
        rbl_voxel_chunk *chunk = *rbl_grid_slot(grid, corner & 1 ? x + 1 : x - 1, corner & 2 ? z + 1 : z - 1);
        for (int32_t layer = first; layer <= last; layer++) chunk->blocks[layer].is_meshed = false;
    }
    for (int32_t y = bottom & ~RBL_BLOCK_MASK; y < top; y += RBL_BLOCK) {
        rbl_voxel_block *block = &(*rbl_grid_slot(grid, x, z))->blocks[y / RBL_BLOCK];
        for (int solver = 0; solver < RBL_SOLVERS; solver++) {
            if (block->boxes_state[solver] != RBL_BOXES_MADE) continue;
            block->boxes_state[solver] = RBL_BOXES_STALE;
            rbl_push(grid->heap, &grid->stale[solver], rbl_block_key(x, y, z));
        }
    }
}

static bool is_twin(const rbl_run *runs, const rbl_voxel_column *column) {
    if (column[-1].count != column->count) return false;
    for (const rbl_run *a = runs + column[-1].first, *b = runs + column->first, *end = a + column->count;
         a < end; a++, b++)
        if (a->bottom != b->bottom || a->top != b->top) return false;
    return true;
}

static void find_twins(rbl_voxel_chunk *chunk, const rbl_voxel_column *column, int32_t across, int32_t deep) {
    uint32_t before = across > 0 && is_twin(chunk->runs.items, column);
    uint32_t after = across < RBL_BLOCK_MASK && is_twin(chunk->runs.items, column + 1);
    chunk->twins[deep] = (uint16_t)((chunk->twins[deep] & ~(3u << across)) | (after << 1 | before) << across);
}

void rbl_grid_store(rbl_grid *grid, int32_t x, int32_t z, const rbl_run *runs, uint32_t count, int32_t bottom,
                    int32_t top) {
    rbl_assert((uint32_t)x < grid->def.size[0] && (uint32_t)z < grid->def.size[2]);
    rbl_assert(count <= grid->def.size[1] && bottom < top);
    rbl_voxel_chunk *chunk = rbl_grid_own_chunk(grid, x, z);
    rbl_voxel_column *column = &chunk->columns[rbl_column_index(x, z)];
    chunk->used -= column->count;
    column->count = 0;
    if (count > column->room) {
        if (chunk->runs.count + count > chunk->runs.capacity) pack(grid->heap, chunk, count);
        *column = (rbl_voxel_column){chunk->runs.count, 0, (uint16_t)count};
        chunk->runs.count += count;
    }
    for (uint32_t i = 0; i < count; i++) chunk->runs.items[column->first + i] = runs[i];
    column->count = (uint16_t)count;
    chunk->used += count;
    find_twins(chunk, column, x & RBL_BLOCK_MASK, z & RBL_BLOCK_MASK);
    if (grid->has_blocks_in_use) outdate_blocks(grid, x, z, bottom, top);
}

rbl_voxel_box rbl_block_box(uint32_t key) {
    rbl_voxel_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = (int32_t)(key >> 8 * axis & 255) * RBL_BLOCK;
        box.max[axis] = box.min[axis] + RBL_BLOCK_MASK;
    }
    return box;
}

rbl_vec3 rbl_voxel_spans_center(const rbl_voxel_span *spans, uint32_t count) {
    double voxels = 0, x = 0, y = 0, z = 0;
    for (const rbl_voxel_span *span = spans; span < spans + count; span++) {
        double height = span->top - span->bottom;
        voxels += height;
        x += height * span->x;
        y += height * (span->bottom + span->top - 1) / 2;
        z += height * span->z;
    }
    return rbl_vec((float)(x / voxels), (float)(y / voxels), (float)(z / voxels));
}

rbl_voxel_box rbl_voxel_box_grow(rbl_voxel_box box, int32_t margin) {
    for (int axis = 0; axis < 3; axis++) box.min[axis] -= margin, box.max[axis] += margin;
    return box;
}

rbl_voxel_box rbl_grid_clip(const rbl_grid *grid, rbl_voxel_box box) {
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = rbl_most(box.min[axis], 0);
        box.max[axis] = rbl_least(box.max[axis], (int32_t)grid->def.size[axis] - 1);
    }
    return rbl_voxel_box_is_empty(box) ? (rbl_voxel_box){{0, 0, 0}, {-1, -1, -1}} : box;
}

static int32_t nearest_index(float index) {
    return (int32_t)(rbl_clamp(index, -1, RBL_MAX_GRID_SIZE) + 1.5f) - 1;
}

rbl_voxel_box rbl_grid_cover(const rbl_grid *grid, rbl_bounds bounds) {
    rbl_vec3 low = rbl_grid_to_indices(grid, bounds.min), high = rbl_grid_to_indices(grid, bounds.max);
    return rbl_grid_clip(
        grid, (rbl_voxel_box){{nearest_index(low.x), nearest_index(low.y), nearest_index(low.z)},
                              {nearest_index(high.x), nearest_index(high.y), nearest_index(high.z)}});
}
