/// What is left of voxels: particles, the chunks of a crater, and rubble that stays.
#include "core/geometry/measure.h"
#include "core/geometry/shapes.h"
#include "core/matter/parts/bodies.h"
#include "core/matter/parts/bonds.h"
#include "core/matter/parts/build.h"
#include "core/matter/parts/parts.h"
#include "core/world/voxels.h"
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
    uint64_t wanted = (2 * (uint64_t)index + 1) * self->spray->voxels / (2 * (uint64_t)count);
    for (; self->passed + self->span->top - self->span->bottom <= wanted; self->span++)
        self->passed += (uint64_t)(self->span->top - self->span->bottom);
    rbl_vec3 at = {self->span->x, (float)(self->span->bottom + wanted - self->passed), self->span->z};
    return rbl_add(rbl_grid_to_world(self->spray->grid, at), self->spray->shift);
}

void rbl_voxels_spray(rbl_world *world, const rbl_voxel_spray *spray) {
    uint32_t count = rbl_particles_make_room(&world->particles, rbl_event_count(spray->voxels));
    if (!count) return;
    rbl_random *random = &world->voxels->show;
    float grain = rbl_min(GRAIN * (float)rbl_cbrt((double)spray->voxels / count), LARGEST_GRAIN);
    sampler voxels = {spray, .span = spray->spans};
    for (uint32_t i = 0; i < count; i++) {
        rbl_vec3 position = sample(&voxels, i, count), way = rbl_random_direction(random);
        way = rbl_add(rbl_add_scaled(rbl_normalize(rbl_sub(position, spray->origin)), way, 0.5f),
                      rbl_vec(0, 0.7f, 0));
        const rbl_known_paint *paint = &spray->grid->paints.items[voxels.span->paint];
        rbl_particle particle = {
            position,
            rbl_add_scaled(spray->velocity, way, spray->speed * rbl_random_range(random, 0.3f, 1)),
            .grain = grain * spray->grid->def.voxel,
            .glow = paint->material->glow,
            .color = paint->color,
            .kind = (uint8_t)rbl_material_vanish(paint->material)};
        if (particle.kind == RBL_VANISH_LEAVES) particle.grain /= 2;
        rbl_particles_toss(&world->particles, particle, random);
    }
}

static bool has_room(const rbl_world *world, uint32_t parts) {
    return rbl_world_check_room(world, "parts", (double)rbl_world_part_count(world) + parts, NULL);
}

static rbl_traits traits_for(rbl_world *world, rbl_grid *grid, const char *name, const rbl_known_paint *paint,
                             rbl_pose pose) {
    if (!grid->object) {
        rbl_object_def object = rbl_object_def_default();
        object.name = grid->def.name;
        object.stress = RBL_STRESS_OFF;
        grid->object = rbl_structure_add_object(&world->structure, &object);
    }
    return (rbl_traits){.name = name,
                        .material = paint->material,
                        .material_id = paint->material_id,
                        .object = grid->object,
                        .color = paint->color,
                        .in_object = pose,
                        .health = paint->material->durability,
                        .durability = paint->material->durability,
                        .structural = true};
}

/// The grid's ledger has its mass already, so the parts' is left as it was.
static void throw_lump(rbl_world *world, rbl_traits traits, float width, rbl_strike strike) {
    rbl_structure *structure = &world->structure;
    double lost = structure->mass_lost, present = structure->mass_present;
    traits.health = 0;
    strike.part = rbl_part_create(structure, &traits,
                                  rbl_shape_box(&world->context.heap, rbl_vec(width, width, width)), 0);
    rbl_part_at(structure, strike.part)->last_pose = traits.in_object;
    rbl_part_retire(structure, strike.part, RBL_PART_BROKEN);
    structure->mass_lost = lost;
    structure->mass_present = present;
    rbl_queue_add(&world->queue, &strike, 1);
}

void rbl_voxels_throw_lumps(rbl_world *world, rbl_grid *grid, const rbl_voxel_spray *spray, rbl_vec3 center,
                            rbl_blow blow) {
    uint64_t wanted = (spray->voxels + VOXELS_PER_LUMP - 1) / VOXELS_PER_LUMP;
    uint32_t count = wanted < MOST_LUMPS ? (uint32_t)wanted : MOST_LUMPS;
    if (!has_room(world, count)) return;
    float width = LUMP_WIDTH * grid->def.voxel *
                  rbl_min((float)rbl_cbrt((double)spray->voxels / count), (float)grid->def.lump);
    sampler voxels = {spray, .span = spray->spans};
    for (uint32_t i = 0; i < count; i++) {
        rbl_vec3 position = sample(&voxels, i, count), arm = rbl_sub(position, center);
        float inset = rbl_min(LUMP_INSET * rbl_length(arm), width);
        rbl_pose pose = {rbl_add_scaled(position, rbl_normalize(arm), -inset), RBL_QUAT_IDENTITY};
        rbl_strike strike = {.blow = blow,
                             .point = center,
                             .toward = rbl_normalize(rbl_sub(position, spray->origin)),
                             .violence = spray->speed / PLAIN_SPEED};
        throw_lump(world, traits_for(world, grid, "lump", &grid->paints.items[voxels.span->paint], pose),
                   width, strike);
    }
}

