#include "bench/tools/bake_maps.h"

#include "bench/tools/bake_surface.h"

/// Texels by which the solids may overhang the maps, so that rounding adds no row.
static const float OVERHANG = 0.01f;

typedef struct {
    rbl_texel *texels;
    uint32_t width, height;
    float texel;
    rbl_pose frame; ///< Of the maps, in the world: at their lower left, and at the height of black.

    rbl_solid solid;  ///< That is being drawn.
    rbl_pose to_maps; ///< From its own space.
} canvas;

static rbl_bounds bounds_in(const solid_list *solids, rbl_pose frame) {
    rbl_bounds bounds = RBL_BOUNDS_EMPTY;
    list_each (solid, solids) {
        rbl_pose pose = rbl_pose_relative(frame, solid->pose);
        bounds = rbl_bounds_union(bounds, solid->skin ? rbl_skin_bounds(solid->skin, pose)
                                                      : rbl_polytope_bounds(solid->shape, pose));
    }
    return bounds;
}

/// `weights` are those of the corners.
static rbl_vec3 blend(rbl_vec3 weights, rbl_vec3 a, rbl_vec3 b, rbl_vec3 c) {
    return rbl_mat3_apply((rbl_mat3){a, b, c}, weights);
}

static void paint_front(const canvas *self, rbl_texel *texel, const rbl_skin_vertex corners[3],
                        rbl_vec3 weights) {
    const rbl_material *material = self->solid.material;
    rbl_vec3 normal = rbl_normalize(blend(weights, corners[0].normal, corners[1].normal, corners[2].normal));
    rbl_vec3 color = blend(weights, color_channels(corners[0].color), color_channels(corners[1].color),
                           color_channels(corners[2].color));
    if (!self->solid.skin) {
        rbl_vec3 point = blend(weights, corners[0].position, corners[1].position, corners[2].position);
        color = bake_surface(&self->solid, color, point, normal, self->texel);
    }
    texel->albedo = color_of_channels(color);
    texel->normal = rbl_rotate(self->to_maps.rotation, normal);
    if (texel->normal.z < 0) texel->normal = rbl_negate(texel->normal);

    float glow = rbl_min(rbl_max(material->glow, corners[2].glow) / RBL_FULL_EMISSION, 1);
    if (material->vanish == RBL_VANISH_SPARKS) glow = rbl_max(glow, 1.0f / UINT8_MAX);
    float brightest = rbl_max(rbl_max(color.x, color.y), rbl_max(color.z, 1));
    texel->emission = color_of_channels(rbl_scale(color, UINT8_MAX * glow / brightest));
    texel->masked = material->vanish != RBL_VANISH_NONE || glow * RBL_FULL_EMISSION >= 1;
}

/// Twice the area of a triangle, from two corners and a point. Neighbours get opposite values for their
/// shared edge, so no texel slips between them.
static double wedge(rbl_vec3 a, rbl_vec3 b, double x, double y) {
    return (a.x - x) * (b.y - y) - (b.x - x) * (a.y - y);
}

static uint32_t texel_index(float at, uint32_t count) { return (uint32_t)rbl_clamp(at, 0, (float)count - 1); }

/// Each texel is sampled once, at its middle.
static void draw_triangle(const canvas *self, const rbl_skin_vertex corners[3]) {
    rbl_vec3 at[3];
    rbl_bounds box = RBL_BOUNDS_EMPTY;
    for (int i = 0; i < 3; i++) {
        at[i] = rbl_scale(rbl_pose_apply(self->to_maps, corners[i].position), 1 / self->texel);
        box = rbl_bounds_include(box, at[i]);
    }
    double area = wedge(at[0], at[1], at[2].x, at[2].y);
    if (area == 0) return;
    for (uint32_t row = texel_index(box.min.y, self->height); row <= texel_index(box.max.y, self->height);
         row++) {
        for (uint32_t column = texel_index(box.min.x, self->width);
             column <= texel_index(box.max.x, self->width); column++) {
            double x = column + 0.5, y = row + 0.5;
            rbl_vec3 weights = {(float)(wedge(at[1], at[2], x, y) / area),
                                (float)(wedge(at[2], at[0], x, y) / area),
                                (float)(wedge(at[0], at[1], x, y) / area)};
            if (weights.x < 0 || weights.y < 0 || weights.z < 0) continue;
            float z = at[0].z + weights.y * (at[1].z - at[0].z) + weights.z * (at[2].z - at[0].z);
            uint16_t height = (uint16_t)(rbl_clamp(z / (float)self->width, 0, 1) * UINT16_MAX + 0.5f);
            rbl_texel *texel = &self->texels[(self->height - 1 - row) * self->width + column];
            if (!texel->covered || height < texel->back) texel->back = height;
            if (texel->covered && height <= texel->front) continue;
            texel->covered = true;
            texel->front = height;
            paint_front(self, texel, corners, weights);
        }
    }
}

