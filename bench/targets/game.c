/// What a game pays as it runs: for the list of changes in a world at rest, and for projectiles without end.
#include <stdio.h>

#include "bench/process/clock.h"
#include "bench/targets/rig.h"

enum { FRAMES = 1000, PROJECTILES = 100000, FLIGHT_STEPS = 10, REPORTS = 5 };

static void time_resting_changes(void) {
    rbl_world *world = new_world("high");
    build_blocks(world, "concrete", rbl_vec(1, 1, 1), rbl_vec(0, 0, 0), (int[]){100, 10, 100});
    rbl_changes changes;
    take_steps(world, 1);
    require(rbl_world_take_changes(world, &changes, &error));

    double began = clock_seconds();
    rbl_part_view view;
    for (rbl_part_id id = {1}; id.index <= rbl_world_part_count(world); id.index++)
        rbl_world_part_view(world, id, &view);
    double polled = clock_seconds() - began, listed = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        take_steps(world, 1);
        began = clock_seconds();
        require(rbl_world_take_changes(world, &changes, &error));
        listed += (clock_seconds() - began) / FRAMES;
    }
    printf("A frame of %u resting parts\n", rbl_world_part_count(world));
    printf("  looking at each part  %8.3f ms\n", 1e3 * polled);
    printf("  the list of changes   %8.3f us  under 1 us  %s\n", 1e6 * listed, verdict(listed < 1e-6));
    rbl_world_destroy(world);
}

static rbl_object_id fire(rbl_world *world) {
    rbl_object_def object = rbl_object_def_default();
    object.name = "shell";
    object.pose.position = rbl_vec(0, 10, 0);
    object.velocity = rbl_vec(50, 0, 0);
    rbl_part_def part = rbl_part_def_default();
    part.object = rbl_world_add_object(world, &object, &error);
    part.size = rbl_vec(0.1f, 0.1f, 0.1f);
    require(part.object.index && rbl_world_add_part(world, &part, &error).index);
    return part.object;
}

static double hash_ms(const rbl_world *world) {
    double best = INFINITY;
    for (int i = 0; i < 5; i++) {
        double began = clock_seconds();
        rbl_world_hashes(world);
        best = fmin(best, 1e3 * (clock_seconds() - began));
    }
    return best;
}

static void measure_projectiles(void) {
    rbl_world *world = new_world("high");
    rbl_object_id flying[FLIGHT_STEPS] = {0};
    size_t first = 0;
    printf("A projectile a step, each removed after %d\n", FLIGHT_STEPS);
    for (int i = 1; i <= PROJECTILES; i++) {
        rbl_object_id *oldest = &flying[i % FLIGHT_STEPS];
        require(!oldest->index || rbl_world_remove(world, *oldest, &error));
        *oldest = fire(world);
        take_steps(world, 1);
        if (i % (PROJECTILES / REPORTS)) continue;
        size_t bytes = rbl_world_memory(world).bytes;
        if (!first) first = bytes;
        printf("  after %6d  %6.3f MB  a hash takes %.2f ms\n", i, (double)bytes / 1e6, hash_ms(world));
    }
    double growth = (double)rbl_world_memory(world).bytes / (double)first;
    printf("  the last against the first  %.3f  under 1.01  %s\n", growth, verdict(growth < 1.01));
    rbl_world_destroy(world);
}

int main(void) {
    time_resting_changes();
    measure_projectiles();
    return exit_status();
}
