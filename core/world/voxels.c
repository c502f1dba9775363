/// Adding grids, filling and clearing them, and setting their islands falling.
#include "core/world/voxels.h"

#include "core/base/check.h"
#include "core/base/hash.h"

static const float SMALLEST_VOXEL = 0.001f, LARGEST_VOXEL = 100;

/// m/s
static const float FASTEST_DRIFT = 100, FASTEST_FALL = 10000;

/// Voxels: how far outside a grid an edit may reach.
static const float FARTHEST_INDEX = 1e6f;

rbl_grid_def rbl_grid_def_default(void) {
    return (rbl_grid_def){.name = "voxels",
                          .voxel = 0.1f,
                          .bedrock = true,
                          .crumble = true,
                          .lump = 6,
                          .drift = 0.3f,
                          .terminal_speed = 40};
}

uint32_t rbl_world_grid_count(const rbl_world *world) {
    return world->voxels ? world->voxels->grids.all.count : 0;
}

rbl_grid *rbl_world_find_grid(const rbl_world *world, rbl_grid_id id, rbl_error *error) {
    if (id.index && id.index <= rbl_world_grid_count(world))
        return world->voxels->grids.all.items[id.index - 1];
    rbl_fail(error, RBL_BAD_INPUT, "grid %u is not one of this world's", id.index);
    return NULL;
}

static bool check_paint(const rbl_world *world, rbl_voxel_paint paint, rbl_error *error) {
    return (!paint.material.index || rbl_library_get(&world->library, paint.material, error)) &&
           (paint.color == RBL_COLOR_OF_MATERIAL || rbl_check_color(paint.color, error));
}

static uint16_t mix_paint(const rbl_world *world, rbl_grid *grid, rbl_voxel_paint paint) {
    if (!paint.material.index) paint.material = rbl_world_find_material(world, "stone", NULL);
    const rbl_material *material = rbl_world_material(world, paint.material);
    return rbl_grid_paint(grid, paint.material, material,
                          paint.color == RBL_COLOR_OF_MATERIAL ? material->color : paint.color);
}

static bool check_contents(const rbl_world *world, const rbl_grid_def *def, rbl_error *error) {
    if (!rbl_check_count("the number of paints", def->paint_count, 0, RBL_MAX_GRID_PAINTS, error))
        return false;
    for (uint32_t i = 0; i < def->paint_count; i++)
        if (!check_paint(world, def->paints[i], error)) return false;
    for (uint32_t i = 0; i < def->voxel_count; i++) {
        const rbl_placed_voxel *voxel = &def->voxels[i];
        if (voxel->at[0] >= def->size[0] || voxel->at[1] >= def->size[1] || voxel->at[2] >= def->size[2] ||
            voxel->paint >= def->paint_count)
            return rbl_fail(error, RBL_BAD_INPUT, "voxel %u lies outside the grid, or has no paint", i);
    }
    return true;
}

static rbl_bounds bounds_of(const rbl_grid_def *def) {
    rbl_vec3 size = {(float)def->size[0], (float)def->size[1], (float)def->size[2]};
    return (rbl_bounds){def->position, rbl_add_scaled(def->position, size, def->voxel)};
}

static bool check_grid(const rbl_world *world, const rbl_grid_def *def, rbl_error *error) {
    static const char *const sizes[] = {"size.x", "size.y", "size.z"};
    for (int axis = 0; axis < 3; axis++)
        if (!rbl_check_count(sizes[axis], def->size[axis], 1, RBL_MAX_GRID_SIZE, error)) return false;
    if (rbl_world_grid_count(world) == RBL_MAX_GRIDS)
        return rbl_fail(error, RBL_OVER_LIMIT, "a world may have %d grids", RBL_MAX_GRIDS);
    return rbl_check_name("name", def->name, error) &&
           rbl_check_range("voxel", def->voxel, SMALLEST_VOXEL, LARGEST_VOXEL, " m", error) &&
           rbl_check_point("position", def->position, error) &&
           rbl_check_point("the grid's far corner", bounds_of(def).max, error) &&
           rbl_check_count("lump", def->lump, 2, RBL_MAX_GRID_SIZE, error) &&
           rbl_check_range("drift", def->drift, 0, FASTEST_DRIFT, " m/s", error) &&
           rbl_check_positive("terminal_speed", def->terminal_speed, " m/s", error) &&
           rbl_check_range("terminal_speed", def->terminal_speed, 0, FASTEST_FALL, " m/s", error) &&
           check_contents(world, def, error);
}

