/// The coat of a layered part: where it is, and how it comes off.
#include "core/damage/walls/layers.h"
#include "core/geometry/measure.h"
#include "core/matter/parts/parts.h"

const char *const rbl_axis_names[] = {"none", "x", "y", "z", NULL};

/// Of the cosine between a coated face's normal and the axis.
static const float FACING = 0.7f;

/// Metres from a face, within which a point is on it.
static const float ON_FACE = 0.002f;

/// A blow of this many times the coat's durability strips half of the disc that it reaches.
static const float HALF_STRIPPED = 3;

/// Metres: the radius of the smallest patch of coat that comes off.
static const float SMALLEST_SPALL = 0.005f;

static const rbl_vec3 AXES[] = {[RBL_AXIS_X] = {1, 0, 0}, [RBL_AXIS_Y] = {0, 1, 0}, [RBL_AXIS_Z] = {0, 0, 1}};

bool rbl_coat_covers(const rbl_wall_layers *layers, rbl_vec3 normal) {
    return layers->coat.present &&
           (layers->axis == RBL_AXIS_NONE || fabsf(rbl_dot(normal, AXES[layers->axis])) >= FACING);
}

static const rbl_polytope *shape_as_built(const rbl_structure *structure, uint32_t part) {
    return rbl_part_at(structure, rbl_part_at(structure, part)->traits.original)->shape;
}

rbl_plate rbl_wall_of(const rbl_structure *structure, const rbl_scar_record *record, uint32_t part) {
    const rbl_polytope *shape = shape_as_built(structure, part);
    return record->layers.axis == RBL_AXIS_NONE ? rbl_thinnest_plate(shape)
                                                : rbl_plate_around(shape, AXES[record->layers.axis]);
}

/// Whether an earlier spall has taken all of this one.
static bool is_bare(const rbl_scar_record *record, rbl_spall patch) {
    for (uint32_t i = 0; i < record->spalls.count; i++) {
        const rbl_spall *spall = &record->spalls.items[i];
        if (rbl_dot(spall->normal, patch.normal) > 0 &&
            rbl_distance(spall->position, patch.position) + patch.radius <= spall->radius)
            return true;
    }
    return false;
}

/// The plane of the coated face that a point is farthest in front of. False if no face has a coat.
static bool find_facing(const rbl_wall_layers *layers, const rbl_polytope *shape, rbl_vec3 point,
                        rbl_plane *plane) {
    float farthest = -FLT_MAX;
    for (const rbl_face *face = shape->faces; face < shape->faces + shape->face_count; face++) {
        float height = rbl_plane_distance(face->plane, point);
        if (height > farthest && rbl_coat_covers(layers, face->plane.normal))
            farthest = height, *plane = face->plane;
    }
    return farthest > -FLT_MAX;
}

bool rbl_coat_is_on(const rbl_structure *structure, const rbl_scar_record *record, uint32_t part,
                    rbl_vec3 point, rbl_vec3 normal) {
    rbl_pose pose = rbl_part_pose(structure, rbl_part_at(structure, part));
    rbl_spall spot = {rbl_pose_unapply(pose, point), rbl_unrotate(pose.rotation, normal), 0};
    rbl_plane face;
    return rbl_coat_covers(&record->layers, spot.normal) &&
           find_facing(&record->layers, shape_as_built(structure, part), spot.position, &face) &&
           rbl_plane_distance(face, spot.position) > -ON_FACE && !is_bare(record, spot);
}

void rbl_coat_strip(rbl_damage *damage, const rbl_strike *strike, rbl_vec3 center, float radius) {
    const rbl_structure *structure = damage->structure;
    rbl_scar_record *record = rbl_layers_find(&damage->scars, structure, strike->part);
    const rbl_polytope *shape = shape_as_built(structure, strike->part);
    rbl_plane face;
    if (!find_facing(&record->layers, shape, center, &face)) return;
    float height = rbl_plane_distance(face, center);
    rbl_spall spall = {rbl_add_scaled(center, face.normal, -height), face.normal,
                       sqrtf(rbl_max(radius * radius - height * height, 0))};
    if (spall.radius < SMALLEST_SPALL || is_bare(record, spall) ||
        rbl_distance(rbl_polytope_nearest(shape, spall.position), spall.position) >= spall.radius)
        return;
    rbl_push(&structure->context->heap, &record->spalls, spall);
    rbl_pose pose = rbl_part_pose(structure, rbl_part_at(structure, strike->part));
    rbl_emit(structure->context, (rbl_event){.type = RBL_EVENT_SPALL,
                                             .part = {strike->part},
                                             .blow = strike->blow,
                                             .position = rbl_pose_apply(pose, spall.position),
                                             .normal = rbl_rotate(pose.rotation, spall.normal),
                                             .radius = spall.radius});
}

void rbl_coat_spall(rbl_damage *damage, const rbl_strike *strike) {
    const rbl_structure *structure = damage->structure;
    const rbl_material *coat = rbl_layers_find(&damage->scars, structure, strike->part)->coat;
    if (!coat) return;
    float peak = rbl_strike_peak(strike), share = peak / (peak + HALF_STRIPPED * coat->durability);
    rbl_pose pose = rbl_part_pose(structure, rbl_part_at(structure, strike->part));
    rbl_coat_strip(damage, strike, rbl_pose_unapply(pose, strike->center),
                   strike->radius * sqrtf(share) * (1 - coat->blows.ductility));
}
