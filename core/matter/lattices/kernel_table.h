/// Defines the kernels as RBL_LATTICE_KERNELS, for whichever instruction set the including file is compiled
/// for.
#pragma once

#include "core/matter/lattices/kernels.h"
#include "core/matter/lattices/rows.h"

/// Metres. Ends that are nearer have no direction between them, and no force.
static const double COINCIDENT = 1e-100;

/// The row of each spring's second point less that of its first, with a row for each axis. `first` is the
/// wanted row of node 0.
INLINE void differences(const void *first, const rbl_spring_batch *springs, row axes[4]) {
    const char *rows = first;
#pragma GCC unroll 4
    for (int i = 0; i < RBL_BATCH; i++)
        axes[i] = sub(load(rows + springs->b[i] * sizeof(rbl_lattice_node)),
                      load(rows + springs->a[i] * sizeof(rbl_lattice_node)));
    transpose(axes);
}

static __attribute__((noinline)) void try_snaps(rbl_lattice *lattice, rbl_heap *heap, uint32_t batch,
                                                uint32_t strained) {
    for (uint32_t i = 0; i < RBL_BATCH; i++)
        if (strained >> i & 1) rbl_lattice_try_snap(lattice, heap, batch * RBL_BATCH + i);
}

/// A batch of springs on its way through `pull`.
typedef struct {
    row span[3], distance, parting; ///< `parting` is the span times the speed at which it grows.
    row on_a[RBL_BATCH];            ///< The load on each spring's first point.
} pulling;

INLINE void measure(const rbl_lattice_node *nodes, const rbl_spring_batch *springs, pulling *to) {
    row span[4], apart[4];
    differences(&nodes->position, springs, span);
    differences(&nodes->velocity, springs, apart);
    to->span[0] = span[0], to->span[1] = span[1], to->span[2] = span[2];
    to->parting = dot(span, apart);
    to->distance = root(dot(span, span));
}

INLINE void find_loads(const rbl_spring_batch *springs, row stretch, pulling *self) {
    row inverse = over(splat(1), greater(self->distance, splat(COINCIDENT)));
    row speed = mul(self->parting, inverse), tension = mul(widen(springs->stiffness), stretch);
    row scale = mul(add(tension, mul(widen(springs->damping), speed)), inverse);
    // Each end has half of the energy in the spring and in its stretching.
    row energy =
        mul(splat(0.25), add(mul(tension, stretch), mul(widen(springs->inertia), mul(speed, speed))));
    row on_a[4] = {mul(self->span[0], scale), mul(self->span[1], scale), mul(self->span[2], scale), energy};
    transpose(on_a);
#pragma GCC unroll 4
    for (int i = 0; i < RBL_BATCH; i++) self->on_a[i] = on_a[i];
}

/// Takes a block of batches through one stage at a time. A batch alone is one long chain of results that
/// wait for each other, and so are neighbouring springs that add to the same point.
static void pull(rbl_lattice *lattice, rbl_heap *heap) {
    enum { BLOCK = 16 };
    const rbl_lattice_node *nodes = lattice->nodes.items;
    rbl_node_load *loads = lattice->loads;
    for (uint32_t first = 0; first < lattice->batches.count; first += BLOCK) {
        const rbl_spring_batch *springs = &lattice->batches.items[first];
        uint32_t count = lattice->batches.count - first < BLOCK ? lattice->batches.count - first : BLOCK;
        pulling block[BLOCK];
        for (uint32_t i = 0; i < count; i++) measure(nodes, &springs[i], &block[i]);
        for (uint32_t i = 0; i < count; i++) {
            row stretch = sub(block[i].distance, load(springs[i].length));
            uint32_t strained = exceeds(magnitude(stretch), widen(springs[i].give));
            if (__builtin_expect(strained != 0, 0)) try_snaps(lattice, heap, first + i, strained);
            find_loads(&springs[i], stretch, &block[i]);
        }
        for (uint32_t k = 0; k < RBL_BATCH; k++)
            for (uint32_t i = 0; i < count; i++) {
                rbl_node_load *a = &loads[springs[i].a[k]], *b = &loads[springs[i].b[k]];
                row on_a = block[i].on_a[k];
                store(a, add(load(a), on_a));
                store(b, add(load(b), mul(on_a, row_of(-1, -1, -1, 1))));
            }
    }
}

INLINE rbl_dbounds bounds_between(row low, row high) {
    return (rbl_dbounds){{lane(low, 0), lane(low, 1), lane(low, 2)},
                         {lane(high, 0), lane(high, 1), lane(high, 2)}};
}

static rbl_dbounds kick(rbl_lattice *lattice, double gravity, double seconds, double ahead) {
    row low = splat(INFINITY), high = splat(-INFINITY), fall = row_of(0, -gravity * seconds, 0, 0);
    rbl_node_load *applied = lattice->loads;
    for (rbl_lattice_node *node = lattice->nodes.items, *end = node + lattice->nodes.count; node < end;
         node++, applied++) {
        row position = load(&node->position), velocity = load(&node->velocity), force = load(applied);
        if (node->inverse_mass > 0) {
            row change = add(mul(force, splat(node->inverse_mass * seconds)), fall);
            velocity = with_last(add(velocity, change), velocity);
        }
        store(&node->velocity, velocity);
        store(&node->position, with_last(position, greater(position, force)));
        store(applied, splat(0));
        row next = add(position, mul(velocity, splat(ahead)));
        low = lesser(low, lesser(position, next));
        high = greater(high, greater(position, next));
    }
    return bounds_between(low, high);
}

static void drift(rbl_lattice *lattice, double seconds) {
    row time = row_of(seconds, seconds, seconds, 0);
    for (rbl_lattice_node *node = lattice->nodes.items, *end = node + lattice->nodes.count; node < end;
         node++)
        store(&node->position, add(load(&node->position), mul(load(&node->velocity), time)));
}

static rbl_point_survey survey_points(const rbl_lattice *lattice) {
    rbl_point_survey found = {0};
    row low = splat(INFINITY), high = splat(-INFINITY);
    for (uint32_t i = 0; i < lattice->nodes.count; i++) {
        const rbl_lattice_node *node = &lattice->nodes.items[i];
        double mass = lattice->facts.items[i].mass, squared = rbl_ddot(node->velocity, node->velocity);
        found.kinetic += 0.5 * mass * squared;
        found.moment += mass * node->position.y;
        found.mass += mass;
        found.fastest = rbl_dmax(found.fastest, squared);
        low = lesser(low, load(&node->position));
        high = greater(high, load(&node->position));
    }
    found.bounds = bounds_between(low, high);
    return found;
}

static rbl_spring_survey survey_springs(const rbl_lattice *lattice) {
    row twice_elastic = splat(0), tensions = splat(0);
    for (uint32_t i = 0; i < lattice->batches.count; i++) {
        const rbl_spring_batch *springs = &lattice->batches.items[i];
        row span[4];
        differences(&lattice->nodes.items->position, springs, span);
        row stretch = sub(root(dot(span, span)), load(springs->length));
        row tension = mul(widen(springs->stiffness), stretch);
        twice_elastic = add(twice_elastic, mul(tension, stretch));
        tensions = add(tensions, magnitude(tension));
    }
    return (rbl_spring_survey){0.5 * total(twice_elastic), total(tensions)};
}

const rbl_lattice_kernels RBL_LATTICE_KERNELS = {pull, kick, drift, survey_points, survey_springs};
