/// A step is one sweep along each axis, of every span if the fragment's box is not clear. So no speed takes a
/// fragment through a voxel.
#include "core/matter/voxels/fall.h"

#include "core/dynamics/ground.h"
#include "core/geometry/measure.h"

enum { FRAGMENT_NS = 250, COLUMN_NS = 8, RAY_NS = 40 };

/// m/s. A fragment that meets a wall or a ceiling more slowly only stops moving that way.
static const float HARD_KNOCK = 3;

/// The share of a voxel by which a fragment must overlap a ledge to land on it.
static const float LEAST_LEDGE = 0.4f;

/// How far a fragment can go along an axis, and the span that stops it.
typedef struct {
    float travel;
    const rbl_voxel_span *span;
} stop;

static rbl_bounds span_bounds(const rbl_voxel_fragment *fragment, const rbl_voxel_span *span) {
    return rbl_fragment_bounds(fragment, rbl_voxel_span_box(*span));
}

static stop sweep_voxels(const rbl_voxel_fragment *fragment, const rbl_grids *grids, int axis, float travel,
                         uint64_t *columns) {
    stop first = {travel, NULL};
    if (travel == 0 ||
        rbl_grids_sweep(grids, rbl_fragment_bounds(fragment, fragment->box), axis, travel, columns) == travel)
        return first;
    for (uint32_t i = 0; i < fragment->span_count && first.travel != 0; i++) {
        const rbl_voxel_span *span = &fragment->spans[i];
        float room = rbl_grids_sweep(grids, span_bounds(fragment, span), axis, first.travel, columns);
        if (room != first.travel) first = (stop){room, span};
    }
    return first;
}

static float into_line(float shift, float voxel) {
    float line = floorf(shift / voxel + 0.5f) * voxel;
    return fabsf(line - shift) < LEAST_LEDGE * voxel ? line : shift;
}

/// A fragment that has drifted only a little over an edge slips off it, back into line with its grid.
static void slip_off(rbl_voxel_fragment *fragment, const rbl_grids *grids, float travel, stop *first,
                     uint64_t *columns) {
    rbl_voxel_fragment slipped = *fragment;
    slipped.shift.x = into_line(fragment->shift.x, fragment->grid->def.voxel);
    slipped.shift.z = into_line(fragment->shift.z, fragment->grid->def.voxel);
    stop next = sweep_voxels(&slipped, grids, 1, travel, columns);
    if (next.span) return;
    *fragment = slipped;
    *first = next;
}

static void sweep_ground(const rbl_voxel_fragment *fragment, const rbl_ground_def *ground, stop *first,
                         uint64_t *columns) {
    if (!ground->present || first->travel > 0) return;
    if (!ground->heights && rbl_fragment_bounds(fragment, fragment->box).min.y + first->travel > 0) return;
    for (const rbl_voxel_span *span = fragment->spans; span < fragment->spans + fragment->span_count;
         span++) {
        rbl_bounds bounds = span_bounds(fragment, span);
        rbl_vec3 middle = rbl_bounds_center(bounds);
        float travel = rbl_min(rbl_ground_height(ground, middle.x, middle.z) - bounds.min.y, 0);
        if (travel > first->travel) *first = (stop){travel, span};
    }
    *columns += fragment->span_count;
}

/// Casts a ray along `travel` from each span's lowest voxel. Returns the share of `travel` that is free.
static float meet_piece(const rbl_voxel_fragment *fragment, const rbl_matter *matter, uint32_t key,
                        rbl_vec3 travel, float share, rbl_fragment_landing *landing) {
    rbl_convex piece = rbl_matter_convex(matter, RBL_FOR_MATTER, key);
    rbl_pose pose = piece.pose;
    rbl_vec3 direction = rbl_normalize(travel), local = rbl_unrotate(pose.rotation, direction);
    float half = fragment->grid->def.voxel / 2, length = rbl_length(travel);
    for (const rbl_voxel_span *span = fragment->spans; span < fragment->spans + fragment->span_count;
         span++) {
        rbl_vec3 from = rbl_add(span_bounds(fragment, span).min, rbl_vec(half, half, half)), normal;
        float distance;
        if (!rbl_polytope_raycast(piece.shape, rbl_pose_unapply(pose, from), local, &distance, &normal) ||
            distance - half >= share * length)
            continue;
        share = rbl_max(distance - half, 0) / length;
        *landing = (rbl_fragment_landing){true, key, rbl_add_scaled(from, direction, distance),
                                          .normal = rbl_rotate(pose.rotation, normal)};
    }

    return share;
}

