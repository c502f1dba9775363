/// Measures spring lattices at three sizes, and exits 1 if their cost is not linear in their links.
///
/// Runs are identical step for step, so a step's time is its minimum over several runs: noise only adds.
#include <stdio.h>
#include <stdlib.h>

#include "bench/targets/rig.h"

enum { RUNS = 3, STEPS = 30, RESTING_STEPS = 1000, MOST_STEPS = 3000 };

/// A link of the largest lattice may cost this many times what one of the smallest does.
static const double MOST_GROWTH = 1.5;

typedef enum { FLYING, UNDAMPED, LANDING, SHATTERING, WORKLOADS } workload;
static const char *const WORKLOAD_NAMES[] = {"flying", "undamped", "landing", "shattering"};

/// A cube of points a metre apart with braced faces, cut short at so many links. It stands on the ground, or
/// flies above it.
static rbl_lattice_id add_cube(rbl_world *world, uint32_t link_count, float damping, float height) {
    static const uint32_t offsets[][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}, {1, 0, 1}, {0, 1, 1}};
    enum { OFFSETS = sizeof offsets / sizeof *offsets };
    uint32_t side = 2;
    while (3 * side * (side - 1) * (2 * side - 1) < link_count) side++;
    rbl_point_def *points = calloc(side * side * side, sizeof *points);
    rbl_link_def *links = calloc(link_count, sizeof *links);
    if (!points || !links) exit(3);
    rbl_lattice_def def = rbl_lattice_def_default();
    while (def.link_count < link_count) {
        uint32_t i = def.point_count++, x = i % side, z = i / side % side, y = i / side / side;
        points[i] = (rbl_point_def){rbl_vec((float)x, (float)y + height, (float)z), .mass = 1};
        for (int k = 0; k < OFFSETS && def.link_count < link_count; k++) {
            const uint32_t *back = offsets[k];
            if (x < back[0] || y < back[1] || z < back[2]) continue;
            uint32_t other = i - back[0] - (back[1] * side + back[2]) * side;
            links[def.link_count++] = (rbl_link_def){other + 1, i + 1, 9000, damping, .break_strain = 0.1f};
        }
    }
    def.points = points;
    def.links = links;
    rbl_lattice_id id = rbl_world_add_lattice(world, &def, &error);
    require(id.index);
    free(points);
    free(links);
    return id;
}

typedef struct {
    double ms, work_ms;   ///< A step.
    double link_substeps; ///< In a step.
    double bytes;
    uint32_t broken;
} measurement;

static measurement run_once(workload load, uint32_t links, double least_ms[STEPS]) {
    rbl_world *world = new_world("off");
    double empty = (double)rbl_world_memory(world).bytes;
    rbl_lattice_id id = add_cube(world, links, load == UNDAMPED ? 0 : 10, load == LANDING ? 0 : 100);
    float side = (float)cbrt(links / 6.0);
    if (load != LANDING)
        require(rbl_world_thrust(world, &(rbl_thrust_def){id, 1, {100, 100, 100}, 0.1}, &error));
    if (load == SHATTERING) {
        rbl_blast_def blast = {.position = {0.3f, 100.2f, 0.1f}, .radius = side, .damage = 30};
        require(rbl_world_blast(world, &blast, &error));
    }
    rbl_world_take_profile(world);
    measurement found = {0};
    for (int i = 0; i < STEPS; i++) {
        found.link_substeps += (double)links * rbl_world_lattice(world, id).substeps / STEPS;
        require(rbl_world_step(world, &error));
        rbl_profile profile = rbl_world_take_profile(world);
        least_ms[i] = fmin(least_ms[i], profile.cpu_ms);
        found.ms += least_ms[i] / STEPS;
        found.work_ms += (double)profile.work / 1000 / STEPS;
    }
    found.bytes = (double)rbl_world_memory(world).bytes - empty;
    found.broken = rbl_world_lattice(world, id).broken;
    rbl_world_destroy(world);
    return found;
}

/// Returns the nanoseconds for a link in a substep.
static double measure(workload load, uint32_t links) {
    double least_ms[STEPS];
    for (int i = 0; i < STEPS; i++) least_ms[i] = INFINITY;
    measurement found = {0};
    for (int run = 0; run < RUNS; run++) found = run_once(load, links, least_ms);
    double ns = 1e6 * found.ms / found.link_substeps;
    printf("  %-11s %7u %8u %9.0f %9.3f %9.3f %8.2f %7.0f\n", WORKLOAD_NAMES[load], links, found.broken,
           found.link_substeps / links, found.ms, found.work_ms, ns, found.bytes / links);
    fflush(stdout);
    return ns;
}

static void measure_rest(uint32_t links) {
    rbl_world *world = new_world("off");
    rbl_rules weightless = rbl_rules_default();
    weightless.gravity = 0;
    require(rbl_world_set_rules(world, &weightless, &error));
    rbl_lattice_id id = add_cube(world, links, 10, 0);
    while (!rbl_world_lattice(world, id).asleep && rbl_world_steps(world) < MOST_STEPS)
        require(rbl_world_step(world, &error));
    rbl_world_take_profile(world);
    take_steps(world, RESTING_STEPS);
    double ms = rbl_world_take_profile(world).cpu_ms / RESTING_STEPS;
    printf("A world with %u links at rest: %.4f ms a step, under 0.02  %s\n", links, ms, verdict(ms < 0.02));
    rbl_world_destroy(world);
}

int main(void) {
    printf("Lattices: CPU time and counted work a step, and time for a link in a substep\n");
    printf("  %-11s %7s %8s %9s %9s %9s %8s %7s\n", "", "links", "snapped", "substeps", "ms", "work ms", "ns",
           "bytes");
    for (workload load = 0; load < WORKLOADS; load++) {
        double smallest = measure(load, 1000);
        measure(load, 10000);
        double growth = measure(load, 100000) / smallest;
        // The share of links that snap differs with size, and each adds springs.
        if (load != SHATTERING)
            printf("  a link of the largest costs %.2f of one of the smallest, under %g  %s\n", growth,
                   MOST_GROWTH, verdict(growth < MOST_GROWTH));
        printf("\n");
    }
    measure_rest(100000);
    return exit_status();
}
