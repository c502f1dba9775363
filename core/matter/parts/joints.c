#include "core/matter/parts/joints.h"

#include <string.h>

#include "core/matter/parts/bodies.h"
#include "core/matter/parts/bonds.h"
#include "core/matter/parts/parts.h"
#include "core/matter/parts/support.h"

/// Metres by which a joint gives, at its full strength, before it parts. A game's figure.
static const float GIVE = 0.01f;

/// Pascals over the whole contact, so a fastener's figure takes in how far apart such fasteners are set.
static const struct {
    float tensile, shear;
} strengths[] = {
    [RBL_JOINT_RIGID] = {INFINITY, INFINITY}, [RBL_JOINT_WELD] = {250e6f, 140e6f},
    [RBL_JOINT_BOLT] = {20e6f, 12e6f},        [RBL_JOINT_RIVET] = {10e6f, 10e6f},
    [RBL_JOINT_GLUE] = {3e6f, 6e6f},          [RBL_JOINT_SCREW] = {1.5e6f, 1e6f},
    [RBL_JOINT_HINGE] = {1e6f, 1e6f},         [RBL_JOINT_NAIL] = {0.3e6f, 0.5e6f},
    [RBL_JOINT_MORTAR] = {0.2e6f, 0.4e6f},
};

/// Parts of one name are one thing, which has no joints within it.
static rbl_joint asked_for(const rbl_traits *part, const rbl_traits *other) {
    if (!part->joint || strcmp(part->name, other->name) == 0) return RBL_JOINT_RIGID;
    return !part->joint_to || strcmp(part->joint_to, other->name) == 0 ? part->joint : RBL_JOINT_RIGID;
}

rbl_joint rbl_bond_joint(const rbl_structure *structure, const rbl_bond *bond) {
    if (bond->joint) return (rbl_joint)(bond->joint - 1);
    const rbl_traits *a = &rbl_part_at(structure, bond->parts[0])->traits,
                     *b = &rbl_part_at(structure, bond->parts[1])->traits;
    rbl_joint of_a = asked_for(a, b), of_b = asked_for(b, a);
    return strengths[of_b].tensile < strengths[of_a].tensile ? of_b : of_a;
}

float rbl_joint_utilisation(rbl_joint joint, float tension, float shear) {
    return joint ? rbl_max(tension / strengths[joint].tensile, shear / strengths[joint].shear) : 0;
}

float rbl_joint_toughness(rbl_joint joint) { return strengths[joint].tensile * GIVE; }

rbl_bond *rbl_joint_find(const rbl_structure *structure, const uint32_t parts[2]) {
    const rbl_bond *bond = rbl_bond_find(structure, parts[0], parts[1]);
    // A fresh part keeps its bond to what cannot hold it only until it gets its body.
    if (!bond || rbl_part_at(structure, parts[0])->state != rbl_part_at(structure, parts[1])->state)
        return NULL;
    return &structure->bonds.items[bond - structure->bonds.items];
}

rbl_joint rbl_joint_between(const rbl_structure *structure, const uint32_t parts[2]) {
    if (!rbl_object_of(structure, rbl_part_at(structure, parts[0]))->has_joints) return RBL_JOINT_RIGID;
    const rbl_bond *bond = rbl_bond_find(structure, parts[0], parts[1]);
    return bond ? rbl_bond_joint(structure, bond) : RBL_JOINT_RIGID;
}

bool rbl_joint_set(rbl_structure *structure, uint32_t a, uint32_t b, rbl_joint kind) {
    rbl_bond *bond = rbl_joint_find(structure, (uint32_t[]){a, b});
    if (!bond) return false;
    rbl_object *object = rbl_object_at(structure, rbl_part_at(structure, a)->traits.object);
    object->has_joints = true;
    bond->joint = (uint8_t)(kind + 1);
    if (rbl_object_is_building(structure, object)) bond->built_joint = bond->joint;
    rbl_part_changed(structure, a, RBL_CHANGE_HEALTH);
    rbl_part_changed(structure, b, RBL_CHANGE_HEALTH);
    return true;
}

void rbl_joint_undo(rbl_structure *structure, const uint32_t parts[2]) {
    if (rbl_part_is_fresh(rbl_part_at(structure, parts[0]))) rbl_body_of(structure, parts[0]);
    rbl_support_cut(structure, (uint32_t)(rbl_joint_find(structure, parts) - structure->bonds.items));
}

rbl_event rbl_joint_event(const rbl_structure *structure, rbl_event_type type, const uint32_t parts[2]) {
    const rbl_bond *bond = rbl_joint_find(structure, parts);
    const rbl_part *part = rbl_part_at(structure, parts[0]);
    return (rbl_event){.type = type,
                       .part = {parts[0]},
                       .other = {parts[1]},
                       .joint = bond ? rbl_bond_joint(structure, bond) : RBL_JOINT_RIGID,
                       .position = bond ? rbl_pose_apply(rbl_part_frame(structure, part), bond->center)
                                        : rbl_part_position(structure, part)};
}
