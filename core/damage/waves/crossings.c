#include "core/damage/waves/crossings.h"

#include "core/dynamics/ground.h"
#include "rubble/build.h"

enum { RAY_NS = 500, SCREEN_NS = 120, SAMPLE_NS = 20, MOST_GROUND_SAMPLES = 1000 };

/// Metres under a part's surface from which a ray is in it. Half the thinnest part.
static const float SKIN = RBL_MIN_PART_SIZE / 2;

/// Metres: how far from a ray its probes run, and how far past a graze they look.
static const float PROBE_OFFSET = 0.004f, PROBE_MARGIN = 0.01f;

/// Metres that the ground must rise above a ray to stop it. A wave rolls over less.
static const float LEAST_HILL = 0.25f;

/// Cells past the one that stops a ray which are still worn by it.
static const float WORN_RIM = 1.5f;

typedef struct {
    rbl_shield *shield;
    rbl_vec3 direction;
    float length, skin;
    rbl_wanted wanted;
    bool is_stopped;
} ray;

static rbl_context *context_of(const ray *self) { return self->shield->context; }

static rbl_vec3 point_at(const ray *self, float distance) {
    return rbl_add_scaled(self->shield->blast.position, self->direction, distance);
}

/// Inserts by distance, and then by strength, so that the order in which things are found leaves no trace.
static void add_crossing(ray *self, rbl_crossing found) {
    rbl_assert(found.passes >= 0 && found.passes <= 1);
    rbl_crossings *list = &self->shield->crossed;
    rbl_push(&context_of(self)->heap, list, found);
    rbl_crossing *slot = list->items + list->count - 1;
    for (; slot > list->items && (slot[-1].enter > found.enter ||
                                  (slot[-1].enter == found.enter && slot[-1].passes > found.passes));
         slot--)
        slot[0] = slot[-1];
    *slot = found;
    self->is_stopped |=
        self->wanted == RBL_WANT_ANY || (self->wanted == RBL_WANT_FAR_END && found.passes == 0);
}

// Convex pieces

/// Narrows a stretch of a line, which is in a shape's own space, to what is within RBL_GRAZE of the shape.
static bool narrow(const rbl_polytope *shape, rbl_vec3 from, rbl_vec3 way, rbl_crossing *stretch) {
    for (const rbl_face *face = shape->faces; face < shape->faces + shape->face_count; face++) {
        float above = rbl_plane_distance(face->plane, from) - RBL_GRAZE,
              climb = rbl_dot(face->plane.normal, way);
        if (climb < 0)
            stretch->enter = rbl_max(stretch->enter, -above / climb);
        else if (climb > 0)
            stretch->leave = rbl_min(stretch->leave, -above / climb);
        else if (above > 0)
            return false;
    }
    return stretch->enter < stretch->leave;
}

static bool runs_along_a_face(const rbl_polytope *shape, rbl_vec3 start, rbl_vec3 end, float skin) {
    for (const rbl_face *face = shape->faces; face < shape->faces + shape->face_count; face++)
        if (rbl_plane_distance(face->plane, start) > -skin && rbl_plane_distance(face->plane, end) > -skin)
            return true;
    return false;
}

static float try_screen(void *context, uint32_t index, float reach) {
    ray *self = context;
    const rbl_screen *screen = &self->shield->screens.items[index];
    if (screen->distance >= self->length) return reach;
    rbl_meter_charge(&context_of(self)->meter, SCREEN_NS);
    rbl_vec3 way = rbl_unrotate(screen->rotation, self->direction);
    rbl_crossing found = {0, self->length, screen->passes, index};
    if (!narrow(screen->shape, screen->center, way, &found)) return reach;
    if (!runs_along_a_face(screen->shape, rbl_add_scaled(screen->center, way, found.enter),
                           rbl_add_scaled(screen->center, way, found.leave), self->skin))
        add_crossing(self, found);
    else if (found.leave > PROBE_MARGIN && found.enter < self->length - PROBE_MARGIN)
        rbl_push(&context_of(self)->heap, &self->shield->grazed, found);
    return self->is_stopped ? -1 : reach;
}

