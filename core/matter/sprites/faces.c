#include "core/matter/sprites/faces.h"

#include "rubble/view.h"

/// A side's two corners run anticlockwise, as the viewer sees them.
static const struct side {
    rbl_vec3 normal;
    int corners[2];
    int across; ///< Flipping this bit of a corner gives the neighbour's name for it.
} SIDES[] = {
    {{-1, 0, 0}, {2, 0}, 1}, {{1, 0, 0}, {1, 3}, 1}, {{0, -1, 0}, {0, 1}, 2}, {{0, 1, 0}, {3, 2}, 2}};

/// What the faces of one segment share.
typedef struct {
    rbl_faces *faces;
    const rbl_prism *prism;
    rbl_corner_heights back, front;
    rbl_vec3 corners[4];
    rbl_color cut_color;
} block;

static rbl_color cut_color(rbl_color color) {
    rbl_color shaded = 0;
    for (int shift = 0; shift < 24; shift += 8)
        shaded |= (rbl_color)((float)(color >> shift & 255) * RBL_CUT_FACE_SHADE) << shift;
    return shaded;
}

/// Where the end of a segment at `z` is drawn, at one corner. A cut stays between the prism's own two ends.
static float drawn_at(const rbl_prism *prism, float z, int corner) {
    float back = prism->drawn_back.at[corner], front = prism->drawn_front.at[corner];
    return z == prism->front ? front : z == prism->back ? back : rbl_clamp(z, back, front);
}

static void add_quad(const block *self, const int corners[4], const float heights[4], rbl_vec3 normal,
                     bool is_cut) {
    rbl_faces *faces = self->faces;
    uint32_t first = faces->vertices.count;
    rbl_set_count(faces->heap, &faces->vertices, first + 4);
    for (uint32_t i = 0; i < 4; i++) {
        rbl_vec3 position = {self->corners[corners[i]].x, self->corners[corners[i]].y, heights[i]};
        faces->vertices.items[first + i] = (rbl_skin_vertex){
            position, normal, is_cut ? self->cut_color : self->prism->color, self->prism->glow};
    }
}

static void add_end(const block *self, bool is_front, bool is_cut) {
    const int corners[] = {0, is_front ? 1 : 2, 3, is_front ? 2 : 1};
    float heights[4];
    for (int i = 0; i < 4; i++) heights[i] = (is_front ? &self->front : &self->back)->at[corners[i]];
    rbl_vec3 normal = is_front ? self->prism->front_normal : self->prism->back_normal;
    add_quad(self, corners, heights, is_cut ? rbl_vec(0, 0, is_front ? 1 : -1) : normal, is_cut);
}

/// Adds as much of a side as lies between two heights of the neighbour there. FLT_MAX is no bound, and
/// nor is a neighbour that is NULL.
static void add_strip(const block *self, const struct side *side, const rbl_prism *other, float back,
                      float front, bool is_cut) {
    float low[2], high[2];
    for (int end = 0; end < 2; end++) {
        int corner = side->corners[end];
        low[end] = self->back.at[corner];
        high[end] = self->front.at[corner];
        if (!other) continue;
        if (back != -FLT_MAX) low[end] = rbl_max(low[end], drawn_at(other, back, corner ^ side->across));
        if (front != FLT_MAX) high[end] = rbl_min(high[end], drawn_at(other, front, corner ^ side->across));
        low[end] = rbl_min(low[end], self->front.at[corner]);
        high[end] = rbl_max(high[end], low[end]);
    }
    if (low[0] == high[0] && low[1] == high[1]) return;
    const int *ends = side->corners;
    add_quad(self, (int[]){ends[0], ends[1], ends[1], ends[0]}, (float[]){low[0], low[1], high[1], high[0]},
             side->normal, is_cut);
}

/// From the front: what stands proud of the neighbour, what was against it, what a segment of it still hides,
/// and the first two again.
static void add_side(const block *self, const struct side *side) {
    const rbl_sprite *sprite = self->faces->sprite;
    uint32_t index = rbl_sprite_prism_at(sprite, self->prism->column + (int)side->normal.x,
                                         self->prism->row + (int)side->normal.y);
    if (index == RBL_NONE) {
        add_strip(self, side, NULL, -FLT_MAX, FLT_MAX, false);
        return;
    }
    const rbl_prism *other = &sprite->prisms.items[index];
    const rbl_segment *hiding = self->faces->segment_of_prism[index];
    add_strip(self, side, other, other->front, FLT_MAX, false);
    if (!hiding) add_strip(self, side, other, other->back, other->front, true);
    if (hiding && hiding->front < other->front)
        add_strip(self, side, other, hiding->front, other->front, true);
    if (hiding && hiding->back > other->back) add_strip(self, side, other, other->back, hiding->back, true);
    add_strip(self, side, other, -FLT_MAX, other->back, false);
}

static void add_segment(rbl_faces *faces, const rbl_segment *segment) {
    const rbl_prism *prism = &faces->sprite->prisms.items[segment->prism];
    block self = {faces, prism, .cut_color = cut_color(prism->color)};
    rbl_bounds box = rbl_prism_bounds(faces->sprite, prism);
    for (int corner = 0; corner < 4; corner++) {
        self.corners[corner] =
            rbl_vec(corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y, 0);
        self.back.at[corner] = drawn_at(prism, segment->back, corner);
        self.front.at[corner] = drawn_at(prism, segment->front, corner);
    }
    add_end(&self, true, segment->front < prism->front);
    add_end(&self, false, segment->back > prism->back);
    for (const struct side *side = SIDES; side < SIDES + RBL_COUNT_OF(SIDES); side++) add_side(&self, side);
}

rbl_skin rbl_faces_of_segments(rbl_faces *faces, const rbl_segment *segments, uint32_t count) {
    if (!faces->segment_of_prism)
        faces->segment_of_prism = rbl_alloc(faces->heap, faces->sprite->prisms.count * sizeof(void *));
    faces->vertices.count = 0;
    for (uint32_t i = 0; i < count; i++) faces->segment_of_prism[segments[i].prism] = &segments[i];
    for (uint32_t i = 0; i < count; i++) add_segment(faces, &segments[i]);
    for (uint32_t i = 0; i < count; i++) faces->segment_of_prism[segments[i].prism] = NULL;

    // Every skin of quads has the same corners, so the list only ever grows.
    static const uint32_t halves[] = {0, 1, 2, 0, 2, 3};
    uint32_t quads = faces->vertices.count / 4;
    for (uint32_t i = faces->corners.count; i < 6 * quads; i++)
        rbl_push(faces->heap, &faces->corners, i / 6 * 4 + halves[i % 6]);
    return (rbl_skin){faces->vertices.items, faces->corners.items, 4 * quads, 2 * quads, .is_closed = true};
}

rbl_skin rbl_faces_of_sprite(rbl_faces *faces) {
    uint32_t count = faces->sprite->prisms.count;
    const rbl_prism *prisms = faces->sprite->prisms.items;
    rbl_segment *segments = rbl_alloc(faces->heap, count * sizeof *segments);
    for (uint32_t i = 0; i < count; i++) segments[i] = (rbl_segment){i, prisms[i].back, prisms[i].front};
    rbl_skin skin = rbl_faces_of_segments(faces, segments, count);
    rbl_free(faces->heap, segments);
    return skin;
}

void rbl_faces_free(rbl_faces *faces) {
    rbl_free(faces->heap, faces->segment_of_prism);
    rbl_free(faces->heap, faces->vertices.items);
    rbl_free(faces->heap, faces->corners.items);
}
