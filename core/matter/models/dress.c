// A part's skin is its share of the mesh's triangles, and plain faces where it was cut from its neighbours.
// A skin has no texture, so triangles are halved for as long as their corners' colours do not tell it.
#include "core/geometry/measure.h"
#include "core/matter/models/piece.h"
#include "rubble/view.h"

enum { EDGE_STEPS = 4 };

/// The most by which a channel of a texture may differ from the blend that stands for it.
static const float COLOR_SLACK = 0.04f;

/// The least area of a triangle, as a share of the square of its piece's longest side.
static const float FINEST_AREA = 2e-5f;

typedef struct {
    rbl_heap *heap;
    const rbl_model_def *def;
    const rbl_mesh_piece *piece;
    rbl_vec3 origin;
    float finest_area;
    RBL_ARRAY(rbl_skin_vertex) vertices; ///< Three for each triangle.
    rbl_vec3 color;                      ///< The mean so far, over `area`.
    float area;
} dresser;

static const rbl_mesh_triangle *source_of(const dresser *self, const rbl_mesh_facet *facet) {
    rbl_assert(facet->source < self->def->meshes[self->piece->mesh].triangle_count);
    return &self->def->meshes[self->piece->mesh].triangles[facet->source];
}

static uint32_t texel_along(float coordinate, uint32_t size) {
    float share = coordinate - floorf(coordinate);
    return (uint32_t)rbl_clamp(share * (float)size, 0, (float)(size - 1));
}

static rbl_vec3 paint_at(const rbl_paint *paint, float u, float v) {
    if (!paint->texels) return paint->color;
    size_t row = paint->height - 1 - texel_along(v, paint->height);
    const uint8_t *texel = paint->texels + 4 * (row * paint->width + texel_along(u, paint->width));
    return rbl_mul(paint->color, rbl_scale(rbl_vec(texel[0], texel[1], texel[2]), 1.0f / 255));
}

/// The normal and the whole colour at a point of a facet.
static rbl_mesh_vertex look_at(const dresser *self, const rbl_mesh_facet *facet, rbl_vec3 point) {
    const rbl_mesh_triangle *source = source_of(self, facet);
    const rbl_mesh_vertex *vertices = self->def->meshes[self->piece->mesh].vertices;
    // Just inside the facet, for a texture often has an edge where a triangle does.
    point = rbl_lerp(point, rbl_facet_center(facet), 0.02f);
    float weights[3], total = 0;
    for (int k = 0; k < 3; k++) {
        rbl_vec3 a = rbl_sub(vertices[source->corners[(k + 1) % 3]].position, point);
        rbl_vec3 b = rbl_sub(vertices[source->corners[(k + 2) % 3]].position, point);
        total += weights[k] = rbl_length(rbl_cross(a, b)) + FLT_MIN;
    }
    rbl_mesh_vertex look = {0};
    for (int k = 0; k < 3; k++) {
        const rbl_mesh_vertex *corner = &vertices[source->corners[k]];
        float share = weights[k] / total;
        look.normal = rbl_add_scaled(look.normal, corner->normal, share);
        look.color = rbl_add_scaled(look.color, corner->color, share);
        look.u += share * corner->u, look.v += share * corner->v;
    }
    look.normal = rbl_normalize(look.normal);
    float facing = rbl_dot(look.normal, facet->normal);
    look.normal = fabsf(facing) > 0.1f ? rbl_scale(look.normal, copysignf(1, facing)) : facet->normal;
    look.color = rbl_mul(look.color, paint_at(&self->def->paints[source->paint], look.u, look.v));
    return look;
}

static rbl_color pack(rbl_vec3 color) {
    const float channels[] = {color.x, color.y, color.z};
    rbl_color packed = 0;
    for (int k = 0; k < 3; k++) packed = packed << 8 | (rbl_color)(rbl_clamp(channels[k], 0, 1) * 255 + 0.5f);
    return packed;
}

/// Compares the texture with the blend of the corners' colours at points spread over the facet.
static bool is_told_by_corners(const dresser *self, const rbl_mesh_facet *facet,
                               const rbl_mesh_vertex looks[3]) {
    int steps = rbl_facet_area(facet) > 64 * self->finest_area ? 11 : 3;
    for (int i = 0; i <= steps; i++) {
        for (int k = 0; i + k <= steps; k++) {
            const int shares[] = {i, k, steps - i - k};
            rbl_vec3 point = {0}, blend = {0};
            for (int c = 0; c < 3; c++) {
                point = rbl_add_scaled(point, facet->corners[c], (float)shares[c] / (float)steps);
                blend = rbl_add_scaled(blend, looks[c].color, (float)shares[c] / (float)steps);
            }
            rbl_vec3 off = rbl_vec_abs(rbl_sub(look_at(self, facet, point).color, blend));
            if (rbl_max(off.x, rbl_max(off.y, off.z)) > COLOR_SLACK) return false;
        }
    }
    return true;
}

static void add_vertex(dresser *self, rbl_vec3 point, rbl_vec3 normal, rbl_vec3 color, float glow) {
    rbl_push(self->heap, &self->vertices,
             (rbl_skin_vertex){rbl_sub(point, self->origin), normal, pack(color), glow});
}

