// Finds the connected pieces of a mesh as files really have it: with vertices repeated for each face, faces
// repeated for each side, faces that point the wrong way, and solids that touch.
#include <string.h>

#include "core/matter/models/groups.h"
#include "core/matter/models/piece.h"
#include "core/matter/models/weld.h"

/// Vertices that are nearer than this share of the mesh's longest side are one.
static const float WELD_PER_SIZE = 2e-5f;

typedef struct {
    uint32_t vertices[3];   ///< Welded.
    uint32_t neighbours[3]; ///< Across its edges, in no order.
    bool disagrees[3];      ///< Whether that neighbour faces the other way.
    uint8_t neighbour_count;
    bool is_dropped, is_reached, is_flipped;
} triangle;

typedef struct {
    rbl_heap *heap;
    const rbl_mesh *mesh;
    triangle *triangles;
    uint32_t count;
    uint32_t *groups; ///< Of triangles.
    rbl_filed *filed; ///< Room for every edge.
} separator;

static void weld_vertices(separator *self) {
    const rbl_mesh *mesh = self->mesh;
    rbl_vec3 *points = rbl_alloc(self->heap, mesh->vertex_count * sizeof *points);
    rbl_bounds bounds = RBL_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        bounds = rbl_bounds_include(bounds, points[i] = mesh->vertices[i].position);
    uint32_t *same =
        rbl_weld(self->heap, points, mesh->vertex_count, WELD_PER_SIZE * rbl_longest_side(bounds) + 1e-9f);
    for (uint32_t i = 0; i < self->count; i++) {
        uint32_t *v = self->triangles[i].vertices;
        for (int k = 0; k < 3; k++) v[k] = same[mesh->triangles[i].corners[k]];
        self->triangles[i].is_dropped = v[0] == v[1] || v[1] == v[2] || v[2] == v[0];
    }
    rbl_free(self->heap, points);
    rbl_free(self->heap, same);
}

/// Drops exact repeats, and the backs of surfaces that are two-sided all over. Other pairs that lie back to
/// back are where two solids touch.
static void drop_repeats(separator *self) {
    uint32_t *surfaces = rbl_groups_create(self->heap, self->mesh->vertex_count), count = 0;
    bool *is_one_sided = rbl_alloc(self->heap, self->mesh->vertex_count);
    rbl_filed *filed = self->filed;
    for (uint32_t i = 0; i < self->count; i++) {
        const uint32_t *v = self->triangles[i].vertices;
        if (self->triangles[i].is_dropped) continue;
        filed[count++] = rbl_file_triangle(v, i);
        for (int k = 1; k < 3; k++) rbl_groups_join(surfaces, v[0], v[k]);
    }
    rbl_filed_sort(filed, count);
    for (uint32_t first = 0, end; first < count; first = end) {
        bool has_side[2] = {0};
        end = rbl_filed_run_end(filed, count, first);
        for (uint32_t i = first; i < end; i++) {
            self->triangles[filed[i].owner].is_dropped = has_side[filed[i].is_reversed];
            has_side[filed[i].is_reversed] = true;
        }
        if (has_side[0] != has_side[1])
            is_one_sided[rbl_groups_find(surfaces, filed[first].vertices[0])] = true;
    }
    for (uint32_t i = 1; i < count; i++)
        if (rbl_filed_run_end(filed, i + 1, i - 1) > i &&
            !is_one_sided[rbl_groups_find(surfaces, filed[i].vertices[0])])
            self->triangles[filed[i].owner].is_dropped = true;
    rbl_free(self->heap, surfaces);
    rbl_free(self->heap, is_one_sided);
}

static void link_to(triangle *from, uint32_t to, bool disagrees) {
    rbl_assert(from->neighbour_count < 3 && !from->is_dropped);
    from->neighbours[from->neighbour_count] = to;
    from->disagrees[from->neighbour_count++] = disagrees;
}

/// Where several solids share an edge, its triangles pair up in the file's order, as a mesh that was merged
/// from others lists one after another.
static void link_edges(separator *self) {
    rbl_filed *edges = self->filed;
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        const uint32_t *v = self->triangles[i].vertices;
        for (int k = 0; k < 3 && !self->triangles[i].is_dropped; k++)
            edges[count++] = rbl_file_edge(v[k], v[(k + 1) % 3], i);
    }
    rbl_filed_sort(edges, count);
    for (uint32_t first = 0, end; first < count; first = end) {
        end = rbl_filed_run_end(edges, count, first);
        for (uint32_t i = first; (end - first) % 2 == 0 && i < end; i += 2) {
            bool disagrees = edges[i].is_reversed == edges[i + 1].is_reversed;
            if (disagrees && end - first > 2) continue;
            link_to(&self->triangles[edges[i].owner], edges[i + 1].owner, disagrees);
            link_to(&self->triangles[edges[i + 1].owner], edges[i].owner, disagrees);
        }
    }
}