/// The hull of a fragment about its centre, shrunk to the volume of its voxels. NULL if that is no likeness.
static rbl_polytope *make_hull(rbl_world *world, const rbl_voxel_fragment *fragment) {
    if (fragment->span_count > MOST_HULL_SPANS) return NULL;
    rbl_heap *heap = &world->context.heap;
    rbl_voxels *voxels = world->voxels;
    voxels->points.count = 0;
    for (const rbl_voxel_span *span = fragment->spans; span < fragment->spans + fragment->span_count; span++)
        for (int corner = 0; corner < 8; corner++)
            rbl_push(heap, &voxels->points,
                     rbl_vec((float)(span->x + (corner & 1) - fragment->box.min[0]),
                             (float)((corner & 2 ? span->top : span->bottom) - fragment->box.min[1]),
                             (float)(span->z + (corner >> 2) - fragment->box.min[2])));
    rbl_meter_charge(&world->context.meter, (uint64_t)voxels->points.count * HULL_POINT_NS);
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

/// Adds a part that stands for a fragment's voxels in `box`. `center` is its origin, as indices.
static uint32_t add_rubble(rbl_world *world, const rbl_voxel_fragment *fragment, const rbl_polytope *shape,
                           rbl_voxel_box box, rbl_vec3 center) {
    rbl_grid *grid = fragment->grid;
    rbl_pose within = {rbl_scale(rbl_sub(center, fragment->center), grid->def.voxel), RBL_QUAT_IDENTITY};
    rbl_traits traits = traits_for(world, grid, "rubble", rbl_fragment_paint(fragment),
                                   rbl_pose_mul(rbl_fragment_pose(fragment), within));
    rbl_voxel_mesh *mesh = rbl_mesh_fragment(&world->voxels->mesher, fragment, box, center);
    traits.skin = mesh->patches[0].skin;
    rbl_free(grid->heap, mesh);
    return rbl_part_create(&world->structure, &traits, shape, 0);
}

static void keep_box(void *context, rbl_voxel_box box, const rbl_known_paint *paint) {
    (void)paint;
    rbl_world *world = context;
    rbl_push(&world->context.heap, &world->voxels->boxes, box);
}

static uint32_t add_boxes(rbl_world *world, const rbl_voxel_fragment *fragment) {
    rbl_voxels *voxels = world->voxels;
    rbl_structure *structure = &world->structure;
    voxels->boxes.count = 0;
    int32_t origin[3] = {fragment->box.min[0], fragment->box.min[1], fragment->box.min[2]};
    do {
        rbl_window_load_fragment(&voxels->mesher.window, fragment, origin, fragment->box);
        rbl_window_take_boxes(&voxels->mesher.window, keep_box, world);
    } while (rbl_window_advance(origin, fragment->box));
    if (!has_room(world, voxels->boxes.count)) return 0;

    uint32_t first = structure->parts.count;
    float voxel = fragment->grid->def.voxel;
    for (const rbl_voxel_box *box = voxels->boxes.items; box < voxels->boxes.items + voxels->boxes.count;
         box++) {
        rbl_bounds indices = {rbl_voxel_vector(box->min), rbl_voxel_vector(box->max)};
        rbl_vec3 size = rbl_scale(rbl_add(rbl_bounds_size(indices), rbl_vec(1, 1, 1)), voxel);
        uint32_t part = add_rubble(world, fragment, rbl_shape_box(&world->context.heap, size), *box,
                                   rbl_bounds_center(indices));
        rbl_parts_near(structure,
                       rbl_bounds_grow(rbl_part_bounds(structure, rbl_part_at(structure, part)), voxel / 2),
                       &voxels->nearby);
        for (const uint32_t *other = voxels->nearby.items;
             other < voxels->nearby.items + voxels->nearby.count; other++)
            if (*other >= first && *other < part) rbl_bond_if_touching(structure, part, *other);
    }
    return first;
}

uint32_t rbl_voxels_make_rubble(rbl_world *world, const rbl_voxel_fragment *fragment) {
    if (!has_room(world, 1)) return 0;
    rbl_structure *structure = &world->structure;
    const rbl_polytope *hull = make_hull(world, fragment);
    uint32_t first = hull ? add_rubble(world, fragment, hull, fragment->box, fragment->center)
                          : add_boxes(world, fragment);
    for (uint32_t i = first; first && i < structure->parts.count; i++)
        if (rbl_part_is_fresh(rbl_part_at(structure, i)))
            rbl_body_make(structure, i, (rbl_motion){fragment->velocity, fragment->spin});
    return first;
}
