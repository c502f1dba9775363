#include "core/systems/heat/wasting.h"

#include "core/geometry/measure.h"
#include "core/matter/parts/parts.h"

/// Shares of a part that burn between losses of hit points, and that melt between drips and between reports.
static const float CHAR_STEP = 0.02f, DRIP_STEP = 0.05f, MELT_STEP = 0.1f;

/// The share of its hit points that a part keeps when heat cracks it.
static const float CRACKED_HEALTH = 0.5f;

/// Less than this share of a part is nothing.
static const float ROUNDING = 1e-6f;

/// 256ths. A smaller change is not worth having stress look again, and something is always left.
enum { SOFTENING_STEP = 4, MOST_SOFTENING = 252 };

float rbl_wasting_mass(const rbl_part *part) {
    if (part->traits.wall == 0) return rbl_part_mass(part);
    float wall = rbl_polytope_area(part->shape) * part->traits.wall * part->traits.material->density;
    return rbl_min(wall, rbl_part_mass(part));
}

double rbl_wasting_melt(const rbl_thermal *thermal, rbl_heat_node *node, double joules) {
    const rbl_material_heat *figures = rbl_node_figures(thermal, node);
    double whole = (double)rbl_wasting_mass(rbl_node_part(thermal, node)) *
                   (figures->latent_heat +
                    figures->specific_heat * rbl_max(0, figures->melting_point - node->temperature));
    double left = 1 - node->charred - node->melted, share = joules < left * whole ? joules / whole : left;
    node->melted = (float)(node->melted + share);
    rbl_part_changed(thermal->structure, node->part, RBL_CHANGE_LOOK);
    return share * whole;
}

static float softened_share(const rbl_thermal *thermal, const rbl_heat_node *node) {
    const rbl_material_heat *figures = rbl_node_figures(thermal, node);
    float onset = rbl_max(figures->softening_point, rbl_thermal_ambient(thermal)), lost = 0;
    for (int i = 0; i < RBL_LAYER_COUNT; i++)
        if (node->whole.inside[i] > onset)
            lost += rbl_strata_share(node->graded, i) *
                    rbl_min(1, (node->whole.inside[i] - onset) / figures->softening_range);
    return lost;
}

static void weaken(const rbl_thermal *thermal, rbl_heat_node *node) {
    rbl_traits *traits = &rbl_node_part(thermal, node)->traits;
    float strength = (1 - softened_share(thermal, node)) * (1 - node->melted);
    int steps = (int)(rbl_clamp(256 * (1 - strength), 0, MOST_SOFTENING) / SOFTENING_STEP + 0.5f);
    uint8_t softening = (uint8_t)(steps * SOFTENING_STEP);
    bool has_charred = node->charred >= node->charred_dealt + CHAR_STEP;
    if (softening == traits->softening && !has_charred) return;
    traits->softening = softening;
    if (has_charred) {
        traits->health *= (1 - node->charred) / (1 - node->charred_dealt);
        node->charred_dealt = node->charred;
    }
    rbl_part_changed(thermal->structure, node->part, RBL_CHANGE_HEALTH);
}

/// Somewhere on its underside, and another place each time.
static rbl_vec3 drip_point(const rbl_thermal *thermal, const rbl_heat_node *node) {
    const rbl_part *part = rbl_node_part(thermal, node);
    rbl_random random = rbl_part_random(thermal->structure, part, "drips");
    rbl_bounds below = rbl_part_bounds(thermal->structure, part);
    below.max.y = below.min.y;
    for (int i = 0; i < (int)(node->melted / DRIP_STEP); i++) rbl_random_point(&random, below);
    return rbl_part_nearest(thermal->structure, part, rbl_random_point(&random, below));
}

static void report(const rbl_thermal *thermal, const rbl_heat_node *node, rbl_event event) {
    event.part.index = node->part;
    event.blow = RBL_BLOW_HEAT;
    event.position = rbl_part_position(thermal->structure, rbl_node_part(thermal, node));
    rbl_emit(thermal->structure->context, event);
}

static void crack(const rbl_thermal *thermal, const rbl_heat_node *node) {
    rbl_traits *traits = &rbl_node_part(thermal, node)->traits;
    float left = CRACKED_HEALTH * traits->durability;
    if (node->whole.surface < traits->material->heat.cracking_point || traits->health <= left) return;
    report(thermal, node,
           (rbl_event){.type = RBL_EVENT_CRACK, .damage = traits->health - left, .health = left});
    traits->health = left;
    rbl_part_changed(thermal->structure, node->part, RBL_CHANGE_HEALTH);
}

static void report_melting(const rbl_thermal *thermal, rbl_heat_node *node) {
    if (node->melted_told == 0 || (int)(node->melted / MELT_STEP) > (int)(node->melted_told / MELT_STEP)) {
        report(thermal, node, (rbl_event){.type = RBL_EVENT_MELT, .progress = node->melted});
        node->melted_told = node->melted;
    }
    if (node->melted < node->dripped + DRIP_STEP) return;
    float mass = (node->melted - node->dripped) * rbl_wasting_mass(rbl_node_part(thermal, node));
    rbl_emit(thermal->structure->context, (rbl_event){.type = RBL_EVENT_DRIP,
                                                      .part = {node->part},
                                                      .position = drip_point(thermal, node),
                                                      .mass = mass});
    node->dripped = node->melted;
}

/// A part that both burns and melts ends as whichever took more of it.
static void use_up(rbl_thermal *thermal, rbl_heat_node *node) {
    float mass = (1 - node->dripped) * rbl_wasting_mass(rbl_node_part(thermal, node));
    if (node->melted > node->charred) {
        node->melted = 1 - node->charred;
        report(thermal, node, (rbl_event){.type = RBL_EVENT_MELT, .progress = 1, .mass = mass});
        rbl_push(rbl_thermal_heap(thermal), &thermal->molten, node->part);
    } else {
        node->charred = 1 - node->melted;
        report(thermal, node, (rbl_event){.type = RBL_EVENT_BURNOUT, .mass = mass});
        rbl_push(rbl_thermal_heap(thermal), &thermal->ashes, node->part);
    }
}

bool rbl_wasting_settle(rbl_thermal *thermal, rbl_heat_node *node) {
    if (rbl_node_part(thermal, node)->traits.unbreakable) return true;
    if (node->charred + node->melted >= 1 - ROUNDING) {
        use_up(thermal, node);
        return false;
    }
    weaken(thermal, node);
    crack(thermal, node);
    if (node->melted > 0) report_melting(thermal, node);
    return true;
}
