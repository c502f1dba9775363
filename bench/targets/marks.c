/// What a full pool of marks adds to a picture, and what one mark costs to make.
#include <stdio.h>

#include "bench/process/clock.h"
#include "bench/targets/rig.h"
#include "core/world/world.h"
#include "render-headless/renderer.h"

enum { MARKS = 600, COLUMNS = 7, ROWS = 4, ROUNDS = 9 };

typedef struct {
    const char *name, *material;
    rbl_event_type type;
    float radius, depth;
} trial;

static const trial TRIALS[] = {
    {"holes in concrete", "concrete", RBL_EVENT_HOLE, 0.0045f, 0.05f},
    {"holes in glass", "glass", RBL_EVENT_HOLE, 0.0045f, 0.05f},
    {"dents 16 by 1 cm", "steel", RBL_EVENT_DENT, 0.08f, 0.01f},
    {"dents 16 by 4 cm", "steel", RBL_EVENT_DENT, 0.08f, 0.04f},
    {"patches 16 cm wide", "brick", RBL_EVENT_SPALL, 0.08f, 0},
};

static bool emit(rbl_world *world, const void *event, void *result, rbl_error *failure) {
    (void)result, (void)failure;
    rbl_emit(&world->context, *(const rbl_event *)event);
    return true;
}

static rbl_world *build_wall(const trial *kind) {
    rbl_world *world = new_world("high");
    build_blocks(world, kind->material, rbl_vec(1, 1, 0.1f), rbl_vec(0, 0, 0), (int[]){COLUMNS, ROWS, 1});
    return world;
}

/// Returns the microseconds that each took.
static double fill_pool(rbl_world *world, const trial *kind) {
    rbl_random random = {1};
    rbl_world_take_profile(world);
    for (uint32_t i = 0; rbl_world_stats(world).marks < MARKS; i++) {
        rbl_event event = {kind->type, .part = {1 + i % (COLUMNS * ROWS)}, .normal = {0, 0, 1},
                           .radius = kind->radius, .depth = kind->depth};
        rbl_vec3 offset = rbl_random_point(&random, (rbl_bounds){{-0.5f, -0.5f, 0.05f}, {0.5f, 0.5f, 0.05f}});
        event.position = rbl_add(rbl_world_part(world, event.part).position, offset);
        require(rbl_world_measure(world, RBL_PHASE_FRACTURE, emit, &event, NULL, &error));
    }
    return 1000 * rbl_world_take_profile(world).cpu_ms / MARKS;
}

static double draw_cpu_ms(renderer *artist, const rbl_world *world) {
    rbl_shot shot = {rbl_camera_default(), 1280, 720, .view = RBL_VIEW_SHADED};
    shot.camera.target = rbl_bounds_center(rbl_world_built_bounds(world));
    shot.camera.position = rbl_add(shot.camera.target, rbl_vec(0.5f, 0, 5.5f));
    image picture;
    double start_ms = clock_cpu_ms();
    require(renderer_draw(artist, world, &shot, &picture, &error));
    image_free(&picture);
    return clock_cpu_ms() - start_ms;
}

int main(void) {
    renderer *artist = renderer_create(&error);
    require(artist);
    printf("%d marks on a wall that fills a picture of 1280x720, under `high`: CPU ms, the least of %d\n",
           MARKS, ROUNDS);
    printf("  %-20s %8s %8s %10s\n", "", "without", "with", "us a mark");
    for (const trial *kind = TRIALS; kind < TRIALS + sizeof TRIALS / sizeof *TRIALS; kind++) {
        rbl_world *worlds[] = {build_wall(kind), build_wall(kind)};
        double making = fill_pool(worlds[1], kind), least[] = {DBL_MAX, DBL_MAX};
        for (int i = 0; i < 2 * ROUNDS; i++)
            least[i % 2] = fmin(least[i % 2], draw_cpu_ms(artist, worlds[i % 2]));
        printf("  %-20s %8.1f %8.1f %10.1f\n", kind->name, least[0], least[1], making);
        for (int i = 0; i < 2; i++) rbl_world_destroy(worlds[i]);
    }
    renderer_destroy(artist);
    return exit_status();
}
