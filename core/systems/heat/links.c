#include "core/systems/heat/links.h"

#include "core/systems/heat/nodes.h"

enum { APPLY_NS = 15 };

void rbl_exposure_add(rbl_exposure *exposure, rbl_emission emission, rbl_reach reach, double times) {
    double view = times * reach.view * emission.emissivity, wash = times * reach.wash;
    exposure->view += view;
    exposure->radiance += view * rbl_fourth_power(emission.temperature);
    exposure->wash += wash;
    exposure->warmth += wash * emission.temperature;
}

rbl_climate rbl_exposure_climate(rbl_exposure exposure, float air) {
    double radiance = exposure.view > 1 ? exposure.radiance / exposure.view
                                        : exposure.radiance + (1 - exposure.view) * rbl_fourth_power(air);
    double crowding = exposure.wash > 1 ? 1 / exposure.wash : 1, washed = exposure.wash * crowding;
    double still = RBL_AIR_CONVECTION * (1 - washed), convection = RBL_FIRE_CONVECTION * washed + still;
    return (rbl_climate){sqrt(sqrt(radiance > 0 ? radiance : 0)) - rbl_kelvin(0),
                         (RBL_FIRE_CONVECTION * exposure.warmth * crowding + still * air) / convection,
                         convection};
}

static float spot_flux(const rbl_heat_link *link, rbl_emission emission) {
    double black = RBL_STEFAN_BOLTZMANN * rbl_fourth_power(emission.temperature);
    return (float)(link->spot.view * emission.emissivity * black) +
           link->spot.wash * RBL_FIRE_CONVECTION * emission.temperature;
}

static void expose(rbl_heat_node *node, const rbl_heat_link *link, rbl_emission emission, double sign) {
    double flux = rbl_clamp(fabsf(spot_flux(link, emission)), RBL_LIGHTEST_FLUX, RBL_HEAVIEST_FLUX);
    rbl_reach beyond = {link->spot.view - link->mean.view, link->spot.wash - link->mean.wash};
    rbl_exposure_add(&node->on_whole, emission, link->mean, sign);
    rbl_exposure_add(&node->on_spot, emission, beyond, sign * flux * flux);
    node->spot_weight += sign * flux * flux;
}

void rbl_link_bring(rbl_heat_node *node, const rbl_heat_link *link, rbl_emission emission) {
    expose(node, link, emission, 1);
    node->link_count++;
    node->pilot_count += link->is_pilot;
    float flux = spot_flux(link, emission);
    if (flux <= node->fiercest) return;
    node->fiercest = flux;
    node->patch = link->patch;
}

static void take_back(rbl_heat_node *node, const rbl_heat_link *link, rbl_emission emission) {
    rbl_assert(node->link_count > 0 && node->pilot_count >= link->is_pilot);
    expose(node, link, emission, -1);
    node->pilot_count -= link->is_pilot;
    if (spot_flux(link, emission) >= node->fiercest) node->fiercest = 0;
    if (--node->link_count) return;
    // The sums would be left with rounding errors.
    node->on_whole = node->on_spot = (rbl_exposure){0};
    node->spot_weight = 0;
}

rbl_exposure rbl_exposure_at_spot(const rbl_heat_node *node) {
    rbl_exposure whole = node->on_whole, more = node->on_spot;
    double share = node->link_count ? 1 / node->spot_weight : 0;
    return (rbl_exposure){whole.view + share * more.view, whole.radiance + share * more.radiance,
                          whole.wash + share * more.wash, whole.warmth + share * more.warmth};
}

void rbl_emitter_link(rbl_thermal *thermal, rbl_emitter *emitter, rbl_heat_link link) {
    rbl_assert(rbl_node_at(thermal, link.node)->due && link.mean.view >= 0 && link.mean.wash >= 0);
    rbl_push(rbl_thermal_heap(thermal), &emitter->links, link);
    rbl_link_bring(rbl_node_at(thermal, link.node), &link, emitter->emission);
}

void rbl_emitter_publish(rbl_thermal *thermal, rbl_emitter *emitter, rbl_emission emission) {
    for (uint32_t i = 0; i < emitter->links.count; i++) {
        const rbl_heat_link *link = &emitter->links.items[i];
        take_back(rbl_node_at(thermal, link->node), link, emitter->emission);
        rbl_link_bring(rbl_node_at(thermal, link->node), link, emission);
    }
    emitter->emission = emission;
    rbl_thermal_charge(thermal, (uint64_t)emitter->links.count * 2 * APPLY_NS);
}

void rbl_emitter_unlink(rbl_thermal *thermal, rbl_emitter *emitter) {
    for (uint32_t i = 0; i < emitter->links.count; i++) {
        const rbl_heat_link *link = &emitter->links.items[i];
        rbl_heat_node *node = rbl_node_at(thermal, link->node);
        take_back(node, link, emitter->emission);
        if (!node->part && !node->link_count)
            rbl_push(rbl_thermal_heap(thermal), &thermal->free_nodes, link->node);
    }
    rbl_thermal_charge(thermal, (uint64_t)emitter->links.count * APPLY_NS);
    emitter->links.count = 0;
}

void rbl_emitter_stop(rbl_thermal *thermal, rbl_emitter *emitter) {
    rbl_emitter_unlink(thermal, emitter);
    rbl_free(rbl_thermal_heap(thermal), emitter->links.items);
    *emitter = (rbl_emitter){0};
}

bool rbl_emitter_has_orphans(const rbl_thermal *thermal, const rbl_emitter *emitter) {
    for (uint32_t i = 0; i < emitter->links.count; i++)
        if (!rbl_node_at(thermal, emitter->links.items[i].node)->part) return true;
    return false;
}
