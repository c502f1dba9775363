/// The runs in and around an edit are first joined into sets, which is all that most edits need. Each set
/// that does not stand on the ground is a seed. From each that no front has reached, a front spreads until it
/// meets the ground or an earlier front that did; one that runs out is an island. A front first spreads
/// evenly, to meet the other seeds round the hole, and then depth first and downward, to find far ground.
#include "core/matter/voxels/grids/flood.h"

#include <string.h>

enum { UNSEEN, SEED, IN_FRONT, HELD, ADRIFT };
enum { COLUMN_NS = 10, PATCH_NS = 15, NODE_NS = 40, SPAN_NS = 60 };

/// A front spreads evenly over so many runs, and so many more for each around the edit.
enum { EVEN_RUNS = 32, EVEN_RUNS_PER_PATCH = 4 };

/// The most runs that are sorted by insertion.
enum { FEW_RUNS = 96 };

typedef struct {
    rbl_flood *flood;
    rbl_grid *grid;
    uint32_t seeds_left, even_runs;
    bool last_front_holds;
    bool is_held; ///< The front that is spreading.
} search;

/// A strip is a row of twin columns. A node is one run of its first column, and stands for all at that
/// height.
static inline int32_t strip_start(const rbl_grid *grid, int32_t x, int32_t z) {
    uint32_t starts = ~(uint32_t)(*rbl_grid_slot(grid, x, z))->twins[z & RBL_BLOCK_MASK];
    return x - __builtin_clz(starts << (31 - (x & RBL_BLOCK_MASK)));
}

static inline int32_t strip_end(const rbl_grid *grid, int32_t x, int32_t z) {
    uint32_t starts = ~(uint32_t)(*rbl_grid_slot(grid, x, z))->twins[z & RBL_BLOCK_MASK];
    return x + 1 + __builtin_ctz(starts >> ((x & RBL_BLOCK_MASK) + 1));
}

/// The run at the same height in another column of the same strip.
static inline rbl_run *twin_of(const rbl_grid *grid, rbl_flood_node node, int32_t x) {
    if (x == node.x) return node.run;
    return rbl_grid_runs(grid, x, node.z).begin + (node.run - rbl_grid_runs(grid, node.x, node.z).begin);
}

static uint32_t root_of(rbl_flood_patch *patches, uint32_t index) {
    while (patches[index].parent != index)
        index = patches[index].parent = patches[patches[index].parent].parent;
    return index;
}

/// Joins a run to those from `first` to below `end` that it touches. The root is the earliest of a set.
static inline void join(rbl_flood_patch *patches, uint32_t index, uint32_t first, uint32_t end) {
    const rbl_run *run = patches[index].node.run;
    for (uint32_t i = first; i < end; i++) {
        const rbl_run *other = patches[i].node.run;
        if (other->top <= run->bottom || other->bottom >= run->top) continue;
        uint32_t a = root_of(patches, i), b = root_of(patches, index);
        patches[a > b ? a : b].parent = a > b ? b : a;
    }
}

/// Lists the runs that reach into a box, and joins those that touch.
static void gather(rbl_flood *flood, const rbl_grid *grid, rbl_voxel_box box) {
    uint32_t width = (uint32_t)(box.max[0] - box.min[0] + 1);
    rbl_set_count(grid->heap, &flood->starts, 2 * (width + 1));
    uint32_t *row = flood->starts.items, *last_row = row + width + 1, count = 0;
    memset(row, 0, flood->starts.count * sizeof *row);
    for (int32_t z = box.min[2]; z <= box.max[2]; z++) {
        for (uint32_t i = 0; i < width; i++) {
            int32_t x = box.min[0] + (int32_t)i, grounded_top = 0;
            rbl_runs runs = rbl_grid_runs(grid, x, z);
            rbl_reserve(grid->heap, &flood->patches, (size_t)count + (size_t)(runs.end - runs.begin));
            rbl_flood_patch *patches = flood->patches.items;
            row[i] = count;
            for (rbl_run *run = runs.begin; run < runs.end && run->bottom <= box.max[1]; run++) {
                bool stands = run->bottom == grounded_top;
                if (stands) grounded_top = run->top;
                if (run->top <= box.min[1]) continue;
                bool rests = count > row[i] && run[-1].top == run->bottom;
                patches[count] = (rbl_flood_patch){{run, x, z}, rests ? count - 1 : count, stands};
                join(patches, count, row[i ? i - 1 : 0], row[i]);
                join(patches, count++, last_row[i], last_row[i + 1]);
            }
        }
        row[width] = count;
        uint32_t *spare = last_row;
        last_row = row, row = spare;
    }
    flood->patches.count = count;
    flood->work_ns +=
        (uint64_t)width * (uint64_t)(box.max[2] - box.min[2] + 1) * COLUMN_NS + (uint64_t)count * PATCH_NS;
}

