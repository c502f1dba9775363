/// Saving and loading against a step of the same world, and their growth with its size.
#include <limits.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "bench/targets/rig.h"

enum { BODIES = 1000, WARM_STEPS = 2, TIMED_STEPS = 4 };

static const double MOST_STEPS = 2;

/// Of the time for each part, from 10,000 parts to 100,000. What grew with the square would have 10.
static const double MOST_GROWTH = 2;

typedef enum { BOXES, CYLINDERS, ROCKS } shape_kind;

/// The least of some rounds, in milliseconds of CPU time.
typedef struct {
    double save, load, step;
    size_t bytes;
} timing;

static double cpu_ms(void) { return 1e3 * (double)clock() / CLOCKS_PER_SEC; }

/// A load makes a whole new world. The steps are those of that copy, once it has warmed up.
static timing measure(const rbl_world *world, int rounds) {
    timing best = {DBL_MAX, DBL_MAX, DBL_MAX, rbl_world_save(world, NULL, 0, &error)};
    void *data = malloc(best.bytes);
    rbl_world_def def = rbl_world_def_default();
    for (int round = 0; round < rounds; round++) {
        double start = cpu_ms();
        require(data && rbl_world_save(world, data, best.bytes, &error) == best.bytes);
        double saved = cpu_ms();
        rbl_world *copy = rbl_world_load(&def, data, best.bytes, &error);
        double loaded = cpu_ms();
        require(copy != NULL);
        take_steps(copy, WARM_STEPS);
        double warm = cpu_ms();
        take_steps(copy, TIMED_STEPS);
        best.step = fmin(best.step, (cpu_ms() - warm) / TIMED_STEPS);
        best.save = fmin(best.save, saved - start);
        best.load = fmin(best.load, loaded - saved);
        rbl_world_destroy(copy);
    }
    free(data);
    return best;
}

/// Tumbling bodies in ten layers, each an object of its own, and no two of a size.
static rbl_world *drop_bodies(shape_kind kind, int count, float height) {
    rbl_world *world = new_world("high");
    rbl_random random = {1};
    int side = (int)ceil(sqrt(count / 10.0));
    for (int i = 0; i < count; i++) {
        int x = i % side, z = i / side % side, y = i / side / side;
        rbl_object_def object = rbl_object_def_default();
        object.pose.position = rbl_vec(0.6f * (float)x, height + 0.6f * (float)y, 0.6f * (float)z);
        object.spin = rbl_scale(rbl_random_direction(&random), 2);
        rbl_part_def part = rbl_part_def_default();
        part.object = rbl_world_add_object(world, &object, &error);
        part.unbreakable = true;
        part.size = rbl_random_point(&random, (rbl_bounds){{0.25f, 0.25f, 0.25f}, {0.35f, 0.35f, 0.35f}});
        rbl_vec3 points[20];
        if (kind == CYLINDERS) {
            part.shape = RBL_SHAPE_CYLINDER;
            part.radius = 0.6f * part.size.x, part.height = part.size.y;
        } else if (kind == ROCKS) {
            part.shape = RBL_SHAPE_HULL;
            part.points = points, part.point_count = sizeof points / sizeof *points;
            for (uint32_t k = 0; k < part.point_count; k++)
                points[k] = rbl_scale(rbl_random_direction(&random), 0.28f);
        }
        require(rbl_world_add_part(world, &part, &error).index);
    }
    return world;
}

static void time_moving_bodies(void) {
    static const char *const names[] = {"boxes", "cylinders", "rocks"};
    printf("%d moving bodies, in ms, and in steps of the same world\n", BODIES);
    printf("  %-20s %6s %6s %6s %6s %6s\n", "", "awake", "kB", "step", "save", "load");
    for (int i = 0; i < 6; i++) {
        bool is_heap = i < 3;
        rbl_world *world = drop_bodies((shape_kind)(i % 3), BODIES, is_heap ? 0.4f : 100);
        take_steps(world, is_heap ? 80 : 30);
        timing t = measure(world, 40);
        printf("  %-9s %-10s %6u %6zu %6.2f %6.2f %6.2f   save %4.1f %-6s", names[i % 3],
               is_heap ? "in a heap" : "in the air", rbl_world_stats(world).awake, t.bytes / 1000, t.step,
               t.save, t.load, t.save / t.step, verdict(t.save < MOST_STEPS * t.step));
        printf(" load %4.1f %s\n", t.load / t.step, verdict(t.load < MOST_STEPS * t.step));
        rbl_world_destroy(world);
    }
}

static rbl_world *bonded_blocks(int count) {
    rbl_world *world = new_world("high");
    build_blocks(world, "brick", rbl_vec(0.4f, 0.2f, 0.2f), rbl_vec(0, 0, 0), (int[]){count / 100, 20, 5});
    return world;
}

static rbl_world *falling_boxes(int count) { return drop_bodies(BOXES, count, 100); }

static void time_growth(const char *name, rbl_world *(*build)(int count)) {
    printf("%s, in microseconds a part\n  %8s %6s %6s %6s\n", name, "parts", "bytes", "save", "load");
    double save[3], load[3];
    for (int i = 0, count = 1000; i < 3; i++, count *= 10) {
        rbl_world *world = build(count);
        take_steps(world, 2);
        timing t = measure(world, i == 2 ? 4 : 15);
        save[i] = 1e3 * t.save / count, load[i] = 1e3 * t.load / count;
        printf("  %8d %6zu %6.2f %6.2f\n", count, t.bytes / (size_t)count, save[i], load[i]);
        rbl_world_destroy(world);
    }
    printf("  growth from 10,000: save %.2f, load %.2f, under %g  %s\n", save[2] / save[1], load[2] / load[1],
           MOST_GROWTH, verdict(save[2] < MOST_GROWTH * save[1] && load[2] < MOST_GROWTH * load[1]));
}

int main(void) {
    time_moving_bodies();
    // Small worlds get memory that malloc has kept. Large ones are to as well, and not pay for new pages.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    time_growth("Bonded blocks", bonded_blocks);
    time_growth("Falling boxes", falling_boxes);
    return exit_status();
}
