// From a polytope's lists of corners to the clipper's graph, and back.
#include "core/geometry/clip_graph.h"
#include "core/geometry/measure.h"

/// A vertex this near to a plane, as a share of the shape's coordinates, lies on it.
static const float ROUNDING_PER_COORDINATE = 3 * FLT_EPSILON;

/// More than rounding can add to a volume, as a share of the product of the shape's coordinates.
static const double CERTAIN_VOLUME = 1e-4;

/// Fills `next`, `face`, `degree` and the lists of the corners at each vertex.
static void index_corners(rbl_clipper *clipper, const rbl_polytope *shape) {
    for (uint32_t v = 0; v < shape->vertex_count; v++)
        clipper->mesh.first[v] = RBL_NO_LINK, clipper->mesh.degree[v] = 0;
    for (uint16_t f = 0; f < shape->face_count; f++) {
        uint16_t first = shape->faces[f].first, end = first + shape->faces[f].count;
        for (uint16_t corner = first; corner < end; corner++) {
            uint16_t vertex = shape->corners[corner];
            clipper->mesh.next[corner] = corner + 1;
            clipper->mesh.face[corner] = f;
            clipper->mesh.sibling[corner] = clipper->mesh.first[vertex];
            clipper->mesh.first[vertex] = corner;
            clipper->mesh.degree[vertex]++;
        }
        clipper->mesh.next[end - 1] = first;
    }
}

/// The first corner, from `corner` on in its vertex's list, whose edge leads to `to`.
static uint16_t find_edge(const rbl_clipper *clipper, const rbl_polytope *shape, uint16_t corner,
                          uint16_t to) {
    while (corner != RBL_NO_LINK && shape->corners[clipper->mesh.next[corner]] != to)
        corner = clipper->mesh.sibling[corner];
    return corner;
}

/// Turns a vertex with n edges into a chain of n - 2 in one place, starting at `first`. Returns where it
/// ends.
static uint32_t load_vertex(rbl_clipper *clipper, const rbl_polytope *shape, uint32_t vertex,
                            uint32_t first) {
    uint32_t degree = clipper->mesh.degree[vertex], end = first + degree - 2;
    uint16_t corner = clipper->mesh.first[vertex];
    for (uint32_t i = 0; i < degree; i++) {
        uint32_t half_edge = i == 0 ? 4 * first : i == degree - 1 ? 4 * end - 2 : 4 * (first + i - 1) + 1;
        clipper->mesh.half_edge[corner] = (uint16_t)half_edge;
        clipper->sides[half_edge] = clipper->mesh.face[corner];
        rbl_assert(clipper->mesh.opposite[corner] != RBL_NO_LINK);
        corner = clipper->mesh.next[clipper->mesh.opposite[corner]];
    }
    rbl_clipper_place(clipper, first, shape->vertices[vertex]);
    for (uint32_t link = first + 1; link < end; link++) {
        rbl_clipper_place(clipper, link, shape->vertices[vertex]);
        rbl_clipper_join(clipper, 4 * link - 2, 4 * link);
        clipper->sides[4 * link - 2] = clipper->sides[4 * link + 1];
        clipper->sides[4 * link] = clipper->sides[4 * first];
        clipper->has_duplicates = true;
    }
    return end;
}

void rbl_clipper_load(rbl_clipper *clipper, const rbl_polytope *shape) {
    rbl_assert(shape->face_count >= 4 && shape->face_count <= RBL_CLIP_PLANES);
    const uint16_t *corners = shape->corners, *next = clipper->mesh.next, *degree = clipper->mesh.degree;
    index_corners(clipper, shape);
    for (uint32_t c = 0; c < shape->corner_count; c++)
        clipper->mesh.opposite[c] =
            find_edge(clipper, shape, clipper->mesh.first[corners[next[c]]], corners[c]);

    // A vertex with only two edges lies along the line where two faces meet, and is left out.
    uint32_t count = 0;
    rbl_vec3 magnitude = {0};
    clipper->has_duplicates = false;
    for (uint32_t v = 0; v < shape->vertex_count; v++) {
        if (degree[v] >= 3) count = load_vertex(clipper, shape, v, count);
        magnitude = rbl_vec_max(magnitude, rbl_vec_abs(shape->vertices[v]));
    }
    for (uint32_t c = 0; c < shape->corner_count; c++) {
        if (degree[corners[c]] < 3) continue;
        uint32_t last = c;
        while (degree[corners[next[last]]] < 3) last = next[last];
        clipper->twins[clipper->mesh.half_edge[c]] = clipper->mesh.half_edge[clipper->mesh.opposite[last]];
    }
    rbl_assert(count <= RBL_CLIP_VERTICES);
    rbl_clipper_set_count(clipper, count);
    clipper->rounding = rbl_scale(magnitude, ROUNDING_PER_COORDINATE);
    clipper->excess = shape->excess;
    clipper->plane_count = shape->face_count;
    memcpy(clipper->planes, shape->faces, shape->face_count * sizeof *shape->faces);
}

static uint16_t representative(const uint16_t *same_as, uint32_t vertex) {
    while (same_as[vertex] != vertex) vertex = same_as[vertex];
    return (uint16_t)vertex;
}

