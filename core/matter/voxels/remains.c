/// What is left of voxels: particles, the chunks of a crater, and rubble that stays.
#include "core/geometry/measure.h"
#include "core/geometry/shapes.h"
#include "core/matter/voxels/voxels.h"
#include "rubble/maths.h"

enum { HULL_POINT_NS = 150 };

/// In voxels: the side of a particle that stands for one, and the most for one that stands for many.
static const float GRAIN = 0.7f, LARGEST_GRAIN = 1.5f;

/// A crater throws a lump for every so many voxels, up to a limit. Each is broken into chunks in its turn.
enum { VOXELS_PER_LUMP = 48, MOST_LUMPS = 16 };

/// A lump is this share as wide as its voxels would be, and is moved so far toward the crater's middle, so
/// that it starts clear of the walls.
static const float LUMP_WIDTH = 0.8f, LUMP_INSET = 0.3f;

/// m/s: a crater whose particles fly so fast throws its chunks as a plain hit does.
static const float PLAIN_SPEED = 3.5f;

/// Rubble is one hull where its voxels fill this share of that. Otherwise it is boxes, and stays concave.
static const double LEAST_HULL_FILL = 0.5;
enum { MOST_HULL_SPANS = 1000 };

/// Picks voxels evenly from a spray.
typedef struct {
    const rbl_voxel_spray *spray;
    const rbl_voxel_span *span;
    uint64_t passed; ///< Voxels before `span`.
} sampler;

/// The position of sample `index` of `count`, taken in order. Leaves `span` at its span.
static rbl_vec3 sample(sampler *self, uint32_t index, uint32_t count) {
    rbl_assert(index < count && self->spray->voxels > 0);
    uint64_t wanted = (2 * (uint64_t)index + 1) * self->spray->voxels / (2 * (uint64_t)count);
    for (; self->passed + self->span->top - self->span->bottom <= wanted; self->span++)
        self->passed += (uint64_t)(self->span->top - self->span->bottom);
    rbl_vec3 at = {self->span->x, (float)(self->span->bottom + wanted - self->passed), self->span->z};
    return rbl_add(rbl_grid_to_world(self->spray->grid, at), self->spray->shift);
}

void rbl_voxels_spray(rbl_voxels *voxels, const rbl_voxel_spray *spray) {
    uint32_t count = voxels->remains.admit_crumbs(voxels->remains.context, rbl_event_count(spray->voxels));
    if (!count) return;
    rbl_random *random = &voxels->show;
    float grain = rbl_min(GRAIN * (float)rbl_cbrt((double)spray->voxels / count), LARGEST_GRAIN);
    sampler picked = {spray, .span = spray->spans};
    for (uint32_t i = 0; i < count; i++) {
        rbl_vec3 position = sample(&picked, i, count), way = rbl_random_direction(random);
        way = rbl_add(rbl_add_scaled(rbl_normalize(rbl_sub(position, spray->origin)), way, 0.5f),
                      rbl_vec(0, 0.7f, 0));
        const rbl_known_paint *paint = &spray->grid->paints.items[picked.span->paint];
        rbl_crumb crumb = {
            position, rbl_add_scaled(spray->velocity, way, spray->speed * rbl_random_range(random, 0.3f, 1)),
            grain * spray->grid->def.voxel, paint->material, paint->color};
        voxels->remains.toss_crumb(voxels->remains.context, &crumb, random);
    }
}

static bool has_room(const rbl_voxels *voxels, uint32_t pieces) {
    return voxels->remains.has_room(voxels->remains.context, pieces);
}

static rbl_provenance provenance(rbl_grid *grid, const rbl_known_paint *paint) {
    return (rbl_provenance){grid->def.name, &grid->object, paint->material_id, paint->color};
}

void rbl_voxels_throw_lumps(rbl_voxels *voxels, rbl_grid *grid, const rbl_voxel_spray *spray, rbl_vec3 center,
                            rbl_blow blow) {
    uint64_t wanted = (spray->voxels + VOXELS_PER_LUMP - 1) / VOXELS_PER_LUMP;
    uint32_t count = wanted < MOST_LUMPS ? (uint32_t)wanted : MOST_LUMPS;
    if (!has_room(voxels, count)) return;
    float width = LUMP_WIDTH * grid->def.voxel *
                  rbl_min((float)rbl_cbrt((double)spray->voxels / count), (float)grid->def.lump);
    sampler picked = {spray, .span = spray->spans};
    for (uint32_t i = 0; i < count; i++) {
        rbl_vec3 position = sample(&picked, i, count), arm = rbl_sub(position, center);
        float inset = rbl_min(LUMP_INSET * rbl_length(arm), width);
        rbl_pose pose = {rbl_add_scaled(position, rbl_normalize(arm), -inset), RBL_QUAT_IDENTITY};
        rbl_matter_strike strike = {.blow = blow,
                                    .point = center,
                                    .direction = rbl_normalize(rbl_sub(position, spray->origin)),
                                    .violence = spray->speed / PLAIN_SPEED};
        rbl_remnant lump = {rbl_shape_box(grid->heap, rbl_vec(width, width, width)), NULL, pose};
        voxels->remains.throw_lump(voxels->remains.context,
                                   provenance(grid, &grid->paints.items[picked.span->paint]), lump, &strike);
    }
}

