#include "core/systems/heat/update.h"

#include "core/systems/heat/conduction.h"
#include "core/systems/heat/fire.h"
#include "core/systems/heat/links.h"
#include "core/systems/heat/nodes.h"
#include "core/systems/heat/survey.h"
#include "core/systems/heat/wasting.h"

enum { ADVANCE_NS = 150, UPDATE_NS = 100 };

/// What one update should change at most: degrees at the surface, and the share that burns or melts.
static const float STRIDE_DEGREES = 8, STRIDE_SHARE = 0.02f;

static void advance(rbl_thermal *thermal, rbl_heat_node *node, double seconds) {
    const rbl_part *part = rbl_node_part(thermal, node);
    float air = rbl_resting_temperature(thermal, part);
    rbl_exposure exposure = node->on_whole;
    if (node->burning_place) {
        rbl_fire_advance(thermal, node, (float)seconds);
        rbl_exposure_add(&exposure, rbl_fire_emission(thermal, node),
                         (rbl_reach){node->alight_share, node->alight_share}, 1);
    }

    rbl_slab slab = rbl_node_slab(thermal, node);
    double spare = rbl_strata_advance(&node->whole, &slab, rbl_exposure_climate(exposure, air), seconds,
                                      rbl_melting_point(part));
    rbl_node_take_temperature(thermal, node);
    if (spare > 0) rbl_wasting_melt(thermal, node, spare * node->exposed);
    rbl_thermal_charge(thermal, ADVANCE_NS);

    if (node->burning_place || rbl_fire_fuel(part) == 0) return;
    rbl_strata_advance(&node->spot, &slab, rbl_exposure_climate(rbl_exposure_at_spot(node), air), seconds,
                       INFINITY);
    rbl_fire_try_igniting(thermal, node);
    rbl_thermal_charge(thermal, ADVANCE_NS);
}

static double seconds_since(const rbl_thermal *thermal, uint64_t beat) {
    rbl_assert(beat <= thermal->beat);
    return (double)(thermal->beat - beat) / RBL_BEATS_PER_SECOND;
}

void rbl_node_catch_up(rbl_thermal *thermal, uint32_t index) {
    rbl_heat_node *node = rbl_node_at(thermal, index);
    if (!node->due || node->advanced == thermal->beat) return;
    advance(thermal, node, seconds_since(thermal, node->advanced));
    node->advanced = thermal->beat;
}

void rbl_node_halt(rbl_thermal *thermal, uint32_t index) {
    rbl_heat_node *node = rbl_node_at(thermal, index);
    rbl_fire_stop(thermal, node);
    rbl_emitter_stop(thermal, &node->emitter);
    node->due = 0;
}

static bool is_at_rest(const rbl_thermal *thermal, const rbl_heat_node *node, float resting) {
    return !node->link_count && !node->burning_place &&
           thermal->beat > node->fed + 2 * (uint64_t)RBL_LONGEST_CONDUCTION &&
           fabsf(node->temperature - resting) < RBL_RESTING_BAND &&
           fabsf(node->whole.surface - resting) < RBL_RESTING_BAND &&
           fabsf(node->spot.surface - resting) < RBL_RESTING_BAND;
}

/// Only a part that bears the marks of heat needs its node.
static void come_to_rest(rbl_thermal *thermal, uint32_t index, float resting) {
    rbl_heat_node *node = rbl_node_at(thermal, index);
    rbl_node_halt(thermal, index);
    node->whole = node->spot = rbl_strata_even(resting);
    node->temperature = resting;
    if (node->charred == 0 && node->melted == 0) rbl_node_release(thermal, index);
}

typedef struct {
    float surface, spot, wasted, alight;
} progress;

static progress progress_of(const rbl_heat_node *node) {
    return (progress){node->whole.surface, node->spot.surface, node->charred + node->melted,
                      node->alight_share};
}

/// The longest period, up to twice the last, in which a change at the same pace would be within a stride.
static uint32_t next_period(uint32_t last, double seconds, progress from, progress to) {
    float degrees = rbl_max(fabsf(to.surface - from.surface), fabsf(to.spot - from.spot));
    float share = rbl_max(to.wasted - from.wasted, (to.alight - from.alight) / 4);
    double strides = rbl_max(degrees / STRIDE_DEGREES, share / STRIDE_SHARE);
    uint32_t period = last < RBL_LONGEST_PERIOD ? 2 * last : last;
    while (period > RBL_SHORTEST_PERIOD && strides * period > seconds * RBL_BEATS_PER_SECOND) period /= 2;
    return period;
}

void rbl_node_update(rbl_thermal *thermal, uint32_t index) {
    rbl_heat_node *node = rbl_node_at(thermal, index);
    rbl_assert(node->due == thermal->beat && rbl_part_is_present(rbl_node_part(thermal, node)));
    progress before = progress_of(node);
    double unseen = seconds_since(thermal, node->advanced);
    rbl_push(rbl_thermal_heap(thermal), &thermal->updated, node->part);
    rbl_part_changed(thermal->structure, node->part, RBL_CHANGE_LOOK);
    rbl_thermal_charge(thermal, UPDATE_NS);
    rbl_node_catch_up(thermal, index);
    if (!rbl_wasting_settle(thermal, node)) {
        rbl_node_halt(thermal, index);
        return;
    }

    float resting = rbl_resting_temperature(thermal, rbl_node_part(thermal, node));
    if (is_at_rest(thermal, node, resting)) {
        come_to_rest(thermal, index, resting);
        return;
    }
    rbl_node_schedule(thermal, index, next_period(node->period, unseen, before, progress_of(node)));
    rbl_survey_update(thermal, index);
    rbl_conduct(thermal, index);
}