/// Each set of runs that hang together in and around a box gives one seed, unless it stands on the ground.
static void sow(search *self, rbl_voxel_box box) {
    rbl_flood *flood = self->flood;
    gather(flood, self->grid, rbl_grid_clip(self->grid, rbl_voxel_box_grow(box, 1)));
    rbl_flood_patch *patches = flood->patches.items;
    for (uint32_t i = flood->patches.count; i-- > 0;) {
        rbl_flood_patch *patch = &patches[i];
        if (patch->parent != i) {
            patches[patch->parent].stands |= patch->stands;
        } else if (patch->stands) {
            self->last_front_holds = false;
        } else {
            int32_t x = strip_start(self->grid, patch->node.x, patch->node.z);
            rbl_flood_node seed = {twin_of(self->grid, patch->node, x), x, patch->node.z};
            if (seed.run->mark != SEED) rbl_push(self->grid->heap, &flood->seeds, seed);
            seed.run->mark = SEED;
        }
    }
    self->even_runs = EVEN_RUNS + EVEN_RUNS_PER_PATCH * flood->patches.count;
}

static inline void reach(search *self, rbl_run *run, int32_t x, int32_t z) {
    if (run->mark == IN_FRONT) return;
    if (run->mark == HELD || run->bottom == 0) {
        self->is_held = true;
        return;
    }
    self->seeds_left -= run->mark == SEED;
    run->mark = IN_FRONT;
    rbl_push(self->grid->heap, &self->flood->open, (rbl_flood_node){run, x, z});
}

/// Reaches the strip that holds a column. From the top down, so that the lowest run is the next to be taken
/// up.
static inline __attribute__((always_inline)) void reach_strip(search *self, int32_t x, int32_t z,
                                                              rbl_run from) {
    x = strip_start(self->grid, x, z);
    rbl_runs runs = rbl_grid_runs(self->grid, x, z);
    for (rbl_run *run = runs.end; run > runs.begin && run[-1].top > from.bottom;)
        if ((--run)->bottom < from.top) reach(self, run, x, z);
}

/// Reaches the columns from `x` to below `end`, which are in one chunk.
static inline __attribute__((always_inline)) void reach_row(search *self, int32_t x, int32_t end, int32_t z,
                                                            rbl_run from) {
    const rbl_voxel_chunk *chunk = *rbl_grid_slot(self->grid, x, z);
    do {
        if (chunk->columns[rbl_column_index(x, z)].count) reach_strip(self, x, z, from);
    } while (x + 1 < end && (x = strip_end(self->grid, x, z)) < end);
}

/// Returns the node's voxels.
static uint64_t spread(search *self, rbl_flood_node node) {
    const rbl_grid *grid = self->grid;
    rbl_runs own = rbl_grid_runs(grid, node.x, node.z);
    rbl_run from = *node.run;
    int32_t end = strip_end(grid, node.x, node.z);
    rbl_push(grid->heap, &self->flood->marked, node);
    if (node.run + 1 < own.end && node.run[1].bottom == from.top) reach(self, node.run + 1, node.x, node.z);
    reach_row(self, node.x, end, node.z - 1, from);
    reach_row(self, node.x, end, node.z + 1, from);
    reach_row(self, node.x - 1, node.x, node.z, from);
    reach_row(self, end, end + 1, node.z, from);
    if (node.run > own.begin && node.run[-1].top == from.bottom) reach(self, node.run - 1, node.x, node.z);
    return (uint64_t)(end - node.x) * (uint64_t)(from.top - from.bottom);
}

/// Adds a front's runs to `marked`, and returns whether it found support.
static bool run_front(search *self, rbl_flood_node seed) {
    rbl_flood *flood = self->flood;
    rbl_grid *grid = self->grid;
    uint64_t voxels = 0, budget = grid->def.island_budget ? grid->def.island_budget : UINT64_MAX;
    uint32_t oldest = 0;
    self->is_held = false;
    flood->open.count = 0;
    reach(self, seed.run, seed.x, seed.z);
    for (;;) {
        self->is_held |= self->last_front_holds && !self->seeds_left;
        if (self->is_held || voxels > budget || oldest == flood->open.count) break;
        voxels += spread(self, flood->open.items[oldest < self->even_runs ? oldest++ : --flood->open.count]);
    }
    for (uint32_t i = oldest; i < flood->open.count; i++)
        rbl_push(grid->heap, &flood->marked, flood->open.items[i]);
    grid->may_hang |= !self->is_held && voxels > budget;
    return self->is_held || voxels > budget;
}