/// Whether the ground, or a part that the ray grazes, is in the way of a stretch of it moved aside.
static bool is_probe_blocked(const ray *self, rbl_crossing stretch, rbl_vec3 aside) {
    rbl_vec3 middle = rbl_add(point_at(self, (stretch.enter + stretch.leave) / 2), aside);
    if (middle.y < rbl_ground_height(&context_of(self)->rules.ground, middle.x, middle.z)) return true;
    const rbl_crossings *grazed = &self->shield->grazed;
    for (uint32_t i = 0; i < grazed->count; i++) {
        const rbl_screen *screen = &self->shield->screens.items[grazed->items[i].screen];
        rbl_crossing probe = stretch;
        if (narrow(screen->shape, rbl_add(screen->center, rbl_unrotate(screen->rotation, aside)),
                   rbl_unrotate(screen->rotation, self->direction), &probe))
            return true;
    }
    return false;
}

/// A ray that grazes a floor is in the open, and one that runs between two blocks is not. The difference is
/// whether there is room beside it, so eight probes run round it.
static bool is_in_seam(const ray *self, rbl_crossing graze) {
    const float wide = 0.92388f * PROBE_OFFSET, slim = 0.38268f * PROBE_OFFSET;
    const float offsets[][2] = {{wide, slim}, {-wide, -slim}, {-slim, wide}, {slim, -wide},
                                {slim, wide}, {-slim, -wide}, {-wide, slim}, {wide, -slim}};
    graze.enter = rbl_max(graze.enter - PROBE_MARGIN, PROBE_MARGIN);
    graze.leave = rbl_min(graze.leave + PROBE_MARGIN, self->length - PROBE_MARGIN);
    rbl_vec3 u = rbl_perpendicular(self->direction), v = rbl_cross(self->direction, u);
    for (size_t i = 0; i < RBL_COUNT_OF(offsets); i++)
        if (!is_probe_blocked(self, graze, rbl_add_scaled(rbl_scale(u, offsets[i][0]), v, offsets[i][1])))
            return false;
    return true;
}

static bool is_counted(const ray *self, rbl_crossing graze) {
    const rbl_crossings *crossed = &self->shield->crossed;
    float middle = (graze.enter + graze.leave) / 2;
    for (uint32_t i = 0; i < crossed->count; i++)
        if (crossed->items[i].enter <= middle && middle <= crossed->items[i].leave) return true;
    return false;
}

/// Of the parts round a seam, the thinnest stands for it: the wall, not the floor under it. Else the
/// strongest.
static bool goes_first(rbl_crossing a, rbl_crossing b) {
    float a_length = floorf((a.leave - a.enter) / PROBE_MARGIN),
          b_length = floorf((b.leave - b.enter) / PROBE_MARGIN);
    if (a_length != b_length) return a_length < b_length;
    return a.passes != b.passes ? a.passes < b.passes : a.enter < b.enter;
}

static void cross_seams(ray *self) {
    rbl_crossings *grazed = &self->shield->grazed;
    while (grazed->count && !self->is_stopped) {
        rbl_crossing *next = grazed->items;
        for (rbl_crossing *other = next; other < grazed->items + grazed->count; other++)
            if (goes_first(*other, *next)) next = other;
        rbl_meter_charge(&context_of(self)->meter, SCREEN_NS);
        if (!is_counted(self, *next) && is_in_seam(self, *next)) add_crossing(self, *next);
        *next = grazed->items[--grazed->count];
    }
}

// The ground

static float depth_at(const ray *self, float distance) {
    rbl_vec3 point = point_at(self, distance);
    return rbl_ground_height(&context_of(self)->rules.ground, point.x, point.z) - point.y;
}