static void add_facet(dresser *self, const rbl_mesh_facet *facet) {
    const rbl_paint *paint = &self->def->paints[source_of(self, facet)->paint];
    float area = rbl_facet_area(facet);
    rbl_mesh_vertex looks[3];
    for (int k = 0; k < 3; k++) looks[k] = look_at(self, facet, facet->corners[k]);
    if (paint->texels && area > 2 * self->finest_area && !is_told_by_corners(self, facet, looks)) {
        rbl_mesh_facet halves[2];
        rbl_facet_halve(facet, halves);
        for (int i = 0; i < 2; i++) add_facet(self, &halves[i]);
        return;
    }
    for (int k = 0; k < 3 && area > 0; k++) {
        add_vertex(self, facet->corners[k], looks[k].normal, looks[k].color, paint->glow);
        self->area += area;
        self->color = rbl_lerp(self->color, looks[k].color, area / self->area);
    }
}

/// Whether a face of the hull is a cut through the solid, or lies over a hole in the mesh.
static bool is_bare(const rbl_mesh_piece *piece, const rbl_lump *lump, rbl_vec3 center, rbl_vec3 normal) {
    float distance, depth = 4 * piece->rounding;
    rbl_surface_nearest(&piece->tree, center, &distance);
    // A face of a simplified hull may also lie a little way within the mesh.
    return distance > depth + 1.5f * lump->loss &&
           rbl_surface_encloses(&piece->tree, rbl_add_scaled(center, normal, -depth));
}

/// A fan from the face's middle that stops at the mesh, beyond which the hull may stand out.
static void add_bare_face(dresser *self, const rbl_lump *lump, const rbl_face *face) {
    const rbl_mesh_piece *piece = self->piece;
    rbl_vec3 center = {0}, normal = face->plane.normal, sink = rbl_scale(normal, -4 * piece->rounding),
             last = {0};
    for (uint32_t i = 0; i < face->count; i++)
        center = rbl_lerp(center, rbl_face_corner(lump->hull, face, i), 1 / (float)(i + 1));
    if (!face->count || !is_bare(piece, lump, center, normal)) return;
    center = rbl_add(center, sink);
    // Between two spokes the fan's edge may cut across a hollow.
    float inset = 4 * piece->rounding + (lump->excess + lump->loss) / 4;
    for (uint32_t i = 0; i <= face->count * (uint32_t)EDGE_STEPS; i++) {
        rbl_vec3 aim = rbl_lerp(rbl_face_corner(lump->hull, face, i / EDGE_STEPS % face->count),
                                rbl_face_corner(lump->hull, face, (i / EDGE_STEPS + 1) % face->count),
                                (float)(i % EDGE_STEPS) / EDGE_STEPS);
        rbl_vec3 way = rbl_sub(rbl_add(aim, sink), center), direction = rbl_normalize(way);
        float length = rbl_length(way), reach = rbl_surface_cast(&piece->tree, center, direction, length);
        if (i % EDGE_STEPS && reach > length - piece->tolerance / 16) continue;
        const rbl_vec3 corners[] = {center, last,
                                    rbl_add_scaled(center, direction, rbl_max(reach - inset, reach / 2))};
        for (int k = 0; k < 3 && i > 0; k++)
            add_vertex(self, corners[k], normal, rbl_scale(self->color, RBL_CUT_FACE_SHADE), 0);
        last = corners[2];
    }
}

/// The paint that covers most of a lump. If one covers over half, Boyer and Moore's vote is sure to find it.
static uint32_t commonest_paint(const dresser *self, const rbl_lump *lump, const rbl_mesh_facet *nearest) {
    uint32_t leader = source_of(self, nearest)->paint;
    float lead = 0;
    for (uint32_t i = 0; i < lump->facets.count; i++) {
        const rbl_mesh_facet *facet = &lump->facets.items[i];
        if (rbl_facet_is_lid(facet)) continue;
        uint32_t paint = source_of(self, facet)->paint;
        lead += paint == leader ? rbl_facet_area(facet) : -rbl_facet_area(facet);
        if (lead < 0) lead = -lead, leader = paint;
    }
    return leader;
}

void rbl_lump_dress(rbl_heap *heap, const rbl_model_def *def, const rbl_lump *lump, float least_area,
                    rbl_model_part *part) {
    rbl_assert(lump->hull);
    const rbl_mesh_piece *piece = lump->piece;
    float distance;
    const rbl_mesh_facet *nearest = rbl_surface_nearest(&piece->tree, part->position, &distance);
    dresser self = {heap, def, piece, part->position,
                    .finest_area = rbl_max(least_area, FINEST_AREA * piece->size * piece->size)};
    self.color = look_at(&self, nearest, rbl_facet_center(nearest)).color; // For a lump with no facets.
    for (uint32_t i = 0; i < lump->facets.count; i++)
        if (!rbl_facet_is_lid(&lump->facets.items[i])) add_facet(&self, &lump->facets.items[i]);
    for (uint32_t i = 0; piece->thickness == 0 && i < lump->hull->face_count; i++)
        add_bare_face(&self, lump, &lump->hull->faces[i]);

    uint32_t count = self.vertices.count, *corners = rbl_alloc(heap, count * sizeof *corners);
    for (uint32_t i = 0; i < count; i++) corners[i] = i;
    rbl_assert(count % 3 == 0);
    part->skin = (rbl_skin){self.vertices.items, corners, count, count / 3, .is_closed = false};
    part->paint = commonest_paint(&self, lump, nearest);
    part->color = pack(self.color);
}
