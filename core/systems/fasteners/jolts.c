#include "core/systems/fasteners/jolts.h"

#include "core/matter/parts/bodies.h"
#include "core/matter/parts/bonds.h"
#include "core/matter/parts/joints.h"

enum { LINK_NS = 30 };

/// A member of more parts than this is a structure in its own right, and takes its blows itself.
enum { LARGEST_MEMBER = 256 };

/// While jolts are judged, a part's `next_in_group` is its member's number, from 1.
typedef struct rbl_member {
    uint32_t begin, end; ///< In the jolter's `parts`.
    bool is_fixed;       ///< It is grounded or too large, and so is not listed to its end.
    rbl_blow blow;
    float energy, felt;
} member;

typedef struct rbl_parting {
    uint32_t parts[2];
    rbl_blow blow;
    float energy;
} parting;

static void enrol(rbl_jolter *jolter, member *self, uint32_t index) {
    rbl_part *part = rbl_part_at(jolter->structure, index);
    // A part that has another's number can only be in the listed share of a fixed member.
    self->is_fixed |=
        part->next_in_group || part->traits.grounded || self->end - self->begin == LARGEST_MEMBER;
    if (part->next_in_group) return;
    part->next_in_group = jolter->members.count + 1;
    rbl_push(&jolter->structure->context->heap, &jolter->parts, index);
    self->end++;
}

static void list_member(rbl_jolter *jolter, const rbl_jolt *jolt) {
    const rbl_structure *structure = jolter->structure;
    member self = {jolter->parts.count, jolter->parts.count, .blow = jolt->blow, .felt = 1};
    enrol(jolter, &self, jolt->part);
    for (uint32_t i = self.begin; i < self.end && !self.is_fixed; i++) {
        for (uint32_t link = rbl_part_at(structure, jolter->parts.items[i])->first_bond; link;
             link = rbl_link_next(structure, link)) {
            uint32_t other = rbl_link_other(structure, link);
            rbl_meter_charge(&structure->context->meter, LINK_NS);
            if (rbl_part_at(structure, other)->next_in_group != jolter->members.count + 1 &&
                rbl_bond_joint(structure, rbl_link_bond(structure, link)) == RBL_JOINT_RIGID)
                enrol(jolter, &self, other);
        }
    }
    rbl_push(&structure->context->heap, &jolter->members, self);
}

static bool leaves_member(const rbl_structure *structure, const rbl_part *part, uint32_t link) {
    return rbl_part_at(structure, rbl_link_other(structure, link))->next_in_group != part->next_in_group;
}

/// The share of a blow that goes on to what a member is joined to.
static float share_passed_on(const rbl_structure *structure, const rbl_part *part, float mass) {
    if (!part->piece) return 1;
    return rbl_max(1 - mass / rbl_physics_body(structure->physics, rbl_part_body(structure, part)).mass, 0);
}

static void judge(rbl_jolter *jolter, member *self) {
    const rbl_structure *structure = jolter->structure;
    const uint32_t *first = jolter->parts.items + self->begin, *end = jolter->parts.items + self->end;
    rbl_assert(!self->is_fixed && first < end && end - first <= LARGEST_MEMBER);
    float mass = 0, area = 0;
    for (const uint32_t *index = first; index < end; index++) {
        const rbl_part *part = rbl_part_at(structure, *index);
        mass += rbl_part_mass(part);
        for (uint32_t link = part->first_bond; link; link = rbl_link_next(structure, link))
            if (leaves_member(structure, part, link)) area += rbl_link_bond(structure, link)->area;
    }
    float passed = self->energy * share_passed_on(structure, rbl_part_at(structure, *first), mass), taken = 0;
    if (area == 0 || passed == 0) return;

    bool is_held = false;
    for (const uint32_t *index = first; index < end; index++) {
        const rbl_part *part = rbl_part_at(structure, *index);
        for (uint32_t link = part->first_bond; link; link = rbl_link_next(structure, link)) {
            if (!leaves_member(structure, part, link)) continue;
            const rbl_bond *bond = rbl_link_bond(structure, link);
            uint32_t other = rbl_link_other(structure, link);
            float toughness = rbl_joint_toughness(rbl_bond_joint(structure, bond));
            if (passed / area <= toughness ||
                (part->traits.unbreakable && rbl_part_at(structure, other)->traits.unbreakable)) {
                is_held = true;
                continue;
            }
            taken += toughness * bond->area;
            rbl_push(&structure->context->heap, &jolter->partings,
                     (parting){{*index, other}, self->blow, toughness * bond->area});
        }
    }
    if (!is_held) self->felt = 1 - (passed - taken) / self->energy;
}

static void part_joint(rbl_structure *structure, const parting *joint) {
    // The member at its other end may have parted it already.
    if (!rbl_joint_find(structure, joint->parts)) return;
    rbl_event event = rbl_joint_event(structure, RBL_EVENT_UNJOIN, joint->parts);
    event.blow = joint->blow;
    event.energy = joint->energy;
    rbl_emit(structure->context, event);
    rbl_joint_undo(structure, joint->parts);
}

void rbl_jolter_run(rbl_jolter *jolter) {
    rbl_structure *structure = jolter->structure;
    rbl_jolt *jolts = jolter->jolts.items;
    jolter->members.count = jolter->parts.count = jolter->partings.count = 0;
    for (uint32_t i = 0; i < jolter->jolts.count; i++)
        if (rbl_part_is_fresh(rbl_part_at(structure, jolts[i].part))) rbl_body_of(structure, jolts[i].part);
    for (uint32_t i = 0; i < jolter->jolts.count; i++) {
        const rbl_part *part = rbl_part_at(structure, jolts[i].part);
        rbl_assert(rbl_part_is_present(part) && jolts[i].energy >= 0);
        if (!part->next_in_group) list_member(jolter, &jolts[i]);
        jolts[i].member = part->next_in_group - 1;
        jolter->members.items[jolts[i].member].energy += jolts[i].energy;
    }
    for (uint32_t i = 0; i < jolter->members.count; i++)
        if (!jolter->members.items[i].is_fixed) judge(jolter, &jolter->members.items[i]);
    for (uint32_t i = 0; i < jolter->jolts.count; i++)
        jolts[i].felt = jolter->members.items[jolts[i].member].felt;
    for (uint32_t i = 0; i < jolter->parts.count; i++)
        rbl_part_at(structure, jolter->parts.items[i])->next_in_group = 0;
    for (uint32_t i = 0; i < jolter->partings.count; i++) part_joint(structure, &jolter->partings.items[i]);
}
