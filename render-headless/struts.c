#include "render-headless/struts.h"

#include "render-headless/finish/samples.h"
#include "render-headless/looks.h"
#include "render-headless/rigging.h"

enum { SIDES = 6, MOST_BANDS = 6 };

/// The corners of a hexagon that is 1 across.
static const float CORNERS[SIDES][2] = {{0.5f, 0},  {0.25f, 0.433f},   {-0.25f, 0.433f},
                                        {-0.5f, 0}, {-0.25f, -0.433f}, {0.25f, -0.433f}};

/// Pixels: the least width of a rod, which would otherwise break up into dots; the width from which it has
/// its full outline; and the least length of a band of one colour.
static const float THINNEST = 1, FULL_OUTLINE_WIDTH = 12, SHORTEST_BAND = 6;

/// From a lattice's own colour, heat goes through these in even steps, as a metal's does.
static const rbl_color HEAT_COLORS[] = {0x9a4a9c, 0xe03c31, 0xff9a1f, 0xffe866};

/// How far the hottest strut's own light replaces the sun's.
static const float HOTTEST_GLOW = 0.7f;

typedef struct {
    rbl_vec3 ends[2]; ///< From the camera.
    rbl_vec3 along;
    rbl_vec3 outward[SIDES]; ///< From its axis to each edge.
    float heat[2];
    float pixel; ///< Metres.
    float width; ///< Metres.
    rbl_color color;
} rod;

rbl_bounds strut_bounds(const rbl_vec3 ends[2], float thickness) {
    return rbl_bounds_grow((rbl_bounds){rbl_vec_min(ends[0], ends[1]), rbl_vec_max(ends[0], ends[1])},
                           thickness);
}

/// Where a strut is, and for a link its heat.
static rigging_rod find_strut(const scene *from, const item *strut, float heat[2]) {
    if (!strut->lattice.index) {
        rbl_constraint_info constraint =
            rbl_world_constraint_at(from->world, strut->index / MOST_RIGGING_RODS);
        return rigging_rod_at(&constraint, strut->index % MOST_RIGGING_RODS);
    }
    rbl_lattice_info lattice = rbl_world_lattice(from->world, strut->lattice);
    rbl_link_info link = rbl_world_lattice_link(from->world, strut->lattice, strut->index);
    heat[0] = link.heat[0], heat[1] = link.heat[1];
    return (rigging_rod){{link.ends[0], link.ends[1]}, lattice.thickness, lattice.color};
}

static rod rod_of(const scene *from, const item *strut) {
    rod made = {.pixel = lens_pixel_at(&from->lens, strut->distance)};
    rigging_rod found = find_strut(from, strut, made.heat);
    made.color = found.color;
    made.width = rbl_max(found.thickness, THINNEST * made.pixel);
    made.along = rbl_normalize(rbl_sub(found.ends[1], found.ends[0]));
    if (rbl_length(made.along) == 0) made.along = rbl_vec(1, 0, 0);
    // Rods run a little past their points, which fills the joints.
    rbl_vec3 past = rbl_scale(made.along, found.thickness / 4);
    made.ends[0] = rbl_sub(rbl_sub(found.ends[0], from->lens.eye), past);
    made.ends[1] = rbl_add(rbl_sub(found.ends[1], from->lens.eye), past);
    rbl_vec3 x = rbl_perpendicular(made.along), y = rbl_cross(made.along, x);
    for (int i = 0; i < SIDES; i++)
        made.outward[i] = rbl_add_scaled(rbl_scale(x, CORNERS[i][0]), y, CORNERS[i][1]);
    return made;
}

static struct vertex_paint paint_at(const rod *self, const scene *from, float share) {
    const int steps = sizeof HEAT_COLORS / sizeof *HEAT_COLORS;
    // By the square root, colour follows strain.
    float heat = sqrtf(self->heat[0]) * (1 - share) + sqrtf(self->heat[1]) * share;
    int step = (int)rbl_min(heat * (float)steps, (float)steps - 1);
    rbl_vec3 color = rbl_lerp(color_channels(step ? HEAT_COLORS[step - 1] : self->color),
                              color_channels(HEAT_COLORS[step]), heat * (float)steps - (float)step);
    if (from->shot->view != RBL_VIEW_SHADED) color = color_channels(VIEW_DEBRIS_COLOR), heat = 0;
    float outline = rbl_clamp(self->width / self->pixel / FULL_OUTLINE_WIDTH, 0.1f, 1);
    return (struct vertex_paint){
        .red = (uint8_t)(color.x + 0.5f),
        .green = (uint8_t)(color.y + 0.5f),
        .blue = (uint8_t)(color.z + 0.5f),
        .opacity = 255,
        .surface = RBL_SURFACE_PLAIN,
        .glow = (uint8_t)(255 * HOTTEST_GLOW * heat),
        .outline = (uint8_t)(255 * outline) | OUTLINE_NO_CREASES,
    };
}

static vertex corner_at(const rod *self, float share, int side, struct vertex_paint paint) {
    rbl_vec3 middle = rbl_lerp(self->ends[0], self->ends[1], share);
    return (vertex){.position = rbl_add_scaled(middle, self->outward[side], self->width),
                    .clearance = 1,
                    .normal = rbl_scale(self->outward[side], 2),
                    .paint = paint};
}

static void add_band(batch *to, const rod *self, float start, float end, struct vertex_paint paint) {
    uint32_t first = batch_take(to, 2 * SIDES);
    for (uint32_t i = 0; i < SIDES; i++) {
        uint32_t here = first + 2 * i, next = first + 2 * ((i + 1) % SIDES);
        to->vertices[here] = corner_at(self, start, (int)i, paint);
        to->vertices[here + 1] = corner_at(self, end, (int)i, paint);
        batch_triangle(to, here, next, next + 1);
        batch_triangle(to, here, next + 1, here + 1);
    }
}

/// `end` is 0 or 1.
static void add_cap(batch *to, const rod *self, int end, struct vertex_paint paint) {
    uint32_t first = batch_take(to, SIDES);
    for (uint32_t i = 0; i < SIDES; i++) {
        to->vertices[first + i] = corner_at(self, (float)end, end ? (int)i : SIDES - 1 - (int)i, paint);
        to->vertices[first + i].normal = end ? self->along : rbl_negate(self->along);
        if (i >= 2) batch_triangle(to, first, first + i - 1, first + i);
    }
}

void strut_draw(batch *to, const scene *from, const item *strut) {
    rod self = rod_of(from, strut);
    float pixels = rbl_distance(self.ends[0], self.ends[1]) / self.pixel;
    int bands = self.heat[0] == self.heat[1] ? 1 : (int)rbl_clamp(pixels / SHORTEST_BAND, 1, MOST_BANDS);
    float each = 1 / (float)bands;
    for (int i = 0; i < bands; i++)
        add_band(to, &self, (float)i * each, (float)(i + 1) * each,
                 paint_at(&self, from, ((float)i + 0.5f) * each));
    for (int end = 0; end < 2; end++) {
        rbl_vec3 sight = lens_is_ortho(&from->lens) ? from->lens.forward : self.ends[end];
        if ((rbl_dot(sight, self.along) < 0) == end)
            add_cap(to, &self, end, paint_at(&self, from, (float)end));
    }
}

void strut_cast(batch *to, const scene *from, const item *strut) {
    rod self = rod_of(from, strut);
    add_band(to, &self, 0, 1, (struct vertex_paint){0});
}