static void begin_voxels(rbl_world *world) {
    rbl_context *context = &world->context;
    rbl_voxels *voxels = world->voxels = rbl_alloc(&context->heap, sizeof *voxels);
    world->fluids.grids = &voxels->grids;
    for (int solver = 0; solver < RBL_SOLVERS; solver++) {
        rbl_scenery *scenery = &voxels->scenery[solver];
        scenery->context = context;
        scenery->grids = &voxels->grids;
        scenery->physics = solver == RBL_FOR_BODIES ? world->physics : world->debris.physics;
        scenery->solver = solver;
    }
    voxels->show = rbl_random_stream(context->rules.seed, "voxel particles");
    voxels->mesher.heap = &context->heap;
    voxels->picture_heap.allocator = context->heap.allocator;
    voxels->picture_mesher.heap = &voxels->picture_heap;
}

static void frame(rbl_world *world, const rbl_grid *grid, rbl_voxel_box box) {
    world->structure.built_bounds =
        rbl_bounds_union(world->structure.built_bounds, rbl_grid_bounds(grid, box));
}

static void place_voxels(rbl_world *world, rbl_grid *grid, const rbl_grid_def *def) {
    rbl_indices *paints = &world->voxels->nearby;
    rbl_set_count(grid->heap, paints, def->paint_count);
    for (uint32_t i = 0; i < def->paint_count; i++) paints->items[i] = mix_paint(world, grid, def->paints[i]);
    for (uint32_t i = 0; i < def->voxel_count; i++) {
        const uint16_t *at = def->voxels[i].at;
        rbl_voxel_box box = {{at[0], at[1], at[2]}, {at[0], at[1], at[2]}};
        rbl_voxel_edit fill = {RBL_EDIT_FILL, rbl_region_box(box),
                               .paint = (uint16_t)paints->items[def->voxels[i].paint]};
        rbl_meter_charge(&world->context.meter, rbl_grid_edit(grid, &fill).work_ns);
        frame(world, grid, box);
    }
    grid->mass_built = grid->mass;
    grid->mass_lost = 0;
    grid->may_hang = def->voxel_count > 0;
}

static bool add_grid(rbl_world *world, const void *def, void *result, rbl_error *error) {
    if (!check_grid(world, def, error)) return false;
    if (!world->voxels) begin_voxels(world);
    rbl_heap *heap = &world->context.heap;
    rbl_grids *grids = &world->voxels->grids;
    rbl_grid *grid = rbl_grid_create(heap, def, grids->all.count + 1);
    place_voxels(world, grid, def);
    rbl_tree_insert(&grids->tree, heap, bounds_of(def), grids->all.count);
    rbl_push(heap, &grids->all, grid);
    for (rbl_scenery *scenery = world->voxels->scenery; scenery < world->voxels->scenery + RBL_SOLVERS;
         scenery++)
        if (rbl_physics_body_count(scenery->physics)) rbl_scenery_admit(scenery, bounds_of(def));
    *(rbl_grid_id *)result = (rbl_grid_id){grid->index};
    return true;
}

rbl_grid_id rbl_world_add_grid(rbl_world *world, const rbl_grid_def *def, rbl_error *error) {
    rbl_grid_id id = {0};
    rbl_world_measure(world, RBL_PHASE_BUILD, add_grid, def, &id, error);
    return id;
}

rbl_edit_report rbl_voxels_edit(rbl_world *world, rbl_grid *grid, const rbl_voxel_edit *edit) {
    rbl_edit_report report = rbl_grid_edit(grid, edit);
    rbl_meter_charge(&world->context.meter, report.work_ns);
    if (!grid->is_edited) rbl_push(grid->heap, &world->voxels->edited, grid->index - 1);
    grid->is_edited = true;
    return report;
}

static void loosen_island(rbl_world *world, rbl_grid *grid, const rbl_voxel_island *island) {
    rbl_context *context = &world->context;
    rbl_voxels *voxels = world->voxels;
    rbl_emit(context, (rbl_event){.type = RBL_EVENT_ISLAND,
                                  .grid = grid->index,
                                  .voxels = rbl_event_count(island->voxels),
                                  .position = rbl_grid_to_world(grid, island->center),
                                  .mass = (float)island->mass,
                                  .min = rbl_voxel_vector(island->box.min),
                                  .max = rbl_voxel_vector(island->box.max)});
    if (!grid->def.crumble) return;
    // By its place alone, so that nothing else in the scene changes how it splits.
    rbl_random random = {rbl_hash(context->rules.seed, island->box)};
    rbl_meter_charge(&context->meter,
                     rbl_split_island(&voxels->splitter, grid, island, voxels->flood.spans.items, random,
                                      &voxels->fragments));
}

static void loosen_islands(rbl_world *world, rbl_grid *grid, const rbl_voxel_box *boxes, uint32_t count,
                           bool keeps_ground) {
    rbl_meter *meter = &world->context.meter;
    rbl_flood *flood = &world->voxels->flood;
    rbl_phase phase = meter->phase;
    rbl_meter_switch(meter, RBL_PHASE_SUPPORT);
    rbl_flood_islands(flood, grid, boxes, count, keeps_ground);
    rbl_meter_charge(meter, flood->work_ns);
    for (uint32_t i = 0; i < flood->islands.count; i++) loosen_island(world, grid, &flood->islands.items[i]);
    rbl_meter_switch(meter, phase);
}

