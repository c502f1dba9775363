/// Laying out a lattice, and choosing its substep.
#include <string.h>

#include "core/base/names.h"
#include "core/matter/lattices/lattice.h"

/// The most that a substep may be, times the fastest swing and times the fastest decay. With these at s and
/// d, the integrator is stable while s^2 + 2 d < 4.
static const double SWING_PER_SUBSTEP = 0.5, DECAY_PER_SUBSTEP = 0.5;

/// A point gives at most this share of its mass to all its stubs together.
static const double STUBS_SHARE = 0.25;

/// A strut is drawn this share of the mean link's length across.
static const double THICKNESS_SHARE = 0.06;

/// Colours count a link as about to snap at this strain, even if it would take more.
static const double HOTTEST_STRAIN = 0.5;

void rbl_lattice_add_points(rbl_lattice *lattice, rbl_heap *heap, uint32_t count) {
    enum { CACHE_LINE = 64 };
    uint32_t before = lattice->nodes.count, after = before + count;
    if (after > lattice->nodes.capacity) {
        uint32_t capacity = after + before / 2;
        char *memory =
            rbl_alloc(heap, capacity * (sizeof(rbl_lattice_node) + sizeof(rbl_node_load)) + CACHE_LINE);
        rbl_lattice_node *nodes = (void *)(memory + -(uintptr_t)memory % CACHE_LINE);
        if (before) memcpy(nodes, lattice->nodes.items, before * sizeof *nodes);
        rbl_free(heap, lattice->node_memory);
        lattice->node_memory = memory;
        lattice->nodes.items = nodes;
        lattice->nodes.capacity = capacity;
        lattice->loads = (rbl_node_load *)(nodes + capacity);
    }
    lattice->nodes.count = after;
    for (uint32_t i = 0; i < count; i++) rbl_push(heap, &lattice->facts, (rbl_node_facts){0});
}

void rbl_spring_set(rbl_lattice *lattice, uint32_t index, rbl_lattice_spring spring) {
    rbl_assert(index < lattice->batches.count * RBL_BATCH);
    rbl_spring_batch *to = &lattice->batches.items[index / RBL_BATCH];
    uint32_t i = index % RBL_BATCH;
    to->a[i] = spring.a;
    to->b[i] = spring.b;
    to->length[i] = spring.length;
    to->stiffness[i] = spring.stiffness;
    to->damping[i] = spring.damping;
    to->give[i] = spring.give;
    to->inertia[i] = spring.inertia;
    to->spread[i] = spring.spread;
}

void rbl_springs_add(rbl_lattice *lattice, rbl_heap *heap, uint32_t count) {
    uint32_t first = lattice->spring_count;
    lattice->spring_count += count;
    rbl_set_count(heap, &lattice->batches, (lattice->spring_count + RBL_BATCH - 1) / RBL_BATCH);
    for (uint32_t i = first; i < lattice->batches.count * RBL_BATCH; i++)
        rbl_spring_set(lattice, i, RBL_NO_SPRING);
}

double rbl_pace_substep_rate(rbl_pace pace) {
    return rbl_dmax(sqrt(pace.swing_squared) / SWING_PER_SUBSTEP, pace.decay / DECAY_PER_SUBSTEP);
}

// Gershgorin's theorem, on the matrices of stiffness and damping. Pins count as free, since they may become
// so.
void rbl_lattice_find_pace(rbl_lattice *lattice) {
    rbl_node_load *sums = lattice->loads;
    for (uint32_t i = 0; i < lattice->spring_count; i++) {
        rbl_lattice_spring spring = rbl_spring_get(lattice, i);
        rbl_dvec3 both = {spring.stiffness, spring.damping, 0};
        sums[spring.a].force = rbl_dadd(sums[spring.a].force, both);
        sums[spring.b].force = rbl_dadd(sums[spring.b].force, both);
    }
    rbl_pace most = {0};
    for (uint32_t i = 0; i < lattice->nodes.count; i++) {
        rbl_pace pace = rbl_pace_of_point(lattice->facts.items[i].mass, sums[i].force.x, sums[i].force.y);
        most = (rbl_pace){rbl_dmax(most.swing_squared, pace.swing_squared), rbl_dmax(most.decay, pace.decay)};
        sums[i] = (rbl_node_load){0};
    }
    lattice->pace = most;
}

uint32_t rbl_lattice_substeps(const rbl_lattice *lattice, float rate) {
    return (uint32_t)ceil(rbl_dmax(rbl_pace_substep_rate(lattice->pace), lattice->substep_rate) / rate);
}

static uint32_t arm_count(const rbl_lattice *lattice, uint32_t point) {
    return lattice->first_arm[point + 1] - lattice->first_arm[point];
}