/// The hull of a fragment about its centre, shrunk to the volume of its voxels. NULL if that is no likeness.
static rbl_polytope *make_hull(rbl_voxels *voxels, const rbl_voxel_fragment *fragment) {
    if (fragment->span_count > MOST_HULL_SPANS) return NULL;
    rbl_heap *heap = &voxels->context->heap;
    voxels->points.count = 0;
    for (const rbl_voxel_span *span = fragment->spans; span < fragment->spans + fragment->span_count; span++)
        for (int corner = 0; corner < 8; corner++)
            rbl_push(heap, &voxels->points,
                     rbl_vec((float)(span->x + (corner & 1) - fragment->box.min[0]),
                             (float)((corner & 2 ? span->top : span->bottom) - fragment->box.min[1]),
                             (float)(span->z + (corner >> 2) - fragment->box.min[2])));
    rbl_meter_charge(&voxels->context->meter, (uint64_t)voxels->points.count * HULL_POINT_NS);
    rbl_polytope *hull = rbl_shape_hull(heap, voxels->points.items, voxels->points.count, NULL);
    if (!hull) return NULL;
    rbl_mass mass = rbl_polytope_mass(hull);
    double fill = (double)fragment->voxels / mass.volume;
    if (fill < LEAST_HULL_FILL) {
        rbl_free(heap, hull);
        return NULL;
    }
    float scale = (float)rbl_cbrt(fill) * fragment->grid->def.voxel;
    rbl_polytope_transform(hull, (rbl_mat3){{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}},
                           rbl_scale(mass.center, -scale));
    return hull;
}

/// Adds to `pieces` one that stands for a fragment's voxels in `box`. `center` is its origin, as indices.
static void add_piece(rbl_voxels *voxels, const rbl_voxel_fragment *fragment, const rbl_polytope *shape,
                      rbl_voxel_box box, rbl_vec3 center) {
    const rbl_grid *grid = fragment->grid;
    rbl_pose within = {rbl_scale(rbl_sub(center, fragment->center), grid->def.voxel), RBL_QUAT_IDENTITY};
    rbl_voxel_mesh *mesh = rbl_mesh_fragment(voxels->mesher, fragment, box, center);
    rbl_assert(mesh->count > 0);
    rbl_push(grid->heap, &voxels->pieces,
             (rbl_remnant){shape, mesh->patches[0].skin, rbl_pose_mul(rbl_fragment_pose(fragment), within)});
    rbl_free(grid->heap, mesh);
}

static void keep_box(void *context, rbl_voxel_box box, const rbl_known_paint *paint) {
    (void)paint;
    rbl_voxels *voxels = context;
    rbl_push(&voxels->context->heap, &voxels->boxes, box);
}

/// Adds none if there is no room for them all.
static void add_boxes(rbl_voxels *voxels, const rbl_voxel_fragment *fragment) {
    voxels->boxes.count = 0;
    int32_t origin[3] = {fragment->box.min[0], fragment->box.min[1], fragment->box.min[2]};
    do {
        rbl_window_load_fragment(&voxels->mesher->window, fragment, origin, fragment->box);
        rbl_window_take_boxes(&voxels->mesher->window, keep_box, voxels);
    } while (rbl_window_advance(origin, fragment->box));
    if (!has_room(voxels, voxels->boxes.count)) return;

    for (const rbl_voxel_box *box = voxels->boxes.items; box < voxels->boxes.items + voxels->boxes.count;
         box++) {
        rbl_bounds indices = {rbl_voxel_vector(box->min), rbl_voxel_vector(box->max)};
        rbl_vec3 size =
            rbl_scale(rbl_add(rbl_bounds_size(indices), rbl_vec(1, 1, 1)), fragment->grid->def.voxel);
        add_piece(voxels, fragment, rbl_shape_box(&voxels->context->heap, size), *box,
                  rbl_bounds_center(indices));
    }
}

uint32_t rbl_voxels_make_rubble(rbl_voxels *voxels, const rbl_voxel_fragment *fragment) {
    if (!has_room(voxels, 1)) return 0;
    voxels->pieces.count = 0;
    const rbl_polytope *hull = make_hull(voxels, fragment);
    if (hull)
        add_piece(voxels, fragment, hull, fragment->box, fragment->center);
    else
        add_boxes(voxels, fragment);
    rbl_rubble_def rubble = {provenance(fragment->grid, rbl_fragment_paint(fragment)),
                             voxels->pieces.items,
                             voxels->pieces.count,
                             fragment->grid->def.voxel / 2,
                             {fragment->velocity, fragment->spin}};
    return rubble.count ? voxels->remains.add_rubble(voxels->remains.context, &rubble) : 0;
}
