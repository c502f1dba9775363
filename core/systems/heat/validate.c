/// The invariants of the thermal module.
#include "core/systems/heat/fire.h"
#include "core/systems/heat/links.h"
#include "core/systems/heat/nodes.h"
#include "core/systems/heat/save.h"

/// How far a running sum may have drifted, as a share of the most that one link can bring. The weights may be
/// off by less than the lightest, so that their sum stays above 0.
static const double DRIFT = 1e-6;

typedef struct {
    const rbl_thermal *thermal;
    rbl_audit *audit;
    rbl_heat_node *sums;     ///< By node: what all the links bring to it, added up afresh.
    bool *is_scheduled;      ///< By node: it is on the wheel at the beat that it is due on.
    const bool *is_free;     ///< By node.
    bool *is_new, *has_left; ///< By part: it is in `appeared`, and in `vanished`.
} heat_audit;

static bool *flag_parts(const heat_audit *self, const rbl_indices *parts) {
    bool *is_listed = rbl_audit_scratch(self->audit, bool, self->thermal->structure->parts.count);
    for (uint32_t i = 0; i < parts->count; i++) is_listed[parts->items[i]] = true;
    return is_listed;
}

static void check_wheel(const heat_audit *self) {
    const rbl_thermal *thermal = self->thermal;
    uint32_t listed = 0;
    for (uint32_t slot = 0; slot < RBL_WHEEL_SIZE; slot++) {
        for (uint32_t i = 0; i < thermal->wheel[slot].count; i++, listed++) {
            uint32_t node = thermal->wheel[slot].items[i];
            rbl_require(self->audit, node && node < thermal->nodes.count);
            self->is_scheduled[node] |= rbl_node_at(thermal, node)->due % RBL_WHEEL_SIZE == slot;
        }
    }
    rbl_require(self->audit, listed == thermal->on_wheel);
}

static void add_links(const heat_audit *self, const rbl_emitter *emitter) {
    for (uint32_t i = 0; i < emitter->links.count; i++) {
        const rbl_heat_link *link = &emitter->links.items[i];
        rbl_require(self->audit, link->node && link->node < self->thermal->nodes.count);
        rbl_link_bring(&self->sums[link->node], link, emitter->emission);
    }
}

static bool are_alike(rbl_exposure a, rbl_exposure b, double slack) {
    return fabs(a.view - b.view) <= slack && fabs(a.wash - b.wash) <= slack &&
           fabs(a.warmth - b.warmth) <= slack * RBL_HOTTEST &&
           fabs(a.radiance - b.radiance) <= slack * rbl_fourth_power(RBL_HOTTEST);
}

static void check_exposure(const rbl_heat_node *node, const rbl_heat_node *sum, rbl_audit *audit) {
    double slack = sum->link_count ? DRIFT : 0,
           weighted_slack = slack * RBL_HEAVIEST_FLUX * RBL_HEAVIEST_FLUX;
    rbl_require(audit, node->link_count == sum->link_count && node->pilot_count == sum->pilot_count);
    rbl_require(audit, are_alike(node->on_whole, sum->on_whole, slack));
    rbl_require(audit, are_alike(node->on_spot, sum->on_spot, weighted_slack));
    rbl_require(audit, fabs(node->spot_weight - sum->spot_weight) <= weighted_slack);
}

static void check_node(const heat_audit *self, uint32_t index) {
    const rbl_thermal *thermal = self->thermal;
    rbl_audit *audit = self->audit;
    const rbl_heat_node *node = rbl_node_at(thermal, index);
    check_exposure(node, &self->sums[index], audit);
    rbl_require(audit, self->is_free[index] == (!node->part && !node->link_count));
    rbl_require(audit, node->emitter.power > 0 || !node->emitter.links.count);
    rbl_require(audit, node->due || (!node->burning_place && node->emitter.power == 0));
    if (!node->part) return;

    const rbl_part *part = rbl_node_part(thermal, node);
    rbl_require(audit, rbl_node_of(thermal, node->part) == index && part->origin < RBL_ORIGIN_DISCARDED);
    rbl_require(audit, node->area > 0 && isfinite(node->temperature));
    if (!node->due) return;
    rbl_require(audit, rbl_part_is_present(part) || self->has_left[node->part]);
    rbl_require(audit, rbl_is_node_period(node->period) && self->is_scheduled[index]);
    rbl_require(audit, node->due > thermal->beat && node->due - thermal->beat <= node->period);
    rbl_require(audit, node->advanced <= thermal->beat && node->conducted <= thermal->beat &&
                           node->fed <= thermal->beat);
    if (!node->burning_place) return;
    rbl_require(audit, node->burning_place <= thermal->burning.count &&
                           thermal->burning.items[node->burning_place - 1].index == node->part);
    rbl_require(audit, rbl_fire_fuel(part) > 0 && rbl_bounds_contain(node->box, node->alight) &&
                           node->alight_share >= 0);
}

static void check_parts(const heat_audit *self) {
    const rbl_thermal *thermal = self->thermal;
    rbl_require(self->audit, !rbl_node_of(thermal, 0));
    for (uint32_t part = 1; part < thermal->node_of.count; part++) {
        uint32_t node = rbl_node_of(thermal, part);
        if (node && rbl_part_is_present(rbl_part_at(thermal->structure, part)))
            rbl_require(self->audit, rbl_node_at(thermal, node)->part == part ||
                                         (self->is_new[part] && rbl_node_at(thermal, node)->part));
    }
    for (uint32_t i = 0; i < thermal->burning.count; i++) {
        uint32_t part = thermal->burning.items[i].index, node = rbl_node_of(thermal, part);
        rbl_require(self->audit, node && rbl_node_at(thermal, node)->part == part &&
                                     rbl_node_at(thermal, node)->burning_place == i + 1);
    }
}

void rbl_thermal_validate(const void *self, rbl_audit *audit) {
    const rbl_thermal *thermal = self;
    uint32_t count = thermal->nodes.count;
    rbl_require(audit,
                thermal->beat == rbl_thermal_now(thermal) && !thermal->ashes.count && !thermal->molten.count);
    heat_audit all = {thermal, audit, rbl_audit_scratch(audit, rbl_heat_node, count),
                      rbl_audit_scratch(audit, bool, count),
                      .is_free = rbl_require_distinct(audit, &thermal->free_nodes, 1, count)};
    all.is_new = flag_parts(&all, &thermal->appeared);
    all.has_left = flag_parts(&all, &thermal->vanished);
    check_wheel(&all);
    for (uint32_t i = 0; i < thermal->sources.count; i++) {
        const rbl_heat_source *source = &thermal->sources.items[i];
        rbl_require(audit, source->began <= thermal->beat && thermal->beat < source->ends);
        add_links(&all, &source->emitter);
    }
    for (uint32_t i = 1; i < count; i++) add_links(&all, &rbl_node_at(thermal, i)->emitter);
    for (uint32_t i = 1; i < count; i++) check_node(&all, i);
    check_parts(&all);
}