void rbl_voxels_settle(rbl_world *world, rbl_grid *grid, const rbl_edit_report *removal) {
    if (removal->changed)
        loosen_islands(world, grid, &removal->box, 1,
                       !grid->may_hang && !grid->unchecked.count && removal->box.min[1] > 0);
}

void rbl_voxels_settle_fillings(rbl_world *world, rbl_grid *grid) {
    if (grid->unchecked.count)
        loosen_islands(world, grid, grid->unchecked.items, grid->unchecked.count, false);
    grid->unchecked.count = 0;
}

static bool check_shape(const rbl_voxel_edit_def *def, rbl_error *error) {
    if (def->is_ball)
        return rbl_check_vector("center", def->center, FARTHEST_INDEX, "", error) &&
               rbl_check_range("radius", (float)def->radius, 0, FARTHEST_INDEX, "", error);
    return !rbl_voxel_box_is_empty(def->box) ||
           rbl_fail(error, RBL_BAD_INPUT, "min must be at or below max along each axis");
}

rbl_voxel_edit_def rbl_voxel_edit_def_default(void) {
    return (rbl_voxel_edit_def){.paint.color = RBL_COLOR_OF_MATERIAL};
}

bool rbl_voxel_edit_def_check(const rbl_world *world, const rbl_voxel_edit_def *def, rbl_error *error) {
    return rbl_world_find_grid(world, def->grid, error) && check_shape(def, error) &&
           (!def->fills || check_paint(world, def->paint, error));
}

static bool edit_voxels(rbl_world *world, const rbl_voxel_edit_def *wanted, void *result, rbl_error *error) {
    if (wanted->fills) rbl_meter_switch(&world->context.meter, RBL_PHASE_BUILD);
    rbl_grid *grid = rbl_world_find_grid(world, wanted->grid, NULL);
    rbl_voxel_edit edit = {wanted->fills ? RBL_EDIT_FILL : RBL_EDIT_CLEAR,
                           .region = wanted->is_ball ? rbl_region_ball(wanted->center, wanted->radius)
                                                     : rbl_region_box(rbl_grid_clip(grid, wanted->box))};
    if (wanted->fills) edit.paint = mix_paint(world, grid, wanted->paint);
    if (wanted->fills && !edit.paint)
        return rbl_fail(error, RBL_OVER_LIMIT, "a grid may have %d pairs of a material and a colour",
                        RBL_MAX_GRID_PAINTS);

    rbl_edit_report report = rbl_voxels_edit(world, grid, &edit);
    if (result) *(uint64_t *)result = report.changed;
    if (!wanted->fills) {
        rbl_voxels_settle(world, grid, &report);
    } else if (report.changed) {
        frame(world, grid, report.box);
        if (wanted->is_ball || wanted->box.min[1] > 0) rbl_push(grid->heap, &grid->unchecked, report.box);
    }
    return true;
}

const rbl_edit_voxels_row rbl_edit_voxels_action = {
    .facts.phase = RBL_PHASE_FRACTURE,
    .facts.fields = {RBL_NEEDS(edit_voxels, grid, COUNT, NULL), RBL_TAKES(edit_voxels, fills, BOOL, NULL),
                     RBL_TAKES_AS("min", edit_voxels.box.min, INDICES,
                                  "The first voxel of a box, counting from 0."),
                     RBL_TAKES_AS("max", edit_voxels.box.max, INDICES, "Its last voxel."),
                     RBL_TAKES(edit_voxels, center, VECTOR, "The middle voxel of a ball.",
                               RBL_GIVEN_IF(edit_voxels.is_ball)),
                     RBL_TAKES(edit_voxels, radius, DOUBLE, "Its radius, in voxels.",
                               RBL_GIVEN_IF(edit_voxels.is_ball)),
                     RBL_TAKES_AS("material", edit_voxels.paint.material, MATERIAL, NULL),
                     RBL_TAKES_AS("color", edit_voxels.paint.color, COUNT, NULL)},
    .defaults = rbl_voxel_edit_def_default,
    .check_in_world = rbl_voxel_edit_def_check,
    .perform = edit_voxels,
};

bool rbl_world_edit_voxels(rbl_world *world, const rbl_voxel_edit_def *def, uint64_t *changed,
                           rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_EDIT_VOXELS, .edit_voxels = *def}, changed, error);
}

void rbl_world_release_voxels(rbl_world *world) {
    if (world->voxels) rbl_heap_release(&world->voxels->picture_heap);
}
