#include "core/matter/models/weld.h"

#include <string.h>

/// How many times `reach` a cell of the hash grid is wide. Most points are then near no other cell.
static const float CELL_REACHES = 8;

typedef struct {
    uint32_t x, y, z;
} grid_cell;

static grid_cell cell_of(rbl_vec3 point, rbl_vec3 origin, float reach) {
    rbl_vec3 at =
        rbl_vec_max(rbl_scale(rbl_sub(point, origin), 1 / (CELL_REACHES * reach)), rbl_vec(0, 0, 0));
    return (grid_cell){(uint32_t)at.x, (uint32_t)at.y, (uint32_t)at.z};
}

static uint32_t slot_of(grid_cell cell, uint32_t slots) {
    return (cell.x * 73856093u ^ cell.y * 19349663u ^ cell.z * 83492791u) % slots;
}

uint32_t *rbl_weld(rbl_heap *heap, const rbl_vec3 *points, uint32_t count, float reach) {
    rbl_assert(reach > 0 || !count);
    rbl_vec3 origin = RBL_BOUNDS_EMPTY.min;
    for (uint32_t i = 0; i < count; i++) origin = rbl_vec_min(origin, points[i]);
    uint32_t slots = 2 * count + 1;
    uint32_t *heads = memset(rbl_alloc(heap, slots * sizeof *heads), 0xff, slots * sizeof *heads);
    uint32_t *next = rbl_alloc(heap, count * sizeof *next), *same = rbl_alloc(heap, count * sizeof *same);
    for (uint32_t i = 0; i < count; i++) {
        rbl_bounds near = rbl_bounds_around(points[i], reach);
        grid_cell low = cell_of(near.min, origin, reach), high = cell_of(near.max, origin, reach), at;
        same[i] = i;
        for (at.x = low.x; at.x <= high.x; at.x++)
            for (at.y = low.y; at.y <= high.y; at.y++)
                for (at.z = low.z; at.z <= high.z; at.z++)
                    for (uint32_t k = heads[slot_of(at, slots)]; k != RBL_NONE; k = next[k])
                        if (k < same[i] && rbl_bounds_contain(near, (rbl_bounds){points[k], points[k]}))
                            same[i] = k;
        if (same[i] != i) continue;
        uint32_t *head = &heads[slot_of(cell_of(points[i], origin, reach), slots)];
        next[i] = *head;
        *head = i;
    }
    rbl_free(heap, heads);
    rbl_free(heap, next);
    return same;
}

rbl_filed rbl_file_edge(uint32_t from, uint32_t to, uint32_t owner) {
    return from < to ? (rbl_filed){{from, to}, owner, false} : (rbl_filed){{to, from}, owner, true};
}

rbl_filed rbl_file_triangle(const uint32_t vertices[3], uint32_t owner) {
    int low = vertices[1] < vertices[0];
    if (vertices[2] < vertices[low]) low = 2;
    rbl_filed rest = rbl_file_edge(vertices[(low + 1) % 3], vertices[(low + 2) % 3], owner);
    return (rbl_filed){{vertices[low], rest.vertices[0], rest.vertices[1]}, owner, rest.is_reversed};
}

static int compare_filed(const void *left, const void *right) {
    const rbl_filed *a = left, *b = right;
    for (int k = 0; k < 3; k++)
        if (a->vertices[k] != b->vertices[k]) return a->vertices[k] < b->vertices[k] ? -1 : 1;
    return a->owner != b->owner ? (a->owner < b->owner ? -1 : 1) : a->is_reversed - b->is_reversed;
}

void rbl_filed_sort(rbl_filed *items, uint32_t count) {
    rbl_sort(items, count, sizeof *items, compare_filed);
}

uint32_t rbl_filed_run_end(const rbl_filed *items, uint32_t count, uint32_t first) {
    rbl_assert(first < count);
    uint32_t end = first + 1;
    while (end < count && memcmp(items[end].vertices, items[first].vertices, sizeof items->vertices) == 0)
        end++;
    return end;
}
