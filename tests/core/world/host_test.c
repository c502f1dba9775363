/// What a host lends the core: its allocator and its job system. And the defaults that it shares with scenes.
#include <dirent.h>
#include <fenv.h>
#include <malloc.h>
#include <pthread.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "core/world/modules.h"
#include "tests/support/worlds.h"

static rbl_world *create(rbl_world_def def) {
    rbl_error error;
    rbl_world *world = rbl_world_create(&def, &error);
    assert_non_null(world);
    return world;
}

/// Enough bodies, chunks and voxels for every loop to be shared out. Destroys the world.
static rbl_hashes wreck(rbl_world *world, void (*before_the_end)(rbl_world *world)) {
    rbl_error error;
    build_hut(world);
    for (int i = 0; i < 400; i++) {
        int x = i % 10, y = i / 100, z = i / 10 % 10;
        loose_box(world, new_object(world, "crate"), "wood", rbl_vec(0.3f, 0.3f, 0.3f),
                  rbl_vec(3 + 0.31f * (float)x, 0.2f + 0.35f * (float)y, 0.31f * (float)z));
    }
    rbl_grid_def grid = rbl_grid_def_default();
    grid.size[0] = grid.size[1] = grid.size[2] = 8;
    rbl_voxel_edit_def fill = rbl_voxel_edit_def_default();
    fill.grid = rbl_world_add_grid(world, &grid, &error);
    fill.box = (rbl_voxel_box){{0, 0, 0}, {7, 7, 7}};
    fill.fills = true;
    assert_true(rbl_world_edit_voxels(world, &fill, NULL, &error));
    world_blast(world, rbl_vec(0, 1, 1), 4, 30);
    world_run(world, 0.4);
    if (before_the_end) before_the_end(world);
    rbl_hashes hashes = rbl_world_hashes(world);
    rbl_world_destroy(world);
    return hashes;
}

static void assert_usual(rbl_hashes hashes) {
    static rbl_hashes usual;
    if (!usual.state) usual = wreck(create(rbl_world_def_default()), NULL);
    assert_int_equal(hashes.outcome, usual.outcome);
    assert_int_equal(hashes.state, usual.state);
}

/// Hands out a static buffer and never reuses it. Each block's size stands before it.
static struct {
    alignas(16) char memory[256 << 20];
    size_t used, live_bytes, calls, doomed_call;
} arena;

static void *from_arena(void *context, void *block, size_t old_bytes, size_t new_bytes) {
    assert_ptr_equal(context, &arena);
    assert_int_equal(old_bytes, block ? ((size_t *)block)[-1] : 0);
    if (new_bytes && ++arena.calls == arena.doomed_call) return NULL;
    arena.live_bytes += new_bytes - old_bytes;
    if (!new_bytes) return NULL;
    char *moved = arena.memory + arena.used + 16;
    arena.used += (new_bytes + 31) / 16 * 16;
    assert_true(arena.used <= sizeof arena.memory);
    ((size_t *)moved)[-1] = new_bytes;
    memset(moved, 0xa5, new_bytes);
    return block ? memcpy(moved, block, old_bytes < new_bytes ? old_bytes : new_bytes) : moved;
}

static rbl_world_def def_with_arena(size_t doomed_call) {
    arena.used = arena.calls = 0;
    arena.doomed_call = doomed_call;
    rbl_world_def def = rbl_world_def_default();
    def.allocator = (rbl_allocator){from_arena, &arena};
    return def;
}

static size_t malloc_bytes(void) { return mallinfo2().uordblks + mallinfo2().hblkhd; }
static size_t malloc_bytes_at_first;

static void draw_and_validate(rbl_world *world) {
    rbl_error error;
    size_t calls = arena.calls;
    rbl_voxel_solids solids;
    assert_true(rbl_world_voxel_solids(world, &solids, &error));
    assert_true(arena.calls > calls);
    assert_true(rbl_world_validate(world, &error));
    assert_true(arena.live_bytes > rbl_world_memory(world).bytes);
    assert_int_equal(malloc_bytes(), malloc_bytes_at_first);
}

static void a_world_takes_all_its_memory_from_the_host_and_gives_it_back(void **state) {
    (void)state;
    malloc_bytes_at_first = malloc_bytes();
    assert_usual(wreck(create(def_with_arena(0)), draw_and_validate));
    assert_int_equal(arena.live_bytes, 0);
}

static void a_world_that_is_refused_memory_leaks_none(void **state) {
    (void)state;
    rbl_world *world = NULL;
    for (size_t call = 1; !world; call++) {
        rbl_error error = {0};
        rbl_world_def def = def_with_arena(call);
        world = rbl_world_create(&def, &error);
        if (!world) assert_non_null(strstr(error.message, "memory"));
        rbl_world_destroy(world);
        assert_int_equal(arena.live_bytes, 0);
    }
}

static void a_model_takes_its_memory_from_the_host(void **state) {
    (void)state;
    rbl_mesh_vertex vertices[4] = {[1].position.x = 1, [2].position.y = 1, [3].position.z = 1};
    rbl_mesh_triangle triangles[] = {{{0, 2, 1}, 0}, {{0, 1, 3}, 0}, {{0, 3, 2}, 0}, {{1, 2, 3}, 0}};
    rbl_model_def def = rbl_model_def_default();
    def.meshes = &(rbl_mesh){vertices, triangles, 4, 4, .fill = RBL_FILL_SOLID};
    def.paints = &(rbl_paint){.color = {1, 1, 1}};
    def.mesh_count = def.paint_count = 1;
    def.allocator = def_with_arena(0).allocator;
    size_t before = malloc_bytes();
    rbl_model *model = rbl_model_create(&def, NULL);
    assert_int_equal(model->part_count, 1);
    assert_int_equal(malloc_bytes(), before);
    assert_in_range((uintptr_t)model->parts, (uintptr_t)arena.memory, (uintptr_t)arena.memory + arena.used);
    rbl_model_destroy(model);
    assert_int_equal(arena.live_bytes, 0);
}