/// A small island is found almost in order, or almost against it, and rbl_sort would take longer than its
/// flood.
static void sort_keys(uint64_t *keys, uint32_t count) {
    if (count > FEW_RUNS) {
        rbl_sort_keys(keys, count);
        return;
    }
    for (uint32_t low = 0, high = keys[0] > keys[count - 1] ? count - 1 : 0; low < high; low++, high--) {
        uint64_t key = keys[low];
        keys[low] = keys[high], keys[high] = key;
    }
    for (uint32_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        uint32_t place = i;
        for (; place && keys[place - 1] > key; place--) keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

/// No other front can reach an island, so the marks of its runs are free to say what becomes of them.
static void list_island(rbl_flood *flood, const rbl_grid *grid, const rbl_flood_node *nodes,
                        uint32_t node_count) {
    rbl_assert(node_count > 0);
    enum { BITS = 12, MASK = (1 << BITS) - 1, PAINT_BITS = 16 };
    flood->keys.count = 0;
    for (const rbl_flood_node *node = nodes; node < nodes + node_count; node++)
        for (int32_t x = node->x, end = strip_end(grid, x, node->z); x < end; x++) {
            rbl_run *run = twin_of(grid, *node, x);
            run->mark = grid->def.crumble ? ADRIFT : UNSEEN;
            uint64_t key = ((uint64_t)node->z << BITS | (uint64_t)x) << BITS | run->bottom;
            rbl_push(grid->heap, &flood->keys, (key << BITS | (run->top - 1u)) << PAINT_BITS | run->paint);
        }
    uint32_t count = flood->keys.count;
    sort_keys(flood->keys.items, count);

    rbl_voxel_island island = {flood->spans.count, count, .box = RBL_VOXEL_BOX_EMPTY};
    double moment[3] = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++) {
        uint64_t key = flood->keys.items[i], place = key >> PAINT_BITS;
        rbl_voxel_span span = {place >> 2 * BITS & MASK, place >> 3 * BITS & MASK, place >> BITS & MASK,
                               (uint16_t)((place & MASK) + 1), (uint16_t)key};
        rbl_push(grid->heap, &flood->spans, span);
        double mass = (span.top - span.bottom) * grid->paints.items[span.paint].mass;
        island.voxels += (uint64_t)(span.top - span.bottom);
        island.mass += mass;
        moment[0] += mass * span.x;
        moment[1] += mass * (span.bottom + span.top - 1) / 2;
        moment[2] += mass * span.z;
        rbl_voxel_box_include(&island.box, span.x, span.z, span.bottom, span.top);
    }
    island.center = rbl_vec((float)(moment[0] / island.mass), (float)(moment[1] / island.mass),
                            (float)(moment[2] / island.mass));
    rbl_push(grid->heap, &flood->islands, island);
    flood->work_ns += (uint64_t)count * SPAN_NS;
}

/// Columns only shrink here, so no run moves to other memory.
static void take_out(rbl_flood *flood, rbl_grid *grid) {
    rbl_run kept[RBL_MAX_GRID_SIZE];
    for (const rbl_voxel_span *span = flood->spans.items; span < flood->spans.items + flood->spans.count;
         span++) {
        rbl_runs runs = rbl_grid_runs(grid, span->x, span->z);
        uint32_t count = 0;
        int32_t bottom = INT32_MAX, top = 0;
        for (const rbl_run *run = runs.begin; run < runs.end; run++) {
            if (run->mark == ADRIFT)
                bottom = rbl_least(bottom, run->bottom), top = run->top;
            else
                kept[count++] = *run;
        }
        if (top) rbl_grid_store(grid, span->x, span->z, kept, count, bottom, top);
    }
    for (uint32_t i = 0; i < flood->islands.count; i++) {
        grid->count -= flood->islands.items[i].voxels;
        grid->mass -= flood->islands.items[i].mass;
    }
}

static void set_marks(const rbl_flood *flood, uint32_t first, uint8_t mark) {
    const rbl_flood_node *nodes = flood->marked.items;
    for (uint32_t i = first, count = flood->marked.count; i < count; i++) nodes[i].run->mark = mark;
}

void rbl_flood_islands(rbl_flood *flood, rbl_grid *grid, const rbl_voxel_box *boxes, uint32_t count,
                       bool keeps_ground) {
    rbl_assert(!keeps_ground || count == 1);
    flood->islands.count = flood->spans.count = flood->seeds.count = flood->marked.count = 0;
    flood->work_ns = 0;
    search self = {flood, grid, .last_front_holds = keeps_ground};
    for (uint32_t i = 0; i < count; i++) sow(&self, boxes[i]);
    self.seeds_left = flood->seeds.count;

    for (uint32_t i = 0; self.seeds_left; i++) {
        if (flood->seeds.items[i].run->mark != SEED) continue;
        uint32_t first = flood->marked.count;
        bool is_held = run_front(&self, flood->seeds.items[i]);
        flood->work_ns += (uint64_t)(flood->marked.count - first) * NODE_NS;
        if (is_held) {
            self.last_front_holds = false;
            if (self.seeds_left) set_marks(flood, first, HELD);
            continue;
        }
        list_island(flood, grid, flood->marked.items + first, flood->marked.count - first);
        flood->marked.count = first;
    }
    set_marks(flood, 0, UNSEEN);
    if (!flood->islands.count) return;
    if (grid->def.crumble)
        take_out(flood, grid);
    else
        grid->may_hang = true;
}
