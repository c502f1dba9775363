#include "core/systems/heat/conduction.h"

#include "core/matter/parts/bonds.h"
#include "core/systems/heat/nodes.h"
#include "core/systems/heat/wasting.h"
#include "rubble/maths.h"

enum { CONTACT_NS = 60 };

/// (m2 K)/W across a contact that is no bond.
static const double LOOSE_RESISTANCE = 0.002;

/// Metres. What melts runs off, so heat has only this to cross however thick the part is.
static const double MELT_FILM = 0.002;

/// The least way from a part's middle to a contact, in metres.
static const float SHORTEST_WAY = 0.0005f;

/// The share of the time that heat takes to cross a part for which its conduction may wait.
static const float PATIENCE = 0.01f;

typedef struct {
    uint32_t part; ///< The far one.
    double area, resistance;
    float own_way, far_way; ///< Metres from each part's middle.
} heat_path;

/// 1 - e^-x, the share of a difference that is gone after x time constants.
static double relaxed(double x) { return x < 0.01 ? x * (1 - x * (0.5 - x / 6)) : 1 - rbl_exp(-x); }

static void shift(const rbl_thermal *thermal, rbl_heat_node *node, float toward, double share) {
    rbl_strata_blend(&node->whole, toward, share);
    rbl_node_take_temperature(thermal, node);
}

static void exchange(rbl_thermal *thermal, uint32_t index, heat_path way, double seconds) {
    const rbl_part *part = rbl_part_at(thermal->structure, way.part);
    float ambient = rbl_thermal_ambient(thermal), own = rbl_node_at(thermal, index)->temperature;
    uint32_t far_node = rbl_node_of(thermal, way.part);
    float far = far_node ? rbl_node_at(thermal, far_node)->temperature : ambient;
    // A part that is kept cold only takes the heat that melts it, or it would chill its neighbours for ever.
    bool melts = own > rbl_melting_point(part);
    if (melts)
        far = rbl_max(rbl_melting_point(part), ambient);
    else if (rbl_resting_temperature(thermal, part) != ambient)
        return;
    if (melts ? own <= far : fabsf(own - ambient) <= fabsf(far - ambient)) return;

    double own_conductivity = rbl_node_figures(thermal, rbl_node_at(thermal, index))->conductivity;
    double conductance =
        way.area / (way.resistance + way.own_way / own_conductivity +
                    (melts ? MELT_FILM : way.far_way) / part->traits.material->heat.conductivity);
    // A part at rest stays so if the air at a contact of this size would carry off all that it brings.
    bool is_resting = !far_node || !rbl_node_at(thermal, far_node)->due;
    if (is_resting && conductance * fabsf(own - far) < 4 * RBL_RESTING_BAND * RBL_AIR_CONVECTION * way.area)
        return;

    uint32_t far_index = rbl_node_wake(thermal, way.part);
    rbl_heat_node *node = rbl_node_at(thermal, index), *other = rbl_node_at(thermal, far_index);
    double capacity = rbl_node_capacity(thermal, node);
    other->fed = thermal->beat;
    if (melts) {
        double all = capacity * (own - far);
        shift(thermal, node, far,
              rbl_wasting_melt(thermal, other, all * relaxed(conductance * seconds / capacity)) / all);
        return;
    }
    double far_capacity = rbl_node_capacity(thermal, other),
           own_share = far_capacity / (capacity + far_capacity);
    double gone = relaxed(conductance * seconds / (capacity * own_share));
    shift(thermal, node, far, gone * own_share);
    shift(thermal, other, own, gone * (1 - own_share));
}

static float way_to_bond(const rbl_part *part, const rbl_bond *bond) {
    rbl_vec3 middle = rbl_pose_apply(part->traits.in_object, part->center);
    return rbl_max(rbl_distance(middle, bond->center), SHORTEST_WAY);
}

static float half_thickness(const rbl_heat_node *node) {
    rbl_vec3 size = rbl_bounds_size(node->box);
    return rbl_max(rbl_min(size.x, rbl_min(size.y, size.z)) / 2, SHORTEST_WAY);
}

static void conduct(rbl_thermal *thermal, uint32_t index, double seconds) {
    const rbl_structure *structure = thermal->structure;
    const rbl_part *part = rbl_node_part(thermal, rbl_node_at(thermal, index));
    float ambient = rbl_thermal_ambient(thermal);
    if (fabsf(rbl_node_at(thermal, index)->temperature - ambient) < RBL_RESTING_BAND ||
        rbl_resting_temperature(thermal, part) != ambient)
        return;

    for (uint32_t link = part->first_bond; link; link = rbl_link_next(structure, link)) {
        const rbl_bond *bond = rbl_link_bond(structure, link);
        uint32_t other = rbl_link_other(structure, link);
        rbl_thermal_charge(thermal, CONTACT_NS);
        if (bond->area == 0) continue;
        heat_path way = {other, bond->area, 0, way_to_bond(part, bond),
                         way_to_bond(rbl_part_at(structure, other), bond)};
        exchange(thermal, index, way, seconds);
    }
    for (uint32_t i = 0; i < rbl_node_at(thermal, index)->emitter.links.count; i++) {
        const rbl_heat_node *node = rbl_node_at(thermal, index);
        const rbl_heat_link *link = &node->emitter.links.items[i];
        if (link->touch == 0) continue;
        const rbl_heat_node *other = rbl_node_at(thermal, link->node);
        if (!other->part || !rbl_part_is_present(rbl_node_part(thermal, other))) continue;
        rbl_thermal_charge(thermal, CONTACT_NS);
        heat_path way = {other->part, link->touch, LOOSE_RESISTANCE, half_thickness(node),
                         half_thickness(other)};
        exchange(thermal, index, way, seconds);
    }
}

void rbl_conduct(rbl_thermal *thermal, uint32_t index) {
    rbl_heat_node *node = rbl_node_at(thermal, index);
    const rbl_material *material = rbl_node_part(thermal, node)->traits.material;
    float way = half_thickness(node);
    float crossing =
        way * way * material->density * material->heat.specific_heat / material->heat.conductivity;
    uint64_t beats = thermal->beat - node->conducted;
    double seconds = (double)beats / RBL_BEATS_PER_SECOND;
    if (beats < RBL_LONGEST_CONDUCTION && seconds < PATIENCE * crossing) return;
    node->conducted = thermal->beat;
    rbl_node_measure_exposed(thermal, node);
    conduct(thermal, index, seconds);
}