/// Points `same_as` at one vertex of each group that edges of no length join.
static void group_duplicates(rbl_clipper *clipper) {
    uint16_t *same_as = clipper->mesh.same_as;
    for (uint32_t v = 0; v < clipper->vertex_count; v++) {
        same_as[v] = (uint16_t)v;
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t w = clipper->twins[4 * v + k] / 4u;
            if (w < v && clipper->x[v] == clipper->x[w] && clipper->y[v] == clipper->y[w] &&
                clipper->z[v] == clipper->z[w])
                same_as[representative(same_as, v)] = representative(same_as, w);
        }
    }
    for (uint32_t v = 0; v < clipper->vertex_count; v++) same_as[v] = representative(same_as, v);
}

/// Rewrites a face's corners with one for each run of duplicates, and returns how many are left.
static uint32_t weld_face(const uint16_t *same_as, uint16_t *corners, uint32_t count) {
    rbl_assert(count > 0);
    uint32_t kept = 0;
    uint16_t previous = same_as[corners[count - 1]];
    for (uint32_t i = 0; i < count; i++) {
        uint16_t vertex = same_as[corners[i]];
        if (vertex != previous) corners[kept++] = previous = vertex;
    }
    return kept;
}

/// Lists the faces, by the graph's numbers for vertices. A face with two corners is left out, and its two
/// neighbours then meet along that edge.
static void trace_faces(rbl_clipper *clipper, bool weld) {
    bool *walked = clipper->mesh.walked;
    uint32_t face_count = 0, first = 0;
    for (uint32_t v = 0; v < clipper->vertex_count; v++)
        memcpy(walked + 4 * v, (bool[4]){[3] = true}, 4 * sizeof(bool));
    for (uint32_t start = 0; start < 4 * clipper->vertex_count; start++) {
        if (walked[start]) continue;
        uint32_t count = 0, half_edge = start;
        do {
            walked[half_edge] = true;
            clipper->corners[first + count++] = (uint16_t)(half_edge / 4);
            half_edge = rbl_half_edge_turn(clipper->twins[half_edge]);
        } while (half_edge != start);
        if (weld) count = weld_face(clipper->mesh.same_as, clipper->corners + first, count);
        if (count < 3) continue;
        const rbl_face *source = &clipper->planes[clipper->sides[start]];
        clipper->faces[face_count++] =
            (rbl_face){source->plane, (uint16_t)first, (uint16_t)count, source->tag};
        first += count;
    }
    clipper->result = (rbl_polytope){
        clipper->vertices,    clipper->faces,  clipper->corners,         (uint16_t)clipper->vertex_count,
        (uint16_t)face_count, (uint16_t)first, .excess = clipper->excess};
}

/// Whether welding has made a face touch itself, or two edges into one.
static bool is_pinched(rbl_clipper *clipper) {
    const rbl_polytope *shape = &clipper->result;
    index_corners(clipper, shape);
    for (uint32_t c = 0; c < shape->corner_count; c++) {
        uint16_t sibling = clipper->mesh.sibling[c];
        if (sibling == RBL_NO_LINK) continue;
        if (clipper->mesh.face[sibling] == clipper->mesh.face[c] ||
            find_edge(clipper, shape, sibling, shape->corners[clipper->mesh.next[c]]) != RBL_NO_LINK)
            return true;
    }
    return false;
}

/// Copies out the vertices that the faces use.
static void collect_vertices(rbl_clipper *clipper) {
    rbl_polytope *shape = &clipper->result;
    if (shape->corner_count == 3 * clipper->vertex_count) {
        for (uint32_t v = 0; v < clipper->vertex_count; v++)
            clipper->vertices[v] = rbl_clipper_vertex(clipper, v);
        return;
    }
    uint16_t *numbers = clipper->mesh.same_as;
    for (uint32_t v = 0; v < clipper->vertex_count; v++) numbers[v] = RBL_NO_LINK;
    shape->vertex_count = 0;
    for (uint16_t *corner = clipper->corners; corner < clipper->corners + shape->corner_count; corner++) {
        if (numbers[*corner] == RBL_NO_LINK) {
            clipper->vertices[shape->vertex_count] = rbl_clipper_vertex(clipper, *corner);
            numbers[*corner] = shape->vertex_count++;
        }
        *corner = numbers[*corner];
    }
}

/// Rounding can leave a sliver flat or inside out. Anything larger is cleared by its first few faces.
static bool has_volume(const rbl_clipper *clipper) {
    const rbl_polytope *shape = &clipper->result;
    rbl_dvec3 magnitude = rbl_dscale(rbl_widen(clipper->rounding), 1 / ROUNDING_PER_COORDINATE);
    double sum = 0, certain = 6 * CERTAIN_VOLUME * magnitude.x * magnitude.y * magnitude.z;
    for (uint32_t f = shape->face_count; f-- > 0 && sum <= certain;) {
        const rbl_face *face = &shape->faces[f];
        sum += rbl_ddot(rbl_between(shape->vertices[0], rbl_face_corner(shape, face, 0)),
                        rbl_face_twice_area(shape, face));
    }
    return sum > 0;
}

const rbl_polytope *rbl_clipper_result(rbl_clipper *clipper) {
    bool weld = clipper->has_duplicates;
    if (weld) group_duplicates(clipper);
    trace_faces(clipper, weld);
    if (weld && is_pinched(clipper)) trace_faces(clipper, false);
    if (clipper->result.face_count < 4) return NULL;
    collect_vertices(clipper);
    return has_volume(clipper) ? &clipper->result : NULL;
}