static void cross_hills(ray *self) {
    const rbl_ground_def *ground = &context_of(self)->rules.ground;
    if (!ground->present || !ground->heights) return;
    uint32_t samples = (uint32_t)rbl_min(2 * self->length / ground->cell, MOST_GROUND_SAMPLES) + 1;
    rbl_meter_charge(&context_of(self)->meter, (uint64_t)samples * SAMPLE_NS);
    float deepest = rbl_max(depth_at(self, 0), 0) + LEAST_HILL;
    for (uint32_t i = 1; i < samples; i++) {
        float distance = self->length * (float)i / (float)samples;
        if (depth_at(self, distance) <= deepest) continue;
        add_crossing(self, (rbl_crossing){distance, self->length, .passes = 0});
        return;
    }
}

// Matter in cells, such as voxels

static float share_at(const ray *self, float distance) {
    const rbl_crossings *crossed = &self->shield->crossed;
    float share = 1;
    for (uint32_t i = 0; i < crossed->count && crossed->items[i].enter <= distance; i++)
        share *= crossed->items[i].passes;
    return share;
}

/// Just above the ray, which may run along the top of a floor of voxels.
static rbl_vec3 lifted(const ray *self, float distance) {
    return rbl_add(point_at(self, distance), rbl_vec(0, RBL_GRAZE, 0));
}

/// An unbroken stretch of cells counts as one piece, which passes on what its strongest cell would, and only
/// shields what is behind it. Returns where the ray is clear of it.
static float cross_stretch(ray *self, const rbl_kind_of_matter *kind, const rbl_matter_hit *met,
                           float enter) {
    float pace = met->grain / 2, share = share_at(self, enter), passes = 1, distance = enter;
    for (uint32_t i = 0; passes > 0; i++) {
        distance = enter + ((float)i + 0.5f) * pace;
        float health = distance < self->length
                           ? kind->answers->health_at(kind->self, met->key, lifted(self, distance))
                           : 0;
        if (health == 0) break;
        float harm = share * rbl_blast_harm(&self->shield->blast, distance);
        passes = harm > health ? rbl_min(passes, 1 - health / harm) : 0;
        rbl_meter_charge(&context_of(self)->meter, SAMPLE_NS);
    }
    float behind = distance + WORN_RIM * met->grain;
    if (passes < 1)
        add_crossing(self,
                     (rbl_crossing){self->wanted == RBL_WANT_ALL ? behind : enter, behind, .passes = passes});
    return passes > 0 ? rbl_max(distance, nextafterf(enter, FLT_MAX)) : self->length;
}

static void cross_cells(ray *self, const rbl_kind_of_matter *kind) {
    for (float distance = 0; distance < self->length;) {
        rbl_matter_ray rest = {{.from = lifted(self, distance), .direction = self->direction},
                               .use = RBL_RAY_FIRM};
        rbl_matter_hit met = {.at.distance = self->length - distance};
        if (!kind->answers->cast(kind->self, &rest, &met)) return;
        rbl_meter_charge(&context_of(self)->meter, RAY_NS);
        distance = cross_stretch(self, kind, &met, distance + met.at.distance);
    }
}

void rbl_shield_cross(rbl_shield *shield, rbl_vec3 direction, float length, rbl_wanted wanted) {
    float rounding = 4 * FLT_EPSILON * (rbl_length(shield->blast.position) + length);
    ray self = {shield, direction, length, SKIN + rounding, .wanted = wanted};
    uint32_t likeliest = shield->crossed.count ? shield->crossed.items[0].screen : RBL_NONE;
    shield->crossed.count = 0;
    // Rays to one part come together, and what hid one point of it mostly hides the next.
    if (wanted == RBL_WANT_ANY && likeliest < shield->screens.count) try_screen(&self, likeliest, length);
    shield->grazed.count = 0;
    if (self.is_stopped) return;
    rbl_meter_charge(&context_of(&self)->meter, RAY_NS);
    rbl_tree_cast(&shield->tree, shield->blast.position, direction, length, try_screen, &self);
    cross_seams(&self);
    if (!self.is_stopped) cross_hills(&self);
    rbl_each_kind (shield->matter, kind, health_at) {
        if (!self.is_stopped) cross_cells(&self, kind);
    }
}