static void draw_skin(const canvas *self, const rbl_skin *skin) {
    for (const uint32_t *at = skin->corners; at < skin->corners + 3 * (size_t)skin->triangle_count; at += 3)
        draw_triangle(
            self, (rbl_skin_vertex[]){skin->vertices[at[0]], skin->vertices[at[1]], skin->vertices[at[2]]});
}

static void draw_polytope(const canvas *self, const rbl_polytope *shape) {
    for (const rbl_face *face = shape->faces; face < shape->faces + shape->face_count; face++) {
        rbl_skin_vertex fan[3];
        for (uint32_t i = 0; i < face->count; i++) {
            if (i > 2) fan[1] = fan[2];
            fan[i < 2 ? i : 2] = (rbl_skin_vertex){shape->vertices[shape->corners[face->first + i]],
                                                   face->plane.normal, self->solid.color, 0};
            if (i >= 2) draw_triangle(self, fan);
        }
    }
}

/// Sizes the canvas for a box in `view`, and places it.
static bool fit_canvas(canvas *self, rbl_pose view, rbl_bounds box, rbl_error *error) {
    rbl_vec3 size = rbl_bounds_size(box), middle = rbl_bounds_center(box);
    float width = rbl_max(ceilf(size.x / self->texel - OVERHANG), 1);
    float height = rbl_max(ceilf(size.y / self->texel - OVERHANG), 1);
    width += 2 * rbl_max(ceilf((size.z / self->texel - OVERHANG - width) / 2), 0);
    if (rbl_max(width, height) > RBL_MAX_SPRITE_SIDE)
        return rbl_fail(error, RBL_OVER_LIMIT,
                        "the maps would be %.0fx%.0f, and the limit is %d a side; give a larger --texel",
                        width, height, RBL_MAX_SPRITE_SIDE);
    self->width = (uint32_t)width;
    self->height = (uint32_t)height;
    float half = width * self->texel / 2;
    self->frame =
        (rbl_pose){rbl_pose_apply(view, rbl_vec(middle.x - half, box.min.y, middle.z - half)), view.rotation};
    return true;
}

bool bake_maps(pool *memory, const solid_list *solids, rbl_vec3 view, float texel, baked_maps *maps,
               rbl_error *error) {
    rbl_bounds upright = bounds_in(solids, RBL_POSE_IDENTITY);
    rbl_pose seen = {rbl_bounds_center(upright), rbl_sprite_facing(view)};
    seen.position.y = upright.min.y;
    canvas self = {.texel = texel};
    if (!fit_canvas(&self, seen, bounds_in(solids, seen), error)) return false;
    self.texels = pool_take(memory, (size_t)self.width * self.height * sizeof *self.texels);
    list_each (solid, solids) {
        self.solid = *solid;
        self.to_maps = rbl_pose_relative(self.frame, self.solid.pose);
        if (self.solid.skin)
            draw_skin(&self, self.solid.skin);
        else
            draw_polytope(&self, self.solid.shape);
    }
    if (!rbl_texels_check(self.texels, self.width * self.height, error))
        return rbl_fail(error, error->status, "%s; give a %s --texel", error->message,
                        error->status == RBL_OVER_LIMIT ? "larger" : "smaller");

    rbl_vec3 foot = rbl_scale(rbl_pose_unapply(self.frame, seen.position), 1 / texel);
    rbl_vec3 *anchor = pool_take(memory, sizeof *anchor);
    *anchor = rbl_vec(foot.x, (float)self.height - foot.y, foot.z / (float)self.width);
    maps->foot = seen.position;
    maps->sprite = (rbl_sprite_def){rbl_part_def_default(), self.texels,     self.width, self.height, texel,
                                    .view = view,           .anchor = anchor};
    return true;
}
