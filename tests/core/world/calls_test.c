/// Random calls in any order, as a game might make them, with a save, a query or a refusal between any two.
#include <stdlib.h>
#include <string.h>

#include "core/world/save.h"
#include "tests/core/matter/sprites/art.h"
#include "tests/support/mirror.h"
#include "tests/support/saves.h"
#include "tests/support/worlds.h"

enum { CALLS = 200 };

/// Copies of one player make the same calls on worlds with the same outcome.
typedef struct {
    rbl_random random;
    rbl_object_id newest;
    rbl_error error;
} player;

static uint32_t below(player *self, uint32_t limit) {
    return limit ? (uint32_t)(rbl_random_bits(&self->random) % limit) : 0;
}

static float up_to(player *self, float limit) { return limit * (float)(1 + below(self, 1000)) / 1000; }

static rbl_vec3 any_point(player *self) {
    float x = up_to(self, 3), y = up_to(self, 1.5f), z = up_to(self, 3);
    return rbl_vec(x, y, z);
}

/// Mostly one that is there.
static rbl_part_id any_part(player *self, const rbl_world *world) {
    rbl_part_id part = {0};
    for (int i = 0; i < 6 && (!i || rbl_world_part(world, part).state > RBL_PART_LOOSE); i++)
        part.index = 1 + below(self, rbl_world_part_count(world));
    return part;
}

static void add_part(player *self, rbl_world *world) {
    static const char *const materials[] = {"concrete", "wood", "steel", "glass", "ice", "brick"};
    static const rbl_skin_vertex vertices[] = {
        {{0, 0, 0}, {0, 0, 1}, 0, 0}, {{0.1f, 0, 0}, {0, 0, 1}, 0, 0}, {{0, 0.1f, 0}, {0, 0, 1}, 0, 0}};
    static const uint32_t corners[] = {0, 1, 2};
    static const rbl_skin skin = {vertices, corners, 3, 1, false};
    uint32_t storey = rbl_world_object(world, self->newest).parts_added;
    rbl_part_def def = box_def(self->newest, rbl_vec(0.6f, 0.4f, up_to(self, 0.3f) + 0.01f),
                               rbl_vec(0, 0.2f + 0.4f * (float)storey, 0));
    def.name = storey % 2 ? "odd" : "even";
    def.material = rbl_world_find_material(world, materials[below(self, 6)], NULL);
    def.grounded = !storey && below(self, 3);
    def.joint = below(self, 2) ? RBL_JOINT_SCREW : RBL_JOINT_RIGID;
    rbl_explosive charge = rbl_explosive_default();
    charge.radius = 0.7f;
    charge.delay = 0.1f;
    switch (below(self, 8)) {
    case 0: def.explosive = &charge; break;
    case 1: def.layers.coat.present = def.layers.rebar.present = true; break;
    case 2: def.skin = &skin; break;
    case 3:
        def.hollow = rbl_hollow_default();
        def.hollow.contents = rbl_builtin_fluids[below(self, 4)];
        break;
    case 4:
        if (below(self, 3)) break;
        static art canvas;
        rbl_sprite_def sprite = art_lumps(&canvas, below(self, 2));
        sprite.part = def;
        sprite.texel = 0.01f;
        rbl_world_add_sprite(world, &sprite, &self->error);
        return;
    default: break;
    }
    rbl_world_add_part(world, &def, &self->error);
}

static void add_object(player *self, rbl_world *world) {
    rbl_object_def def = rbl_object_def_default();
    def.pose.position = any_point(self);
    def.pose.position.y = below(self, 4) ? 0 : 1;
    def.stress = below(self, 3);
    def.soil = below(self, 3);
    self->newest = rbl_world_add_object(world, &def, &self->error);
    for (uint32_t parts = below(self, 4); parts--;) add_part(self, world);
}

/// Has the next step forget every object that was made in play and has been removed.
static void crowd_out(player *self, rbl_world *world) {
    rbl_object_def def = rbl_object_def_default();
    for (int i = 0; rbl_world_steps(world) && i < RBL_REMOVED_OBJECTS_KEPT; i++)
        rbl_world_remove(world, rbl_world_add_object(world, &def, &self->error), &self->error);
}

