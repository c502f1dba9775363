#include "core/systems/stress/analysis.h"

#include "core/matter/parts/bonds.h"

enum { JUDGE_NS = 80 };

/// A standing structure of up to this many parts is solved within one step, whatever that costs.
enum { SMALL_STRUCTURE = 1000 };

/// A larger one's solve is spread over about so many steps, within these bounds on the work of each.
enum { STEPS_A_SOLVE = 9, LEAST_STEP_NS = 5000000, MOST_STEP_NS = 21000000 };

static rbl_heap *heap_of(const rbl_analysis *self) { return &self->network.structure->context->heap; }

static rbl_allowance allowance_for(const rbl_analysis *self) {
    const rbl_network *network = &self->network;
    if (network->live_count <= SMALL_STRUCTURE) return network->body ? LEAST_STEP_NS : INT64_MAX;
    uint64_t share = rbl_statics_estimate_ns(&self->statics) / STEPS_A_SOLVE +
                     (uint64_t)network->edges.count * JUDGE_NS / STEPS_A_SOLVE;
    return share < LEAST_STEP_NS ? LEAST_STEP_NS : share > MOST_STEP_NS ? MOST_STEP_NS : (rbl_allowance)share;
}

static void start(rbl_analysis *self) {
    self->allowance = allowance_for(self);
    self->is_solving = true;
    self->judged = self->overloaded.count = 0;
}

void rbl_analysis_init(rbl_analysis *self, const rbl_structure *structure, const rbl_indices *parts,
                       const uint32_t *node_of) {
    *self = (rbl_analysis){.is_changed = rbl_alloc(&structure->context->heap, parts->count * sizeof(bool))};
    rbl_network_init(&self->network, structure, parts, node_of);
    rbl_statics_init(&self->statics, &self->network);
    start(self);
}

void rbl_analysis_free(rbl_analysis *self) {
    rbl_free(heap_of(self), self->changed.items);
    rbl_free(heap_of(self), self->is_changed);
    rbl_free(heap_of(self), self->overloaded.items);
    rbl_statics_free(&self->statics);
    rbl_network_free(&self->network);
}

void rbl_analysis_note(rbl_analysis *self, uint32_t node, bool is_weakened) {
    rbl_assert(node < self->network.graph.count);
    if (!self->is_changed[node]) rbl_push(heap_of(self), &self->changed, node);
    self->is_changed[node] = true;
    self->is_weakened |= is_weakened;
}

bool rbl_analysis_take_changes(rbl_analysis *self) {
    if (self->is_solving) return true;
    bool matters = self->is_weakened;
    for (uint32_t i = 0; i < self->changed.count; i++) {
        uint32_t node = self->changed.items[i];
        rbl_node_change change = rbl_network_update(&self->network, node);
        if (change == RBL_NODE_UNFIT) return false;
        rbl_statics_note(&self->statics, node, change);
        matters |= change != RBL_NODE_SAME;
        self->is_changed[node] = false;
    }
    self->changed.count = 0;
    self->is_weakened = false;
    if (matters) start(self);
    return 2 * self->network.live_count > self->network.graph.count;
}

/// False if the bond has gone during the solve, or has fallen and so passed to another analysis.
static bool is_current(const rbl_network *network, const rbl_network_edge *edge) {
    return rbl_bond_lasts(network->structure, edge->bond, edge->parts) &&
           (network->body || rbl_part_at(network->structure, edge->parts[0])->state == RBL_PART_ATTACHED);
}

static bool judge(rbl_analysis *self, rbl_bond_load *loads, rbl_allowance *left) {
    const rbl_network *network = &self->network;
    for (; self->judged < network->edges.count; self->judged++) {
        const rbl_network_edge *edge = &network->edges.items[self->judged];
        if (edge->is_gone || !is_current(network, edge)) continue;
        if (!rbl_spend(left, JUDGE_NS)) return false;
        rbl_bearing bearing =
            rbl_spring_bearing(&network->springs[self->judged], network->sections.corners.items,
                               &self->statics.loads[self->judged]);
        rbl_bond_load *load = &loads[edge->bond];
        *load = (rbl_bond_load){{edge->parts[0], edge->parts[1]}, bearing, .body = network->body};
        load->utilisation = rbl_max(rbl_utilisation_at(network->structure, load, 0),
                                    rbl_utilisation_at(network->structure, load, 1));
        if (!rbl_bond_load_is_finite(load)) *load = (rbl_bond_load){0}; // The solve has broken down.
        for (int end = 0; end < 2; end++)
            rbl_part_changed(network->structure, edge->parts[end], RBL_CHANGE_LOOK);
        if (load->utilisation > 1) rbl_push(heap_of(self), &self->overloaded, edge->bond);
    }
    return true;
}

void rbl_analysis_step(rbl_analysis *self, rbl_structure *structure, rbl_bond_load *loads,
                       rbl_indices *crushed) {
    if (!self->is_solving) return;
    rbl_allowance left = self->allowance;
    self->is_solving = !rbl_statics_advance(&self->statics, &left) || !judge(self, loads, &left);
    rbl_meter_charge(&structure->context->meter, (uint64_t)(self->allowance - left));
    if (!self->is_solving) rbl_fail_worst(structure, loads, &self->overloaded, crushed);
}
