/// Saved worlds of every format must load in every later release, and hold what they held.
///
/// When RBL_SAVE_FORMAT goes up, run this with RECORD=1 to add a sample of the new format. If an old sample
/// is refused although the format is the same, its caches have changed, and RBL_SIMULATION_REVISION must go
/// up.
#include <stdio.h>
#include <stdlib.h>

#include "core/world/save.h"
#include "reports/io/files.h"
#include "tests/lua/stage.h"
#include "tests/support/saves.h"

static const char *sample_path(const char *name) {
    return pool_format(&scratch_memory, "%s/tests/core/save/samples/%s", getenv("PROJECT"), name);
}

static const char *path_of_format(int format, const char *extension) {
    return sample_path(pool_format(&scratch_memory, "format-%d.%s", format, extension));
}

#define say(lines, ...) list_add(&scratch_memory, lines, pool_format(&scratch_memory, __VA_ARGS__))

static void describe_part(text_list *lines, const rbl_world *world, rbl_part_id id) {
    rbl_part_info part = rbl_world_part(world, id);
    say(lines, "%s: %s %s, %.3g hit points, %.4g kg, %.0f C, at %.3f %.3f %.3f, %.2f m/s", part.path,
        rbl_part_state_names[part.state], rbl_world_material(world, part.material)->name, part.health,
        part.mass, rbl_world_part_heat(world, id).temperature, part.position.x, part.position.y,
        part.position.z, rbl_length(part.velocity));
    rbl_container_info container;
    if (rbl_world_container(world, id, &container))
        say(lines, "  %.2f liters, %u holes", container.liters, container.holes);
    double due;
    if (rbl_world_fuse(world, id, &due)) say(lines, "  explodes at %.2f s", due);
    if (rbl_world_is_sprite(world, id)) say(lines, "  a sprite of %.4g m3", part.volume);
}

static const char *describe(const rbl_world *world) {
    text_list lines = {0};
    rbl_stats stats = rbl_world_stats(world);
    uint64_t events = 0;
    rbl_world_events(world, &events);
    say(&lines, "%g s, %u events, %u bonds, %u bodies, %.1f kg lost", rbl_world_time(world), (unsigned)events,
        stats.bonds, stats.bodies, stats.mass_lost);
    say(&lines, "%u chunks, %u particles, %u marks, %u pools, %u burning", stats.debris, stats.particles,
        stats.marks, rbl_world_pool_count(world), rbl_world_burning_parts(world).count);
    rbl_grid_info grid = rbl_world_grid(world, (rbl_grid_id){1});
    say(&lines, "%u voxels, and %u falling", (unsigned)grid.count, (unsigned)grid.falling);
    say(&lines, "the chain ends at a height of %.3f m",
        rbl_world_lattice_point(world, (rbl_lattice_id){1}, 2).position.y);
    say(&lines, "the keep has sunk %.2f mm",
        1e3 * rbl_world_settlement(world, rbl_world_find_object(world, "keep", NULL)).depth);
    for (rbl_part_id id = {1}; id.index <= rbl_world_part_count(world); id.index++)
        describe_part(&lines, world, id);
    say(&lines, "%s", "");
    return text_join(&scratch_memory, &lines, "\n");
}

static void record(void) {
    stage.def.sets = STRINGS("max_debris=20", "max_particles=20");
    assert_int_equal(stage_play_file(sample_path("scene.lua")), RBL_OK);
    saved_world saved = save_world(script_world(stage.script));
    FILE *file = fopen(path_of_format(RBL_SAVE_FORMAT, "bin"), "wbx");
    assert_true(file && fwrite(saved.bytes, saved.size, 1, file) == 1 && fclose(file) == 0);
    write_text(path_of_format(RBL_SAVE_FORMAT, "txt"), describe(script_world(stage.script)));
    free(saved.bytes);
}

static void every_format_loads_whole_and_goes_on(void **state) {
    (void)state;
    if (getenv("RECORD")) record();
    for (int format = 1; format <= RBL_SAVE_FORMAT; format++) {
        rbl_error error;
        file_content sample;
        rbl_world_def def = rbl_world_def_default();
        assert_true(file_read(&scratch_memory, path_of_format(format, "bin"), &sample, &error));
        rbl_world *world = rbl_world_load(&def, sample.bytes, sample.size, &error);
        if (!world) fail_msg("format %d: %s", format, error.message);
        rbl_world *rebuilt = copy_world_without_caches(world);
        assert_string_equal(describe(world), read_text(path_of_format(format, "txt")));
        assert_string_equal(describe(rebuilt), describe(world));
        assert_copies_keep_step(rebuilt, 20, 10);
        rbl_world_destroy(world);
        rbl_world_destroy(rebuilt);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {stage_test(every_format_loads_whole_and_goes_on)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