/// Groups the triangles that are linked to one, and turns the fewer of them to agree with the rest.
static void flood(separator *self, uint32_t first, rbl_indices *reached) {
    uint32_t flipped = reached->count = 0;
    rbl_push(self->heap, reached, first);
    self->triangles[first].is_reached = true;
    for (uint32_t i = 0; i < reached->count; i++) {
        const triangle *at = &self->triangles[reached->items[i]];
        self->groups[reached->items[i]] = first;
        flipped += at->is_flipped;
        for (int k = 0; k < at->neighbour_count; k++) {
            triangle *next = &self->triangles[at->neighbours[k]];
            if (next->is_reached) continue;
            next->is_reached = true;
            next->is_flipped = at->is_flipped != at->disagrees[k];
            rbl_push(self->heap, reached, at->neighbours[k]);
        }
    }
    for (uint32_t i = 0; 2 * flipped > reached->count && i < reached->count; i++)
        self->triangles[reached->items[i]].is_flipped ^= true;
}

/// Patches whose rims share a vertex are one surface with a badly made seam.
static void join_rims(separator *self) {
    uint32_t *owners = rbl_alloc(self->heap, self->mesh->vertex_count * sizeof *owners); // From 1.
    for (uint32_t i = 0; i < self->count; i++) {
        const triangle *at = &self->triangles[i];
        for (int k = 0; k < 3 && !at->is_dropped && at->neighbour_count < 3; k++) {
            uint32_t *owner = &owners[at->vertices[k]];
            if (*owner) rbl_groups_join(self->groups, *owner - 1, i);
            *owner = i + 1;
        }
    }
    rbl_free(self->heap, owners);
}

static void gather(separator *self, uint32_t mesh, rbl_mesh_pieces *pieces) {
    uint32_t *piece_of = rbl_alloc(self->heap, self->count * sizeof *piece_of); // From 1.
    for (uint32_t i = 0; i < self->count && pieces->count <= RBL_MAX_MODEL_PIECES; i++) {
        if (self->triangles[i].is_dropped) continue;
        rbl_mesh_facet facet = {.source = i};
        for (int k = 0; k < 3; k++)
            facet.corners[k] = self->mesh->vertices[self->triangles[i].vertices[k]].position;
        facet.normal = rbl_normalize(rbl_facet_span(&facet));
        if (self->triangles[i].is_flipped) rbl_facet_flip(&facet);

        uint32_t *number = &piece_of[rbl_groups_find(self->groups, i)];
        if (!*number) {
            rbl_push(self->heap, pieces, (rbl_mesh_piece){.mesh = mesh, .bounds = RBL_BOUNDS_EMPTY});
            *number = pieces->count;
        }
        rbl_mesh_piece *piece = &pieces->items[*number - 1];
        rbl_push(self->heap, &piece->facets, facet);
        piece->bounds = rbl_bounds_union(piece->bounds, rbl_facet_bounds(&facet));
    }
    rbl_free(self->heap, piece_of);
}

void rbl_mesh_separate(rbl_heap *heap, const rbl_mesh *mesh, uint32_t index, rbl_mesh_pieces *pieces) {
    uint32_t count = mesh->triangle_count;
    separator self = {.heap = heap, .mesh = mesh, .count = count, .groups = rbl_groups_create(heap, count)};
    self.triangles = rbl_alloc(heap, count * sizeof *self.triangles);
    self.filed = rbl_alloc(heap, 3 * sizeof *self.filed * count);
    weld_vertices(&self);
    drop_repeats(&self);
    link_edges(&self);
    rbl_indices reached = {0};
    for (uint32_t i = 0; i < count; i++)
        if (!self.triangles[i].is_reached) flood(&self, i, &reached);
    join_rims(&self);
    gather(&self, index, pieces);
    const void *blocks[] = {self.groups, self.triangles, self.filed, reached.items};
    for (size_t i = 0; i < RBL_COUNT_OF(blocks); i++) rbl_free(heap, blocks[i]);
}
