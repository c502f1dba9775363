#include "tests/support/saves.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#include "core/world/save.h"

saved_world save_world(const rbl_world *world) {
    rbl_error error;
    size_t size = rbl_world_save(world, NULL, 0, &error);
    assert_true(size > 0);
    saved_world saved = {malloc(size ? size : 1), size};
    assert_int_equal(rbl_world_save(world, saved.bytes, size, &error), size);
    return saved;
}

static rbl_world *load_and_free(saved_world saved, rbl_world_def def) {
    rbl_error error;
    rbl_world *copy = rbl_world_load(&def, saved.bytes, saved.size, &error);
    free(saved.bytes);
    if (copy) return copy;
    fail_msg("%s", error.message);
    abort(); // The static analyser does not know that a failure ends the test.
}

rbl_world *copy_world(const rbl_world *world) {
    return load_and_free(save_world(world), rbl_world_def_default());
}

static void change_revision(saved_world saved) {
    saved.bytes[offsetof(rbl_save_header, revision)]++;
    rbl_save_seal(saved.bytes, saved.size);
}

rbl_world *copy_world_without_caches(const rbl_world *world) {
    saved_world saved = save_world(world);
    change_revision(saved);
    return load_and_free(saved, rbl_world_def_default());
}

static void assert_same_state(const rbl_world *world, const rbl_world *copy) {
    rbl_each_module (world, each) {
        rbl_transfer_function *transfer = each->module->transfer;
        if (transfer &&
            rbl_archive_hash(transfer, each->self, RBL_SAVE_FORMAT, 0) !=
                rbl_archive_hash(transfer, copy->modules[each - world->modules].self, RBL_SAVE_FORMAT, 0))
            fail_msg("the copy's %s differ at step %u", each->module->name, rbl_world_steps(world));
    }
    assert_int_equal(rbl_world_hashes(world).state, rbl_world_hashes(copy).state);
}

void assert_copies_keep_step(rbl_world *world, uint32_t steps, uint32_t period) {
    rbl_error error;
    for (uint32_t done = 0, copies = 0; done < steps; copies++) {
        rbl_world_def def = rbl_world_def_default();
        def.threads = 1 + copies % 2;
        def.portable = copies % 3 == 1;
        rbl_world *copy = load_and_free(save_world(world), def);
        assert_same_state(world, copy);
        rbl_world_take_profile(world);
        for (uint32_t i = 0; i < period && done < steps; i++, done++) {
            assert_true(rbl_world_step(world, &error) && rbl_world_step(copy, &error));
            assert_same_state(world, copy);
            assert_int_equal(rbl_world_take_profile(world).work, rbl_world_take_profile(copy).work);
        }
        rbl_world_destroy(copy);
    }
}

static void damage(saved_world saved, rbl_random *random) {
    static const uint32_t telling[] = {0, 1, 2, 3, 64, 1000, 0xffff, 0x7fffffff, 0x80000000, 0xffffffff};
    size_t first = sizeof(rbl_save_header), room = saved.size - first - sizeof *telling;
    unsigned char *place = saved.bytes + first + rbl_random_bits(random) % room;
    uint64_t choice = rbl_random_bits(random), value = choice / 4;
    switch (choice % 4) {
    case 0: *place ^= 1u << value % 8; break;
    case 1: *place += value % 2 ? 1 : -1; break;
    case 2: memcpy(place, &telling[value % RBL_COUNT_OF(telling)], sizeof *telling); break;
    default: memmove(place, saved.bytes + first + value % room, sizeof *telling);
    }
}

static void exercise(rbl_world *world) {
    rbl_error error;
    free(save_world(world).bytes);
    rbl_world_stats(world);
    for (int i = 0; i < 2; i++) rbl_world_step(world, &error);
}

uint32_t assert_damage_is_survived(const rbl_world *world, uint64_t seed, uint32_t tries) {
    saved_world whole = save_world(world), damaged = save_world(world);
    rbl_random random = rbl_random_stream(seed, "damage");
    rbl_world_def def = rbl_world_def_default();
    def.max_memory = 4 * rbl_world_memory(world).peak_bytes;
    uint32_t loaded = 0;
    for (uint32_t i = 0; i < tries; i++) {
        memcpy(damaged.bytes, whole.bytes, whole.size);
        for (uint32_t changes = 1 + i % 3; changes--;) damage(damaged, &random);
        if (i % 4 == 3) change_revision(damaged);
        rbl_save_seal(damaged.bytes, damaged.size);
        rbl_error error = {0};
        rbl_world *copy = rbl_world_load(&def, damaged.bytes, damaged.size, &error);
        assert_true(copy || (error.status != RBL_OK && error.message[0]));
        if (copy) exercise(copy);
        loaded += copy != NULL;
        rbl_world_destroy(copy);
    }
    free(whole.bytes);
    free(damaged.bytes);
    return loaded;
}