static void add_grid(player *self, rbl_world *world) {
    rbl_grid_def def = rbl_grid_def_default();
    def.size[0] = def.size[1] = def.size[2] = 6;
    def.position = any_point(self);
    def.position.y = 0;
    def.rubble = below(self, 2);
    rbl_voxel_edit_def fill = rbl_voxel_edit_def_default();
    fill.grid = rbl_world_add_grid(world, &def, &self->error);
    fill.box = (rbl_voxel_box){{0, (int32_t)below(self, 2), 0}, {2, 5, 2}};
    fill.fills = true;
    rbl_world_edit_voxels(world, &fill, NULL, &self->error);
}

static void add_lattice(player *self, rbl_world *world) {
    rbl_link_def link = rbl_link_def_default();
    link.a = 1;
    link.b = 2;
    rbl_lattice_def def = rbl_lattice_def_default();
    def.pose.position = any_point(self);
    def.points = (rbl_point_def[]){{{0, 0, 0}, 1, false}, {{0.3f, 0, 0}, 1, below(self, 2)}};
    def.links = &link;
    def.point_count = 2;
    def.link_count = 1;
    rbl_world_add_lattice(world, &def, &self->error);
}

static void change_rules(player *self, rbl_world *world) {
    rbl_rules rules = *rbl_world_rules(world);
    rules.heat_speed = 1000;
    rules.stress = below(self, 2);
    static const float heights[] = {0, 0.1f, -0.2f, 0};
    rules.ground =
        (rbl_ground_def){true, {0}, below(self, 2) ? heights : NULL, 2, 2, 4, .soft = below(self, 2)};
    rules.ambient = up_to(self, 40);
    rules.rate = below(self, 2) ? 30 : 60;
    rules.seed++;
    rbl_world_set_rules(world, &rules, &self->error);
}

/// Makes one call, or a few that build. Returns true if that was a single call, and was refused.
static bool play(player *self, rbl_world *world) {
    rbl_error *error = &self->error;
    *error = (rbl_error){0};
    rbl_part_id part = any_part(self, world), other = part;
    rbl_world_neighbours(world, part, &other, 1);
    rbl_object_id object =
        rbl_world_part(world, (rbl_part_id){1 + below(self, rbl_world_part_count(world))}).object;
    rbl_vec3 at = rbl_world_part(world, part).position, point = any_point(self);
    rbl_pose pose = {at, RBL_QUAT_IDENTITY};
    float size = up_to(self, 1);
    uint32_t choice = below(self, 40);
    bool flag = below(self, 2);
    rbl_swing_def swing = {part, flag ? RBL_BLOW_BLUNT : RBL_BLOW_SLASH, 2000 * size, 0.08f, .mass = 2};
    rbl_shoot_def shot = {rbl_add(at, rbl_vec(0, 0, 1)), {0, 0, -1}, 3000 * size, .caliber = 0.02f};
    rbl_blast_def blast = {point, 1 + size, 12, .fireball = size, .carve = flag, .visual = true};
    switch (choice) {
    case 0:
    case 1:
    case 2:
    case 3: add_object(self, world); break;
    case 4: add_part(self, world); break;
    case 5: rbl_world_precut(world, &(rbl_precut_def){part, .count = 3}, &(rbl_part_range){0}, error); break;
    case 6: rbl_world_hit(world, &(rbl_hit_def){part, 6 * size, flag, point}, error); break;
    case 7: rbl_world_carve(world, &(rbl_carve_def){pose, .size = {0.1f, size, 1}}, error); break;
    case 8: rbl_world_break(world, part, error); break;
    case 9: rbl_world_push(world, &(rbl_push_def){part, .impulse = rbl_scale(point, 50)}, error); break;
    case 10: rbl_world_blast(world, &blast, error); break;
    case 11: rbl_world_shoot(world, &shot, NULL, error); break;
    case 12: rbl_world_swing(world, &swing, error); break;
    case 13: rbl_world_heat(world, &(rbl_heat_def){at, size, 1500, 0.2f, flag, true}, error); break;
    case 14: rbl_world_extinguish(world, &(rbl_extinguish_def){at, size}, error); break;
    case 15: rbl_world_join(world, &(rbl_join_def){part, other, RBL_JOINT_SCREW}, error); break;
    case 16:
        rbl_world_disassemble(world, &(rbl_disassemble_def){part, other, RBL_TOOL_DRILL, size / 4}, NULL,
                              error);
        break;
    case 17: rbl_world_release(world, &(rbl_release_def){object, .velocity = point}, error); break;
    case 18: rbl_world_move(world, &(rbl_move_def){object, pose, true, flag}, error); break;
    case 19:
    case 20: rbl_world_remove(world, object, error); break;
    case 21: rbl_world_restore(world, object, error); break;
    case 22: change_rules(self, world); break;
    case 23:
        if (size < 0.3f) crowd_out(self, world);
        break;
    case 24:
        if (size < 0.5f) (flag ? add_grid : add_lattice)(self, world);
        break;
    case 25:
        rbl_world_add_life_rule(world, &(rbl_life_rule){object, .max_size = 1, .seconds = size}, error);
        break;
    case 26: rbl_world_thrust(world, &(rbl_thrust_def){{1}, 1, point, size}, error); break;
    case 27: rbl_world_pin(world, &(rbl_pin_def){{1}, 2, flag}, error); break;
    case 28: rbl_world_hit_voxels(world, &(rbl_voxel_hit_def){{1}, point, 20 * size}, error); break;
    case 29:
        rbl_world_add_constraint(
            world,
            &(rbl_constraint_def){RBL_CONSTRAINT_BALL, part, flag ? other : (rbl_part_id){0}, .position = at},
            NULL, error);
        break;
    default: rbl_world_step(world, error);
    }
    return choice > 3 && error->status != RBL_OK;
}

