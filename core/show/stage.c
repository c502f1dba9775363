#include "core/show/stage.h"

#include "core/dynamics/ground.h"
#include "core/geometry/measure.h"
#include "core/matter/parts/parts.h"

/// m/s2
static const float EARTH_GRAVITY = 9.81f;

static float bare_floor(const rbl_stage *stage, rbl_vec3 point, float reach) {
    float ground = rbl_ground_height(&stage->context->rules.ground, point.x, point.z);
    return stage->scenery ? rbl_max(ground, stage->scenery_floor(stage->scenery, point, reach)) : ground;
}

typedef struct {
    const rbl_structure *structure;
    rbl_vec3 from;
    uint32_t ignored, found;
} plumb_line;

static float try_floor(void *context, uint32_t index, float reach) {
    plumb_line *line = context;
    const rbl_part *part = rbl_part_at(line->structure, index);
    if (index == line->ignored || part->state != RBL_PART_ATTACHED) return reach;
    rbl_pose pose = rbl_part_pose(line->structure, part);
    float distance;
    rbl_vec3 normal;
    if (!rbl_polytope_raycast_at(part->shape, pose, line->from, rbl_vec(0, -1, 0), &distance, &normal) ||
        distance >= reach)
        return reach;
    line->found = index;
    return distance;
}

float rbl_stage_firm_floor(const rbl_stage *stage, rbl_vec3 point, uint32_t ignored, uint32_t *part) {
    float ground = bare_floor(stage, point, RBL_WORLD_REACH);
    plumb_line line = {stage->structure, point, ignored, 0};
    float depth = rbl_tree_cast(&stage->structure->standing, point, rbl_vec(0, -1, 0),
                                rbl_clamp(point.y - ground, 0, RBL_WORLD_REACH), try_floor, &line);
    *part = line.found;
    return line.found ? point.y - depth : ground;
}

float rbl_stage_floor(const rbl_stage *stage, rbl_vec3 point, float reach) {
    float ground = bare_floor(stage, point, reach);
    rbl_ray_hit hit =
        rbl_parts_raycast(stage->structure, &(rbl_ray){.from = point, .direction = {0, -1, 0}}, reach);
    return hit.part.index ? rbl_max(hit.position.y, ground) : ground;
}

float rbl_stage_gravity(const rbl_stage *stage, float on_earth) {
    return on_earth * (stage->context->rules.gravity / EARTH_GRAVITY);
}
