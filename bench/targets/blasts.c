/// What shielding adds to a blast, and what leaks cost.
#include <stdio.h>

#include "bench/targets/rig.h"

enum { RUNS = 3, LEAKS = 100, STEPS = 240 };

/// CPU microseconds that a leaking drum may take a step.
static const double MOST_LEAK_US = 10;

typedef struct {
    const char *name;
    int counts[3];
    rbl_vec3 center;
    float damage;
    double most_us; ///< That shielding may add for each part.
} layout;

static const layout LAYOUTS[] = {
    {"a wall, face on", {100, 100, 1}, {25, 25, 5}, 4, 5},
    {"a solid that holds", {22, 22, 22}, {5.4f, 5.3f, 12}, 4, 5},
    {"a solid, blasted through", {22, 22, 22}, {5.4f, 5.3f, 12}, 2000, 25}, // A ray crosses dozens of blocks.
};

static double blast_ms(const layout *blocks, bool shielding) {
    double best = DBL_MAX;
    for (int run = 0; run < RUNS; run++) {
        rbl_world *world = new_world("off");
        build_blocks(world, "brick", rbl_vec(0.5f, 0.5f, 0.5f), rbl_vec(0, 0, 0), blocks->counts);
        rbl_world_take_profile(world);
        rbl_blast_def blast = {blocks->center, 100, blocks->damage, .shielding = shielding};
        require(rbl_world_blast(world, &blast, &error));
        best = fmin(best, rbl_world_take_profile(world).cpu_ms);
        rbl_world_destroy(world);
    }
    return best;
}

static void measure_shielding(void) {
    printf("One blast that reaches every block, in CPU ms\n");
    printf("  %-26s %7s %7s %9s %16s\n", "", "parts", "plain", "shielded", "added, us a part");
    for (const layout *blocks = LAYOUTS; blocks < LAYOUTS + sizeof LAYOUTS / sizeof *LAYOUTS; blocks++) {
        int parts = blocks->counts[0] * blocks->counts[1] * blocks->counts[2];
        double plain = blast_ms(blocks, false), shielded = blast_ms(blocks, true);
        double added = 1000 * (shielded - plain) / parts;
        printf("  %-26s %7d %7.1f %9.1f %16.2f  under %g  %s\n", blocks->name, parts, plain, shielded, added,
               blocks->most_us, verdict(added < blocks->most_us));
    }
}

static void add_drum(rbl_world *world, rbl_object_id yard, rbl_vec3 position) {
    rbl_part_def drum = rbl_part_def_default();
    drum.object = yard;
    drum.shape = RBL_SHAPE_CYLINDER;
    drum.radius = 0.3f;
    drum.height = 0.9f;
    drum.pose.position = position;
    drum.material = rbl_world_find_material(world, "steel", &error);
    drum.grounded = true;
    drum.hollow = rbl_hollow_default();
    drum.hollow.contents = rbl_builtin_fluids[0];
    require(rbl_world_add_part(world, &drum, &error).index);
}

static void measure_leaks(int drums) {
    rbl_world *world = new_world("off");
    rbl_object_def def = rbl_object_def_default();
    rbl_object_id yard = rbl_world_add_object(world, &def, &error);
    for (int i = 0; i < drums; i++) {
        int row = i / LEAKS;
        add_drum(world, yard, rbl_vec((float)(i % LEAKS), 0.45f, -3 * (float)row));
    }
    for (int i = 0; i < LEAKS; i++) {
        rbl_shoot_def shot = rbl_shoot_def_default();
        shot.from = rbl_vec((float)i, 0.6f, 0.8f);
        shot.direction = rbl_vec(0, -1, -1.5f);
        shot.energy = 3000;
        require(rbl_world_shoot(world, &shot, NULL, &error));
    }
    require(rbl_world_step(world, &error));
    rbl_world_take_profile(world);
    take_steps(world, STEPS);
    double each = 1000 * rbl_world_take_profile(world).cpu_ms / STEPS / LEAKS;
    printf("  among %-6d %5u jets %8.2f  under %g  %s\n", drums, rbl_world_leak_count(world), each,
           MOST_LEAK_US, verdict(each < MOST_LEAK_US && rbl_world_leak_count(world) >= LEAKS));
    rbl_world_destroy(world);
}

int main(void) {
    measure_shielding();
    printf("%d leaking drums, in CPU us a step for each\n", LEAKS);
    measure_leaks(LEAKS);
    measure_leaks(100 * LEAKS);
    return exit_status();
}