static void change_quality(player *self, rbl_world *world) {
    rbl_settings settings;
    assert_true(rbl_settings_preset(&settings, rbl_preset_names[below(self, 3)], NULL));
    settings.debris = below(self, 4);
    if (below(self, 2)) settings.max_debris = settings.max_marks = settings.max_particles = below(self, 20);
    rbl_world_set_settings(world, &settings, &self->error);
}

static void ask_everything(rbl_world *world) {
    rbl_world_take_changes(world, &(rbl_changes){0}, NULL);
    rbl_world_events(world, &(uint64_t){0});
    rbl_world_voxel_solids(world, &(rbl_voxel_solids){0}, NULL);
    rbl_world_find_parts(world, &(rbl_part_filter){.name = "odd"}, &(rbl_part_list){0}, NULL);
    rbl_world_raycast(world, &(rbl_ray){{0, 0.3f, 0}, .direction = {1, 0, 1}}, &(rbl_ray_hit){0}, NULL);
    rbl_world_stats(world);
    for (uint32_t i = 0; i < rbl_world_constraint_count(world); i++) rbl_world_constraint_at(world, i);
    for (rbl_part_id part = {1}; part.index <= rbl_world_part_count(world); part.index++) {
        rbl_world_part_view(world, part, &(rbl_part_view){0});
        rbl_world_part_heat(world, part);
        rbl_world_part_hash(world, part);
        rbl_world_scars(world, part);
        rbl_world_settlement(world, rbl_world_part(world, part).object);
        rbl_world_container(world, part, &(rbl_container_info){0});
        rbl_world_bond(world, part, (rbl_part_id){part.index - 1}, &(rbl_bond_info){0});
    }
}

/// $SEEDS asks for a longer search.
static uint32_t last_seed(void) {
    const char *asked = getenv("SEEDS");
    return asked ? (uint32_t)strtoul(asked, NULL, 10) : 3;
}

static player new_player(uint32_t seed, const char *purpose) {
    return (player){.random = rbl_random_stream(seed, purpose)};
}

static void assert_same_state(const rbl_world *world, const rbl_world *copy, uint32_t seed, int call) {
    rbl_each_module (world, each) {
        rbl_transfer_function *transfer = each->module->transfer;
        void *other = copy->modules[each - world->modules].self;
        if (transfer && rbl_archive_hash(transfer, each->self, RBL_SAVE_FORMAT, 0) !=
                            rbl_archive_hash(transfer, other, RBL_SAVE_FORMAT, 0))
            fail_msg("seed %u, call %d: the %s differ", seed, call, each->module->name);
    }
}

