/// A lattice's energy: its totals, taking out the integrator's error, and the levels at its points.
#include "core/matter/lattices/lattice.h"

/// A second: the rates at which energy levels even out, and fade.
static const double SPREAD_RATE = 30, FADE_RATE = 3;

/// Joules. A level below it is none, and so never becomes a subnormal number, which is slow.
static const double LEAST_LEVEL = 1e-30;

rbl_lattice_totals rbl_lattice_sum(const rbl_lattice *lattice, float gravity) {
    rbl_lattice_totals sum = {
        .elastic = lattice->elastic, .work = lattice->work, .trimmed = lattice->trimmed};
    rbl_dvec3 moment = {0}, momentum = {0}, about_origin = {0};
    for (uint32_t i = 0; i < lattice->nodes.count; i++) {
        const rbl_lattice_node *node = &lattice->nodes.items[i];
        double mass = lattice->facts.items[i].mass;
        rbl_dvec3 own = rbl_dscale(node->velocity, mass);
        sum.mass += mass;
        sum.kinetic += 0.5 * rbl_ddot(own, node->velocity);
        moment = rbl_dadd_scaled(moment, node->position, mass);
        momentum = rbl_dadd(momentum, own);
        about_origin = rbl_dadd(about_origin, rbl_dcross(node->position, own));
    }
    rbl_dvec3 center = rbl_dscale(moment, 1 / sum.mass);
    sum.potential = gravity * moment.y;
    sum.energy = sum.kinetic + sum.elastic + sum.potential;
    sum.center = rbl_narrow(center);
    sum.momentum = rbl_narrow(momentum);
    sum.angular_momentum = rbl_narrow(rbl_dsub(about_origin, rbl_dcross(center, momentum)));
    return sum;
}

/// Cancels a share of the speed between the ends of each spring in turn, by equal and opposite impulses: only
/// along the spring, which keeps angular momentum too, or in any direction. Returns the kinetic energy of
/// those speeds, of which it has taken share (2 - share).
static double slow_springs(rbl_lattice *lattice, double share, bool only_along) {
    double joules = 0;
    for (uint32_t i = 0; i < lattice->spring_count; i++) {
        rbl_lattice_spring spring = rbl_spring_get(lattice, i);
        rbl_lattice_node *a = &lattice->nodes.items[spring.a], *b = &lattice->nodes.items[spring.b];
        rbl_dvec3 apart = rbl_dsub(b->velocity, a->velocity);
        rbl_dvec3 line = only_along ? rbl_dsub(b->position, a->position) : apart;
        double weight = rbl_ddot(line, line) * (a->inverse_mass + b->inverse_mass);
        if (!(weight > DBL_MIN)) continue;
        double speed = rbl_ddot(line, apart), impulse = speed / weight;
        joules += 0.5 * impulse * speed;
        if (share == 0) continue;
        a->velocity = rbl_dadd_scaled(a->velocity, line, share * impulse * a->inverse_mass);
        b->velocity = rbl_dadd_scaled(b->velocity, line, -share * impulse * b->inverse_mass);
    }
    return joules;
}

double rbl_lattice_trim(rbl_lattice *lattice, double joules, uint32_t *passes) {
    enum { TRIES = 4 };
    // A half would do for a small share, were it not that each spring leaves the next a little less.
    const double eagerness = 0.55;
    double taken = 0;
    for (int only_along = 1; only_along >= 0 && taken < joules; only_along--) {
        double there = slow_springs(lattice, 0, only_along);
        ++*passes;
        for (int i = 0; i < TRIES && taken < joules && there > 0; i++, ++*passes) {
            double share = rbl_dmin(eagerness * (i + 1) * (joules - taken) / there, 1);
            there = slow_springs(lattice, share, only_along);
            taken += share * (2 - share) * there;
        }
    }
    return taken;
}

void rbl_lattice_spread_energy(rbl_lattice *lattice, double seconds) {
    rbl_lattice_node *nodes = lattice->nodes.items;
    rbl_node_load *gains = lattice->loads;
    for (uint32_t i = 0; i < lattice->batches.count; i++) {
        const rbl_spring_batch *springs = &lattice->batches.items[i];
        for (int lane = 0; lane < RBL_BATCH; lane++) {
            uint32_t a = springs->a[lane], b = springs->b[lane];
            double flux = springs->spread[lane] * (nodes[b].energy - nodes[a].energy);
            gains[a].energy += flux;
            gains[b].energy -= flux;
        }
    }
    // Under a half, so that two points never trade places.
    double share = SPREAD_RATE * seconds / (1 + 2 * SPREAD_RATE * seconds),
           kept = 1 / (1 + FADE_RATE * seconds);
    for (uint32_t i = 0; i < lattice->nodes.count; i++) {
        double level = kept * (nodes[i].energy + share * gains[i].energy);
        nodes[i].energy = level > LEAST_LEVEL ? level : 0;
        gains[i].energy = 0;
    }
}
