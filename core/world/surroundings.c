/// The world, as the two solvers see it. A part's key is its index, and voxels are scenery.
#include "core/matter/parts/parts.h"
#include "core/world/voxels.h"

typedef struct {
    const rbl_structure *structure;
    rbl_item_visitor *visit;
    void *visitor;
} part_filter;

static void visit_if_attached(void *context, uint32_t part) {
    const part_filter *filter = context;
    if (rbl_part_at(filter->structure, part)->state == RBL_PART_ATTACHED)
        filter->visit(filter->visitor, part);
}

static void find_attached(const void *context, rbl_bounds bounds, rbl_item_visitor *visit, void *visitor) {
    const rbl_world *world = context;
    rbl_tree_overlap(&world->structure.standing, bounds, visit_if_attached,
                     &(part_filter){&world->structure, visit, visitor});
    if (world->voxels) rbl_scenery_find(&world->voxels->scenery[RBL_FOR_BODIES], bounds, visit, visitor);
}

/// The chunks of a breach start with its bars running through them, and would hang there.
static void visit_unless_bar(void *context, uint32_t part) {
    const part_filter *filter = context;
    if (!rbl_part_at(filter->structure, part)->traits.is_bar) filter->visit(filter->visitor, part);
}

static void find_any(const void *context, rbl_bounds bounds, rbl_item_visitor *visit, void *visitor) {
    const rbl_world *world = context;
    part_filter filter = {&world->structure, visit, visitor};
    rbl_tree_overlap(&world->structure.standing, bounds, visit_unless_bar, &filter);
    rbl_physics_overlap(world->physics, bounds, visit_unless_bar, &filter);
    if (world->voxels) rbl_scenery_find(&world->voxels->scenery[RBL_FOR_DEBRIS], bounds, visit, visitor);
}

static rbl_obstacle get_attached(const void *context, uint32_t key) {
    const rbl_world *world = context;
    if (key >= RBL_FIRST_SCENERY) return rbl_scenery_get(&world->voxels->scenery[RBL_FOR_BODIES], key);
    const rbl_part *part = rbl_part_at(&world->structure, key);
    return (rbl_obstacle){.shape = part->shape,
                          .pose = rbl_part_pose(&world->structure, part),
                          .material = rbl_contact_material_of(part->traits.material)};
}

static rbl_obstacle get_any(const void *context, uint32_t key) {
    const rbl_world *world = context;
    if (key >= RBL_FIRST_SCENERY) {
        rbl_obstacle box = rbl_scenery_get(&world->voxels->scenery[RBL_FOR_DEBRIS], key);
        box.material = RBL_DEBRIS_CONTACT_MATERIAL;
        return box;
    }
    const rbl_structure *structure = &world->structure;
    const rbl_part *part = rbl_part_at(structure, key);
    rbl_obstacle obstacle = {.shape = part->shape,
                             .pose = rbl_part_pose(structure, part),
                             .material = RBL_DEBRIS_CONTACT_MATERIAL};
    if (part->piece) {
        rbl_body_state body =
            rbl_physics_body(structure->physics, rbl_physics_body_of(structure->physics, part->piece));
        obstacle.spin = body.motion.spin;
        obstacle.velocity = rbl_add(body.motion.velocity,
                                    rbl_cross(obstacle.spin, rbl_sub(obstacle.pose.position, body.center)));
    }
    return obstacle;
}

static void approach_with_bodies(const void *context, rbl_bounds bounds) {
    const rbl_world *world = context;
    if (world->voxels) rbl_scenery_approach(&world->voxels->scenery[RBL_FOR_BODIES], bounds);
}

static void approach_with_debris(const void *context, rbl_bounds bounds) {
    const rbl_world *world = context;
    if (world->voxels) rbl_scenery_approach(&world->voxels->scenery[RBL_FOR_DEBRIS], bounds);
}

static const rbl_polytope *scenery_shape(const rbl_world *world, int solver, uint32_t key) {
    uint32_t index = key - RBL_FIRST_SCENERY;
    if (!world->voxels || !index || index >= world->voxels->scenery[solver].boxes.count) return NULL;
    return world->voxels->scenery[solver].boxes.items[index].shape;
}

static const rbl_polytope *shape_of_any(const void *context, uint32_t key) {
    const rbl_world *world = context;
    if (key >= RBL_FIRST_SCENERY) return scenery_shape(world, RBL_FOR_DEBRIS, key);
    if (!key || key >= world->structure.parts.count) return NULL;
    const rbl_part *part = rbl_part_at(&world->structure, key);
    return rbl_part_is_present(part) ? part->shape : NULL;
}

static const rbl_polytope *shape_of_attached(const void *context, uint32_t key) {
    const rbl_world *world = context;
    if (key >= RBL_FIRST_SCENERY) return scenery_shape(world, RBL_FOR_BODIES, key);
    const rbl_polytope *shape = shape_of_any(world, key);
    return shape && rbl_part_at(&world->structure, key)->state == RBL_PART_ATTACHED ? shape : NULL;
}

rbl_surroundings rbl_surroundings_of_bodies(const rbl_world *world) {
    return (rbl_surroundings){world, find_attached, get_attached, approach_with_bodies, shape_of_attached};
}

rbl_surroundings rbl_surroundings_of_debris(const rbl_world *world) {
    return (rbl_surroundings){world, find_any, get_any, approach_with_debris, shape_of_any};
}

static void tell_moved(void *context, uint32_t index) {
    rbl_world *world = context;
    if (rbl_part_at(&world->structure, index)->traits.is_bar) return;
    rbl_physics_obstacle_moved(world->debris.physics, index,
                               rbl_part_bounds(&world->structure, rbl_part_at(&world->structure, index)));
}

bool rbl_world_update_debris_surroundings(rbl_world *world) {
    rbl_structure *structure = &world->structure;
    rbl_debris *debris = &world->debris;
    rbl_physics *solver = debris->physics;
    bool changed =
        debris->appeared.count || debris->vanished.count || rbl_physics_awake_count(world->physics);
    for (uint32_t i = 0; i < debris->vanished.count; i++)
        rbl_physics_obstacle_removed(solver, debris->vanished.items[i]);
    if (rbl_physics_body_count(solver)) {
        for (uint32_t i = 0; i < debris->appeared.count; i++) {
            const rbl_part *part = rbl_part_at(structure, debris->appeared.items[i]);
            if (rbl_part_is_present(part) && !part->traits.is_bar)
                rbl_physics_obstacle_added(solver, debris->appeared.items[i],
                                           rbl_part_bounds(structure, part));
        }
        rbl_physics_visit_moved(world->physics, tell_moved, world);
    }
    debris->appeared.count = debris->vanished.count = 0;
    return changed;
}