static void a_world_that_is_reloaded_and_asked_after_every_call_goes_on_the_same(void **state) {
    (void)state;
    for (uint32_t seed = 1; seed <= last_seed(); seed++) {
        rbl_world *worlds[] = {world_with("high"), world_with("high")};
        player players[] = {new_player(seed, "calls"), new_player(seed, "calls")};
        for (int call = 0; call < CALLS; call++) {
            for (int i = 0; call % 23 == 22 && i < 2; i++) change_quality(&players[i], worlds[i]);
            if (play(&players[0], worlds[0])) assert_same_state(worlds[0], worlds[1], seed, call);
            play(&players[1], worlds[1]);
            assert_string_equal(players[0].error.message, players[1].error.message);
            rbl_world *copy = copy_world(worlds[1]);
            rbl_world_destroy(worlds[1]);
            worlds[1] = copy;
            ask_everything(copy);
            assert_same_state(worlds[0], copy, seed, call);
            if (call % 10) continue;
            copy = copy_world_without_caches(copy);
            assert_int_equal(rbl_world_hashes(copy).outcome, rbl_world_hashes(worlds[0]).outcome);
            assert_true(rbl_world_step(copy, NULL));
            rbl_world_destroy(copy);
        }
        for (int i = 0; i < 2; i++) rbl_world_destroy(worlds[i]);
    }
}

static void the_quality_changes_no_outcome_and_the_list_of_changes_misses_nothing(void **state) {
    (void)state;
    for (uint32_t seed = 1; seed <= last_seed(); seed++) {
        rbl_world *worlds[] = {world_with("low"), world_with("high")};
        player players[] = {new_player(seed, "calls"), new_player(seed, "calls")},
               menu = new_player(seed, "menu");
        mirror drawn = {0};
        for (int call = 0; call < 2 * CALLS; call++) {
            for (int i = 0; i < 2; i++) play(&players[i], worlds[i]);
            if (!below(&menu, 15)) change_quality(&menu, worlds[1]);
            const char *fault = below(&menu, 1 + seed % 8) ? NULL : mirror_follow(&drawn, worlds[1]);
            if (rbl_world_hashes(worlds[0]).outcome != rbl_world_hashes(worlds[1]).outcome)
                fault = "the outcomes differ";
            if (fault) fail_msg("seed %u, call %d: %s", seed, call, fault);
        }
        mirror_free(&drawn);
        for (int i = 0; i < 2; i++) rbl_world_destroy(worlds[i]);
    }
}

typedef struct {
    size_t live_bytes, calls, doomed_call;
} ledger;

static void *lend(void *context, void *block, size_t old_bytes, size_t new_bytes) {
    ledger *lent = context;
    if (new_bytes && ++lent->calls == lent->doomed_call) return NULL;
    lent->live_bytes += new_bytes - old_bytes;
    if (new_bytes) return realloc(block, new_bytes);
    free(block);
    return NULL;
}

static bool has_refused(const ledger *lent) { return lent->doomed_call && lent->calls >= lent->doomed_call; }

/// Plays, draws and rolls back until the allocator fails. Returns how many allocations were asked for.
static size_t play_until_refused(uint32_t seed, size_t doomed_call) {
    ledger lent = {.doomed_call = doomed_call};
    rbl_world_def def = rbl_world_def_default();
    def.allocator = (rbl_allocator){lend, &lent};
    player self = new_player(seed, "calls");
    rbl_world *world = rbl_world_create(&def, &self.error);
    for (int call = 1; call <= CALLS / 2 && !has_refused(&lent); call++) {
        play(&self, world);
        rbl_world_take_changes(world, &(rbl_changes){0}, &self.error);
        if (call % 40 || has_refused(&lent)) continue;
        saved_world saved = save_world(world);
        rbl_world_destroy(world);
        world = rbl_world_load(&def, saved.bytes, saved.size, &self.error);
        free(saved.bytes);
    }
    // A validator's scratch is no part of the world, and a step that cannot have it goes unchecked.
    if (has_refused(&lent) && !RBL_IS_VALIDATING) assert_non_null(strstr(self.error.message, "memory"));
    rbl_world_destroy(world);
    assert_int_equal(lent.live_bytes, 0);
    return lent.calls;
}

static void an_allocator_may_fail_at_any_call(void **state) {
    (void)state;
    for (uint32_t seed = 1; seed <= last_seed(); seed++) {
        size_t calls = play_until_refused(seed, 0);
        for (size_t i = 1; i < 12; i++) play_until_refused(seed, calls * i / 12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_that_is_reloaded_and_asked_after_every_call_goes_on_the_same),
        cmocka_unit_test(the_quality_changes_no_outcome_and_the_list_of_changes_misses_nothing),
        cmocka_unit_test(an_allocator_may_fail_at_any_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
