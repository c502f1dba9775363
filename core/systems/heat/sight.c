#include "core/systems/heat/sight.h"

#include "core/geometry/measure.h"
#include "core/matter/parts/parts.h"
#include "core/systems/heat/patches.h"

enum { NEIGHBOUR_NS = 250, LINE_NS = 350, MOST_NEIGHBOURS = 192 };

/// The share of the way up its flames, or up to what they play on, from which a fire looks out.
static const float LOOKOUT_HEIGHT = 0.6f;

/// Metres by which a line's start is moved, so that it cannot slip along the seam between two bricks.
static const rbl_vec3 SKEW = {0.0003f, 0.0005f, 0.0007f};

/// A ratio and metres that allow for gaps being measured too long between slanting parts.
static const float GAP_SLACK = 1.25f, GAP_MARGIN = 0.1f;

static rbl_heat_neighbour measure(const rbl_thermal *thermal, const rbl_radiator *self, rbl_vec3 middle,
                                  uint32_t index) {
    const rbl_part *part = rbl_part_at(thermal->structure, index);
    rbl_heat_neighbour other = {.part = index, .pose = rbl_part_pose(thermal->structure, part)};
    uint32_t node = rbl_node_of(thermal, index);
    other.box = node ? rbl_node_at(thermal, node)->box : rbl_polytope_bounds(part->shape, RBL_POSE_IDENTITY);
    other.bounds = rbl_box_moved(other.box, other.pose);
    other.to = rbl_box_nearest_at(other.box, other.pose, middle);
    other.from = rbl_box_nearest_at(self->box, self->pose, other.to);
    other.to = rbl_box_nearest_at(other.box, other.pose, other.from);
    other.gap = rbl_distance(other.from, other.to);
    return other;
}

static bool crosses(rbl_bounds box, rbl_vec3 from, rbl_vec3 inverse_way) {
    rbl_vec3 a = rbl_mul(rbl_sub(box.min, from), inverse_way),
             b = rbl_mul(rbl_sub(box.max, from), inverse_way);
    rbl_vec3 in = rbl_vec_min(a, b), out = rbl_vec_max(a, b);
    return rbl_max(rbl_max(in.x, in.y), rbl_max(in.z, 0)) <=
           rbl_min(rbl_min(out.x, out.y), rbl_min(out.z, 1));
}

static float gap_to(const rbl_radiator *self, rbl_vec3 point) {
    rbl_vec3 own = rbl_pose_unapply(self->pose, point);
    return rbl_distance(own, rbl_bounds_nearest(self->box, own));
}

static float inverse(float x) { return 1 / (fabsf(x) < 1e-20f ? 1e-20f : x); }

/// The share of the way between two points at which a neighbour other than `target` is met, or 1.
static float clear_share(const rbl_thermal *thermal, const rbl_radiator *self,
                         const rbl_heat_neighbour *target, rbl_vec3 from, rbl_vec3 to) {
    // No point of a line is farther from a box than its ends are.
    float farthest = GAP_SLACK * rbl_max(gap_to(self, from), gap_to(self, to)) + GAP_MARGIN;
    from = rbl_add(from, SKEW);
    rbl_vec3 way = rbl_sub(to, from), inverse_way = {inverse(way.x), inverse(way.y), inverse(way.z)};
    rbl_vec3 direction = rbl_normalize(way);
    float length = rbl_dot(way, direction);
    rbl_thermal_charge(thermal, LINE_NS);
    for (uint32_t rank = 0; rank < thermal->blockers.count && length > 0; rank++) {
        if (thermal->blockers.items[rank].gap > farthest) break;
        if (!crosses(thermal->blockers.items[rank].bounds, from, inverse_way)) continue;
        const rbl_heat_neighbour *other = rbl_sight_by_rank(thermal, rank);
        float distance;
        rbl_vec3 normal;
        if (other != target &&
            rbl_polytope_raycast_at(rbl_part_at(thermal->structure, other->part)->shape, other->pose, from,
                                    direction, &distance, &normal) &&
            distance < length)
            return distance / length;
    }
    return 1;
}

void rbl_sight_prepare(rbl_thermal *thermal, rbl_radiator *self, float reach) {
    rbl_heap *heap = rbl_thermal_heap(thermal);
    rbl_vec3 middle = rbl_box_middle(self->box, self->pose);
    thermal->neighbours.count = thermal->by_gap.count = 0;
    for (uint32_t i = 0; i < thermal->nearby.count; i++) {
        if (thermal->nearby.items[i] == self->part) continue;
        rbl_heat_neighbour other = measure(thermal, self, middle, thermal->nearby.items[i]);
        if (other.gap > reach && !rbl_bounds_overlap(other.bounds, self->flames)) continue;
        rbl_push(heap, &thermal->by_gap, rbl_key(other.gap, thermal->neighbours.count));
        rbl_push(heap, &thermal->neighbours, other);
    }
    rbl_thermal_charge(thermal, (uint64_t)thermal->nearby.count * NEIGHBOUR_NS);

    rbl_sort_keys(thermal->by_gap.items, thermal->by_gap.count);
    rbl_set_count(heap, &thermal->blockers, thermal->by_gap.count);
    for (uint32_t rank = 0; rank < thermal->blockers.count; rank++) {
        const rbl_heat_neighbour *other = rbl_sight_by_rank(thermal, rank);
        thermal->blockers.items[rank] = (rbl_blocker){other->bounds, other->gap};
    }
    if (thermal->by_gap.count > MOST_NEIGHBOURS) thermal->by_gap.count = MOST_NEIGHBOURS;

    self->lookout = middle;
    if (!self->emission.is_flame) return;
    rbl_vec3 tip = {middle.x, self->flames.max.y, middle.z};
    self->lookout = rbl_lerp(middle, tip, LOOKOUT_HEIGHT * clear_share(thermal, self, NULL, middle, tip));
}

bool rbl_sight_is_clear(const rbl_thermal *thermal, const rbl_radiator *self,
                        const rbl_heat_neighbour *other) {
    return other->gap == 0 ||
           clear_share(thermal, self, other, rbl_box_just_inside(self->box, self->pose, other->from),
                       rbl_box_just_inside(other->box, other->pose, other->to)) == 1 ||
           clear_share(thermal, self, other, self->lookout,
                       rbl_box_just_inside(other->box, other->pose, self->lookout)) == 1;
}