void rbl_lattice_index(rbl_lattice *lattice, rbl_heap *heap) {
    uint32_t links = lattice->link_count;
    lattice->snap_of_link = rbl_alloc(heap, links * sizeof *lattice->snap_of_link);
    for (uint32_t i = 0; i < links; i++) lattice->snap_of_link[i] = RBL_NONE;
    for (uint32_t i = 0; i < lattice->snaps.count; i++)
        lattice->snap_of_link[lattice->snaps.items[i].link] = i;

    uint32_t *first = lattice->first_arm = rbl_alloc(heap, (lattice->point_count + 1) * sizeof *first);
    lattice->arms = rbl_alloc(heap, 2 * (size_t)links * sizeof *lattice->arms);
    for (uint32_t i = 0; i < links; i++) {
        rbl_lattice_spring link = rbl_link_as_built(lattice, i);
        first[link.a]++, first[link.b]++;
    }
    for (uint32_t i = 0; i < lattice->point_count; i++) first[i + 1] += first[i];
    for (uint32_t i = links; i-- > 0;) {
        rbl_lattice_spring link = rbl_link_as_built(lattice, i);
        lattice->arms[--first[link.a]] = i;
        lattice->arms[--first[link.b]] = i;
    }
}

/// Gives the links their ends, and nothing else yet.
static void list_links(rbl_lattice *lattice, rbl_heap *heap, const rbl_lattice_def *def) {
    rbl_springs_add(lattice, heap, def->link_count);
    for (uint32_t i = 0; i < def->link_count; i++)
        rbl_spring_set(lattice, i, (rbl_lattice_spring){.a = def->links[i].a - 1, .b = def->links[i].b - 1});
    rbl_lattice_index(lattice, heap);
}

static void place_points(rbl_lattice *lattice, rbl_heap *heap, const rbl_lattice_def *def) {
    rbl_reserve(heap, &lattice->facts, def->point_count);
    rbl_lattice_add_points(lattice, heap, def->point_count);
    rbl_quat rotation = rbl_quat_normalize(def->pose.rotation);
    for (uint32_t i = 0; i < def->point_count; i++) {
        const rbl_point_def *point = &def->points[i];
        rbl_dvec3 arm = rbl_widen(rbl_rotate(rotation, point->position));
        lattice->nodes.items[i] = (rbl_lattice_node){.position = rbl_dadd(rbl_widen(def->pose.position), arm),
                                                     .inverse_mass = point->pinned ? 0 : 1.0 / point->mass};
        lattice->facts.items[i] = (rbl_node_facts){
            .mass = point->mass,
            .stub_mass = STUBS_SHARE * point->mass / rbl_dmax(arm_count(lattice, i), 1),
            .built = point->position,
        };
    }
    rbl_dvec3 center = rbl_widen(rbl_lattice_sum(lattice, 0).center);
    for (rbl_lattice_node *node = lattice->nodes.items; node < lattice->nodes.items + def->point_count;
         node++)
        if (node->inverse_mass > 0)
            node->velocity = rbl_dadd(rbl_widen(def->velocity),
                                      rbl_dcross(rbl_widen(def->spin), rbl_dsub(node->position, center)));
}

static void join_points(rbl_lattice *lattice, const rbl_lattice_def *def) {
    double lengths = 0, hot_energies = 0;
    for (uint32_t i = 0; i < def->link_count; i++) {
        const rbl_link_def *link = &def->links[i];
        uint32_t a = link->a - 1, b = link->b - 1;
        double distance = rbl_dlength(rbl_lattice_span(lattice, a, b));
        double length = link->length > 0 ? link->length : distance;
        rbl_lattice_spring spring = {
            .a = a,
            .b = b,
            .length = length,
            .stiffness = link->stiffness,
            .damping = link->damping,
            .give = (float)(link->break_strain * length),
            .inertia = 1 / (1 / def->points[a].mass + 1 / def->points[b].mass),
            .spread = (float)(1 / rbl_dmax(arm_count(lattice, a), arm_count(lattice, b))),
        };
        rbl_spring_set(lattice, i, spring);
        lattice->elastic += 0.5 * link->stiffness * (distance - length) * (distance - length);
        double hot_stretch = rbl_dmin(link->break_strain, HOTTEST_STRAIN) * length;
        hot_energies += 0.5 * link->stiffness * hot_stretch * hot_stretch;
        lengths += length;
    }
    double links = rbl_dmax(def->link_count, 1);
    lattice->hot_energy = rbl_dmax(hot_energies / links, def->break_energy);
    if (lattice->thickness == 0) lattice->thickness = (float)(THICKNESS_SHARE * lengths / links);
}

void rbl_lattice_init(rbl_lattice *lattice, rbl_heap *heap, const rbl_lattice_def *def) {
    *lattice = (rbl_lattice){
        .name = rbl_copy_text(heap, def->name),
        .point_count = def->point_count,
        .link_count = def->link_count,
        .break_energy = def->break_energy,
        .friction = def->friction,
        .substep_rate = def->substep_rate,
        .thickness = def->thickness,
        .color = def->color,
    };
    list_links(lattice, heap, def);
    place_points(lattice, heap, def);
    join_points(lattice, def);
    rbl_lattice_find_pace(lattice);
    lattice->built_pace = lattice->pace;
}
