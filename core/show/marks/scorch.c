/// The soot that a blast or a fire leaves. It is one ball for all the parts in reach, so that it runs on
/// across seams.

#include "core/base/hash.h"
#include "core/matter/parts/parts.h"
#include "core/show/marks/marks.h"

enum { PART_NS = 250 };

/// One blast takes at most one in so many of the pool's marks.
enum { POOL_SHARE = 4 };

/// A fire's smudge reaches this share of the span of what burnt, and no more than so many metres.
static const float SMUDGE_REACH = 0.6f, WIDEST_SMUDGE = 2;

/// Lists the parts in reach in `keys`, nearest first.
static void list_in_reach(rbl_marks *marks, rbl_vec3 center, float radius) {
    const rbl_structure *structure = marks->stage.structure;
    rbl_parts_near(structure, rbl_bounds_around(center, radius), &marks->nearby);
    rbl_meter_charge(&marks->stage.context->meter, (uint64_t)marks->nearby.count * PART_NS);
    marks->keys.count = 0;
    for (const uint32_t *part = marks->nearby.items; part < marks->nearby.items + marks->nearby.count;
         part++) {
        float away = rbl_distance(rbl_part_nearest(structure, rbl_part_at(structure, *part), center), center);
        if (away < radius) rbl_push(&marks->stage.context->heap, &marks->keys, rbl_key(away, *part));
    }
    rbl_sort_keys(marks->keys.items, marks->keys.count);
}

static void blacken(rbl_marks *marks, rbl_mark_kind kind, rbl_vec3 center, float radius) {
    if (!rbl_marks_are_on(marks)) return;
    const rbl_structure *structure = marks->stage.structure;
    list_in_reach(marks, center, radius);
    uint32_t count = marks->keys.count, most = marks->stage.settings->max_marks / POOL_SHARE;
    if (count > most) {
        // A smaller ball keeps its soft edge, where leaving parts out would give it steps.
        radius = rbl_key_number(marks->keys.items[most]);
        count = radius > rbl_key_number(marks->keys.items[0]) ? most : 0;
    }
    uint32_t seed = (uint32_t)rbl_hash(marks->stage.context->step, center);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t part = (uint32_t)marks->keys.items[i];
        const rbl_part *reached = rbl_part_at(structure, part);
        // A piece that has moved would blacken the others that it left behind.
        if (reached->piece && reached->traits.original != part) continue;
        // What can burn shows its own char.
        if (kind == RBL_MARK_SMUDGE && isfinite(reached->traits.material->heat.ignition_point)) continue;
        rbl_pose pose = rbl_part_pose(structure, reached);
        rbl_mark mark = {kind,
                         rbl_pose_unapply(pose, center),
                         rbl_unrotate(pose.rotation, rbl_vec(0, 1, 0)),
                         rbl_unrotate(pose.rotation, rbl_vec(1, 0, 0)),
                         .radius = radius,
                         .depth = rbl_key_number(marks->keys.items[0]),
                         .seed = seed};
        rbl_marks_add(marks, part, mark); // Once for all the pieces of a part, as the pool takes no repeats.
    }
}

void rbl_marks_scorch(rbl_marks *marks, rbl_vec3 center, float radius) {
    blacken(marks, RBL_MARK_SCORCH, center, radius);
}

void rbl_marks_smudge(rbl_marks *marks, uint32_t burnt) {
    rbl_bounds box = rbl_part_bounds(marks->stage.structure, rbl_part_at(marks->stage.structure, burnt));
    blacken(marks, RBL_MARK_SMUDGE, rbl_bounds_center(box),
            rbl_min(SMUDGE_REACH * rbl_length(rbl_bounds_size(box)), WIDEST_SMUDGE));
}