enum { THREADS = 3 };

static rbl_hashes wreck_with(void (*parallel_for)(void *, uint32_t, rbl_task *, void *),
                             void (*before_the_end)(rbl_world *world)) {
    uint32_t loops = 0;
    rbl_world_def def = rbl_world_def_default();
    def.threads = THREADS;
    def.scheduler = (rbl_scheduler){parallel_for, &loops};
    rbl_hashes hashes = wreck(create(def), before_the_end);
    assert_true(loops > 20);
    return hashes;
}

static void run_backwards(void *loops, uint32_t count, rbl_task *task, void *data) {
    assert_in_range(count, 2, THREADS);
    ++*(uint32_t *)loops;
    while (count--) task(data, count);
}

static int count_threads(void) {
    int count = 0;
    DIR *folder = opendir("/proc/self/task");
    assert_non_null(folder);
    for (const struct dirent *entry; (entry = readdir(folder));) count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

static int threads_at_first;

static void assert_no_new_thread(rbl_world *world) {
    (void)world;
    assert_int_equal(count_threads(), threads_at_first);
}

static void tasks_run_backwards_give_the_same_bits_and_start_no_thread(void **state) {
    (void)state;
    threads_at_first = count_threads();
    assert_usual(wreck_with(run_backwards, assert_no_new_thread));
}

typedef struct {
    rbl_task *task;
    void *data;
    uint32_t index;
    int rounding_after;
    pthread_t thread;
} errand;

static void *run_errand(void *context) {
    errand *self = context;
    fesetround(FE_UPWARD);
    self->task(self->data, self->index);
    self->rounding_after = fegetround();
    return NULL;
}

static void run_on_new_threads(void *loops, uint32_t count, rbl_task *task, void *data) {
    ++*(uint32_t *)loops;
    errand errands[THREADS];
    for (uint32_t i = 0; i < count; i++) {
        errands[i] = (errand){task, data, .index = i};
        assert_int_equal(pthread_create(&errands[i].thread, NULL, run_errand, &errands[i]), 0);
    }
    for (uint32_t i = 0; i < count; i++) {
        pthread_join(errands[i].thread, NULL);
        assert_int_equal(errands[i].rounding_after, FE_UPWARD);
    }
}

static void foreign_threads_that_round_otherwise_give_the_same_bits(void **state) {
    (void)state;
    assert_usual(wreck_with(run_on_new_threads, NULL));
}

static float health_behind_a_wall(rbl_blast_def blast) {
    rbl_world *world = world_with("off");
    grounded_box(world, new_object(world, "wall"), "steel", rbl_vec(0.5f, 4, 4), rbl_vec(1, 2, 0));
    rbl_part_id post =
        grounded_box(world, new_object(world, "post"), "steel", rbl_vec(0.2f, 2, 0.2f), rbl_vec(2, 1, 0));
    blast.position = rbl_vec(0, 1, 0);
    assert_true(rbl_world_blast(world, &blast, NULL));
    float health = rbl_world_part(world, post).health;
    rbl_world_destroy(world);
    return health;
}

static void only_tnt_is_shielded_unless_the_host_says(void **state) {
    (void)state;
    for (int has_tnt = 0; has_tnt <= 1; has_tnt++) {
        rbl_blast_def usual = rbl_blast_def_default();
        usual.tnt = has_tnt ? 0.1f : 0;
        rbl_blast_def open = usual, shielded = usual;
        open.shielding = false;
        shielded.shielding = true;
        assert_true(health_behind_a_wall(open) < health_behind_a_wall(shielded));
        assert_true(health_behind_a_wall(usual) == health_behind_a_wall(has_tnt ? shielded : open));
    }
}

static void a_container_is_empty_until_it_is_given_contents(void **state) {
    (void)state;
    rbl_world *world = world_with("off");
    rbl_part_def drum = box_def(new_object(world, "drum"), rbl_vec(1, 1, 1), rbl_vec(0, 0.5f, 0));
    drum.hollow = rbl_hollow_default();
    rbl_container_info info;
    assert_true(rbl_world_container(world, world_add(world, drum), &info) && info.liters == 0);
    rbl_error error;
    drum.pose.position.x = 2;
    drum.hollow.fill = 0.5f;
    assert_int_equal(rbl_world_add_part(world, &drum, &error).index, 0);
    assert_refusal(&error, RBL_BAD_INPUT, "fill goes with contents");
    drum.hollow.contents = rbl_builtin_fluids[0];
    assert_true(rbl_world_container(world, world_add(world, drum), &info));
    assert_close(info.liters, info.capacity / 2, 0.01);
    rbl_world_destroy(world);
}

static void the_library_has_the_version_of_its_headers(void **state) {
    (void)state;
    assert_string_equal(rbl_version(), RBL_VERSION);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_takes_all_its_memory_from_the_host_and_gives_it_back),
        cmocka_unit_test(a_world_that_is_refused_memory_leaks_none),
        cmocka_unit_test(a_model_takes_its_memory_from_the_host),
        cmocka_unit_test(tasks_run_backwards_give_the_same_bits_and_start_no_thread),
        cmocka_unit_test(foreign_threads_that_round_otherwise_give_the_same_bits),
        cmocka_unit_test(only_tnt_is_shielded_unless_the_host_says),
        cmocka_unit_test(a_container_is_empty_until_it_is_given_contents),
        cmocka_unit_test(the_library_has_the_version_of_its_headers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