static rbl_vec3 meet_pieces(const rbl_voxel_fragment *fragment, rbl_context *context,
                            const rbl_matter *matter, rbl_vec3 travel, rbl_indices *nearby,
                            rbl_fragment_landing *landing) {
    if (rbl_length(travel) == 0) return travel;
    rbl_bounds now = rbl_fragment_bounds(fragment, fragment->box);
    rbl_matter_near(matter,
                    rbl_bounds_union(now, (rbl_bounds){rbl_add(now.min, travel), rbl_add(now.max, travel)}),
                    &context->heap, nearby);
    float share = 1;
    for (uint32_t i = 0; i < nearby->count && share > 0; i++) {
        share = meet_piece(fragment, matter, nearby->items[i], travel, share, landing);
        rbl_meter_charge(&context->meter, (uint64_t)fragment->span_count * RAY_NS);
    }
    return rbl_scale(travel, share);
}

static rbl_fragment_landing land(const rbl_voxel_fragment *fragment, const rbl_voxel_span *span, int axis,
                                 bool is_forward) {
    rbl_bounds bounds = span_bounds(fragment, span);
    rbl_fragment_landing landing = {true, .point = rbl_bounds_center(bounds)};
    *rbl_component(&landing.point, axis) = *rbl_component(is_forward ? &bounds.max : &bounds.min, axis);
    *rbl_component(&landing.normal, axis) = is_forward ? -1 : 1;
    return landing;
}

rbl_fragment_landing rbl_fragment_fall(rbl_voxel_fragment *fragment, const rbl_grids *grids,
                                       rbl_context *context, const rbl_matter *matter, rbl_indices *nearby) {

    float seconds = rbl_step_seconds(context), gravity = context->rules.gravity;
    float fastest = fragment->grid->def.terminal_speed, height = fragment->shift.y;
    float before = rbl_max(fragment->velocity.y, -fastest),
          after = rbl_max(before - gravity * seconds, -fastest);
    rbl_vec3 travel =
        rbl_scale(rbl_vec(fragment->velocity.x, (before + after) / 2, fragment->velocity.z), seconds);
    fragment->velocity.y = after;
    fragment->age += seconds;

    rbl_fragment_landing landing = {0};
    travel = meet_pieces(fragment, context, matter, travel, nearby, &landing);
    uint64_t columns = 0;
    static const int order[] = {0, 2, 1};
    for (int i = 0; i < 3; i++) {
        int axis = order[i];
        float wanted = *rbl_component(&travel, axis), *speed = rbl_component(&fragment->velocity, axis);
        stop first = sweep_voxels(fragment, grids, axis, wanted, &columns);
        if (axis == 1 && first.span) slip_off(fragment, grids, wanted, &first, &columns);
        if (axis == 1) sweep_ground(fragment, &context->rules.ground, &first, &columns);
        *rbl_component(&fragment->shift, axis) += first.travel;
        if (!first.span) continue;
        if ((axis == 1 && wanted < 0) || fabsf(*speed) > HARD_KNOCK) {
            landing = land(fragment, first.span, axis, wanted > 0);
            break;
        }
        *speed = 0;
    }
    rbl_meter_charge(&context->meter, FRAGMENT_NS + columns * COLUMN_NS);
    if (!landing.has_landed) return landing;

    // It has fallen for only some of the step.
    if (travel.y < 0)
        fragment->velocity.y =
            -rbl_min(sqrtf(before * before + 2 * gravity * (height - fragment->shift.y)), fastest);
    rbl_vec3 other = {0, 0, 0};
    if (landing.key) {
        rbl_convex piece = rbl_matter_convex(matter, RBL_FOR_MATTER, landing.key);
        other = rbl_convex_motion(matter, &piece, rbl_convex_position(&piece)).velocity;
    }
    landing.speed = rbl_max(rbl_dot(rbl_sub(other, fragment->velocity), landing.normal), 0);
    return landing;
}
