/// What breaking and restoring a wall costs, and whether it leaves a trace.
#include <stdio.h>

#include "bench/targets/rig.h"

enum { ROUNDS = 500, SAMPLED = 20, STEPS = 4, IDLE_STEPS = 2000, CITY_WALLS = 1000 };

static const int WALL[3] = {10, 10, 1};

static rbl_object_id build_wall(rbl_world *world, float x, float z) {
    return rbl_world_part(world,
                          build_blocks(world, "brick", rbl_vec(0.5f, 0.3f, 0.3f), rbl_vec(x, 0, z), WALL))
        .object;
}

static rbl_profile step(rbl_world *world, int count) {
    take_steps(world, count);
    return rbl_world_take_profile(world);
}

typedef struct {
    double restore_ms, wreck_ms;
    uint64_t work;
    size_t bytes;
    uint32_t ids;
} cost;

/// Means over some rounds, and the memory after them.
static cost play(rbl_world *world, rbl_object_id wall, int rounds) {
    cost sum = {0};
    for (int i = 0; i < rounds; i++) {
        rbl_carve_def cut = rbl_carve_def_default();
        cut.pose.position = rbl_vec(2.5f, 1.2f, 0);
        cut.radius = 0.7f;
        require(rbl_world_carve(world, &cut, &error));
        rbl_profile wreck = step(world, STEPS);
        require(rbl_world_restore(world, wall, &error));
        rbl_profile restore = rbl_world_take_profile(world);
        sum.wreck_ms += wreck.cpu_ms / rounds;
        sum.restore_ms += restore.cpu_ms / rounds;
        sum.work = wreck.work + restore.work;
    }
    sum.bytes = rbl_world_memory(world).bytes;
    sum.ids = rbl_world_part_count(world);
    return sum;
}

static void print_cost(const char *label, cost found) {
    printf("  %-18s %12.3f %11.3f %8llu %11zu %8u\n", label, found.wreck_ms, found.restore_ms,
           (unsigned long long)found.work, found.bytes, found.ids);
}

static void measure(int other_walls) {
    rbl_world_def def = rbl_world_def_default();
    def.max_events = 0; // They would take more rounds than the first sample has to level off.
    rbl_world *world = new_world_from(def, "high");
    rbl_object_id wall = build_wall(world, 0, 0);
    for (int i = 0; i < other_walls; i++)
        build_wall(world, 20 + 8 * (float)(i % 32), 8 * floorf((float)i / 32));
    step(world, STEPS);
    rbl_profile before = step(world, IDLE_STEPS);
    printf("A wall of 100 blocks, in a world of %u parts and %zu bytes, is carved and restored %d times\n",
           rbl_world_part_count(world), rbl_world_memory(world).bytes, ROUNDS);
    printf("  %-18s %12s %11s %8s %11s %8s\n", "rounds", "wrecking, ms", "restore, ms", "work", "bytes",
           "ids");
    cost first = play(world, wall, SAMPLED);
    play(world, wall, ROUNDS - 2 * SAMPLED);
    cost last = play(world, wall, SAMPLED);
    print_cost("the first 20", first);
    print_cost("the last 20", last);
    step(world, STEPS);
    rbl_profile after = step(world, IDLE_STEPS);
    printf("  a step at rest: %.2f us before, %.2f us after\n", before.cpu_ms * 1000 / IDLE_STEPS,
           after.cpu_ms * 1000 / IDLE_STEPS);
    printf("  the same bytes, and the same work in a round and at rest  %s\n",
           verdict(last.bytes == first.bytes && last.work == first.work && after.work == before.work));
    rbl_world_destroy(world);
}

int main(void) {
    measure(0);
    measure(CITY_WALLS - 1);
    return exit_status();
}
