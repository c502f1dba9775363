#include "core/systems/stress/loading.h"

#include "core/matter/parts/parts.h"
#include "core/systems/constraints/ties.h"

/// A change in what touches a part is ignored while it is under this share of that and the part's own weight.
static const double LEAST_CHANGE = 1e-3;

typedef struct {
    const rbl_network *network;
    const rbl_part *part;
    rbl_vec3 center; ///< Of its node.
    rbl_six sum;
} weighing;

/// A body that is awake may be landing or wedged, and then presses for an instant with a force that depends
/// on the step's length. Blows are dealt as damage, so here it counts for at most its weight at each contact.
static double steady_share(const weighing *self, const rbl_load *load) {
    const rbl_structure *structure = self->network->structure;
    rbl_piece_id piece = self->part->piece ? self->part->piece : rbl_part_at(structure, load->piece)->piece;
    rbl_body_state body =
        rbl_physics_body(structure->physics, rbl_physics_body_of(structure->physics, piece));
    float weight = body.mass * structure->context->rules.gravity, force = rbl_length(load->force);
    return !body.asleep && force > weight ? weight / force : 1;
}

static void add_load(void *context, const rbl_load *load) {
    weighing *self = context;
    rbl_pose frame = rbl_part_frame(self->network->structure, self->part);
    double share = load->piece ? steady_share(self, load) : 1;
    rbl_six_press(&self->sum, rbl_between(self->center, rbl_pose_unapply(frame, load->point)),
                  rbl_dscale(rbl_widen(rbl_unrotate(frame.rotation, load->force)), share),
                  rbl_dscale(rbl_widen(rbl_unrotate(frame.rotation, load->torque)), share));
}

bool rbl_loading_update(rbl_network *network, uint32_t index) {
    const rbl_structure *structure = network->structure;
    rbl_network_node *node = &network->nodes[index];
    weighing now = {network, rbl_part_at(structure, node->part), network->positions[index], {{0}}};
    if (network->body)
        rbl_physics_visit_contacts(structure->physics, now.part->piece, add_load, &now);
    else
        rbl_physics_visit_loads(structure->physics, node->part, add_load, &now);
    rbl_ties_visit_loads(structure->ties, node->part, add_load, &now);

    rbl_dvec3 force = rbl_six_head(&now.sum), moment = rbl_six_tail(&now.sum);
    double least = LEAST_CHANGE * (rbl_dlength(force) + node->mass * structure->context->rules.gravity);
    if (rbl_dlength(rbl_dsub(force, rbl_six_head(&node->touch))) <= least &&
        rbl_dlength(rbl_dsub(moment, rbl_six_tail(&node->touch))) <= least * node->radius)
        return false;
    node->touch = now.sum;
    return true;
}

/// A part's own moment of inertia, near enough: that of a ball.
static double spin_inertia(const rbl_network_node *node) {
    return 0.4 * node->mass * node->radius * node->radius;
}

static rbl_dvec3 center_of_mass(const rbl_network *network, double *mass) {
    rbl_dvec3 sum = {0};
    for (uint32_t i = 0; i < network->graph.count; i++) {
        sum = rbl_dadd(sum, rbl_dscale(rbl_widen(network->positions[i]), network->nodes[i].mass));
        *mass += network->nodes[i].mass;
    }
    return rbl_dscale(sum, 1 / *mass);
}

static rbl_dvec3 angular_acceleration(const rbl_network *network, rbl_dvec3 center, rbl_dvec3 moment) {
    static const rbl_dvec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    rbl_dvec3 inertia[3] = {{0}};
    for (uint32_t i = 0; i < network->graph.count; i++) {
        const rbl_network_node *node = &network->nodes[i];
        rbl_dvec3 arm = rbl_dsub(rbl_widen(network->positions[i]), center);
        for (uint32_t k = 0; k < 3; k++)
            inertia[k] = rbl_dadd(inertia[k],
                                  rbl_dadd(rbl_dscale(rbl_dcross(arm, rbl_dcross(axes[k], arm)), node->mass),
                                           rbl_dscale(axes[k], spin_inertia(node))));
    }
    rbl_dvec3 x = rbl_dcross(inertia[1], inertia[2]), y = rbl_dcross(inertia[2], inertia[0]),
              z = rbl_dcross(inertia[0], inertia[1]);
    return rbl_dscale((rbl_dvec3){rbl_ddot(x, moment), rbl_ddot(y, moment), rbl_ddot(z, moment)},
                      1 / rbl_ddot(x, inertia[0]));
}

/// Adds the forces of inertia that bring a body's loads into balance.
static void add_inertia(const rbl_network *network, rbl_six *loads) {
    double mass = 0;
    rbl_dvec3 center = center_of_mass(network, &mass);
    rbl_six total = {0};
    for (uint32_t i = 0; i < network->graph.count; i++)
        rbl_six_press(&total, rbl_dsub(rbl_widen(network->positions[i]), center), rbl_six_head(&loads[i]),
                      rbl_six_tail(&loads[i]));
    rbl_dvec3 linear = rbl_dscale(rbl_six_head(&total), 1 / mass);
    rbl_dvec3 angular = angular_acceleration(network, center, rbl_six_tail(&total));
    for (uint32_t i = 0; i < network->graph.count; i++) {
        const rbl_network_node *node = &network->nodes[i];
        rbl_dvec3 own =
            rbl_dadd(linear, rbl_dcross(angular, rbl_dsub(rbl_widen(network->positions[i]), center)));
        rbl_six_press(&loads[i], (rbl_dvec3){0}, rbl_dscale(own, -node->mass),
                      rbl_dscale(angular, -spin_inertia(node)));
    }
}

void rbl_loading_sum(const rbl_network *network, rbl_six *loads) {
    for (uint32_t i = 0; i < network->graph.count; i++) {
        const rbl_network_node *node = &network->nodes[i];
        loads[i] = rbl_six_of(rbl_dadd(rbl_six_head(&node->touch), rbl_dscale(network->gravity, node->mass)),
                              rbl_six_tail(&node->touch));
    }
    if (network->body) add_inertia(network, loads);
}
