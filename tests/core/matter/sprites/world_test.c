#include "tests/core/matter/sprites/art.h"

static art canvas;

/// Leaves only the left, right and top two texels of the slab: a gate, 2 m wide and high.
static rbl_sprite_def gate(void) {
    rbl_sprite_def def = art_slab(&canvas);
    for (int i = 0; i < ART_SIDE * ART_SIDE; i++)
        canvas.texels[i].covered = i / ART_SIDE < 2 || (i + 2) % ART_SIDE < 4;
    return def;
}

static rbl_ray_hit cast(const rbl_world *world, rbl_vec3 from, rbl_vec3 direction) {
    rbl_ray_hit hit;
    assert_true(rbl_world_raycast(world, &(rbl_ray){from, .direction = direction}, &hit, NULL));
    return hit;
}

static void it_stands_on_its_position_and_weighs_as_its_prisms(void **state) {
    (void)state;
    rbl_world *world = world_with("off");
    rbl_sprite_def def = gate();
    def.part.pose.position = rbl_vec(3, 0.5f, 1);
    def.part.grounded = false;
    rbl_part_id id = art_add(world, def);
    rbl_part_info part = rbl_world_part(world, id);
    double volume = (2 * 2 - 1.8 * 1.9) * 0.4;
    assert_close(part.volume, volume, 1e-4);
    assert_close(rbl_world_stats(world).mass_built, 2400 * volume, 0.1);
    rbl_bounds box = rbl_polytope_bounds(part.shape, part.pose);
    assert_close(rbl_distance(box.min, rbl_vec(2, 0.5f, 0.8f)) +
                     rbl_distance(box.max, rbl_vec(4, 2.5f, 1.2f)),
                 0, 1e-4);

    assert_true(rbl_world_push(world, &(rbl_push_def){id, .impulse = {0, part.mass, 0}}, NULL));
    assert_close(rbl_world_part(world, id).velocity.y, 1, 1e-4);
    world_run(world, 2);
    part = rbl_world_part(world, id);
    assert_true(part.asleep);
    assert_close(rbl_polytope_bounds(part.shape, part.pose).min.y, 0, 0.01);
    rbl_world_destroy(world);
}

static void view_anchor_and_rotation_place_it(void **state) {
    (void)state;
    rbl_world *world = world_with("off");
    rbl_sprite_def def = art_slab(&canvas);
    def.view = rbl_vec(0, -1, 0);
    def.anchor = &(rbl_vec3){0, 0, 0.4f};
    def.part.pose = (rbl_pose){{10, 1, 0}, rbl_quat_from_degrees(rbl_vec(0, 90, 0))};
    rbl_part_info part = rbl_world_part(world, art_add(world, def));
    // From its top left corner it runs along +x and +z, which the rotation turns to -z and +x.
    rbl_bounds box = rbl_polytope_bounds(part.shape, part.pose);
    assert_close(rbl_distance(box.min, rbl_vec(10, 1, -2)) + rbl_distance(box.max, rbl_vec(12, 1.4f, 0)), 0,
                 1e-3);
    rbl_world_destroy(world);
}

static void sprites_share_their_memory_only_if_they_are_alike(void **state) {
    (void)state;
    rbl_world *world = world_with("off");
    rbl_part_view first, other;
    rbl_world_part_view(world, art_add(world, gate()), &first);
    for (int change = 0; change < 6; change++) {
        rbl_sprite_def def = gate();
        def.part.pose.position.x = 5;
        if (change == 1) def.part.color = 0xff0000;
        if (change == 2) def.depth = 1;
        if (change == 3) canvas.texels[3].masked = true;
        if (change == 4) def.height--;
        if (change == 5) def.part.material = rbl_world_find_material(world, "foliage", NULL);
        rbl_world_part_view(world, art_add(world, def), &other);
        assert_int_equal(other.solid.skin == first.solid.skin, change == 0);
        assert_int_equal(other.solid.skin->vertices->color, change == 1 ? 0x800000 : 0x808080);
    }
    rbl_world_destroy(world);
}

static void rays_and_blasts_go_by_coverage(void **state) {
    (void)state;
    rbl_world *world = world_with("off");
    rbl_part_id id = art_add(world, gate());
    rbl_part_id behind =
        grounded_box(world, new_object(world, "box"), "steel", rbl_vec(3, 3, 1), rbl_vec(0, 1, -9));
    assert_int_equal(cast(world, rbl_vec(0, 1, 5), rbl_vec(0, 0, -1)).part.index, behind.index);
    assert_int_equal(cast(world, rbl_vec(0.95f, 1, 5), rbl_vec(0, 0, -1)).part.index, id.index);
    rbl_ray_hit lintel = cast(world, rbl_vec(0, 1, 0), rbl_vec(0, 1, 0));
    assert_close(lintel.distance, 0.9, 1e-4);
    assert_close(lintel.normal.y, -1, 1e-6);

    world_blast(world, rbl_vec(0, 0.5f, 0), 0.85f, 100);
    assert_close(rbl_world_part(world, id).health, 8, 0);
    world_blast(world, rbl_vec(0, 0.5f, 0), 1.8f, 4);
    assert_close(rbl_world_part(world, id).health, 8 - 4 * 0.75, 1e-4);
    rbl_world_destroy(world);
}

static void a_hit_shows_on_its_skin(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    rbl_part_id id = art_add(world, gate());
    world_hit(world, id, 2, rbl_vec(-5, 1, 0));
    world_run(world, 1.0 / 60);
    rbl_part_view view;
    assert_true(rbl_world_part_view(world, id, &view));
    assert_true(view.solid.skin && view.flash && view.shake.x > 0 && view.pattern.to_lattice.x.x > 0);
    assert_close(view.damage, 0.25, 1e-6);
    rbl_world_destroy(world);
}

/// From the top, rows of leaves, of bright coals, of masked dim embers, and of a faint glow that stays.
static rbl_sprite_def burning_bush(void) {
    rbl_sprite_def def = art_slab(&canvas);
    for (int i = 0; i < ART_SIDE; i++) {
        canvas.texels[i].albedo = 0x00c000 + (rbl_color)i;
        canvas.texels[i].masked = canvas.texels[2 * ART_SIDE + i].masked = true;
        canvas.texels[ART_SIDE + i].emission = 0xff9090;
        canvas.texels[2 * ART_SIDE + i].emission = canvas.texels[3 * ART_SIDE + i].emission = 0x900000;
    }
    return def;
}

static void masked_and_glowing_texels_become_leaves_and_sparks_of_their_own_colours(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    world_break(world, art_add(world, burning_bush()));
    world_drain(world);
    assert_int_equal(rbl_world_stats(world).particles, 3 * ART_SIDE);
    uint64_t leaves = 0;
    int coals = 0, embers = 0;
    for (uint32_t i = 0; i < 3 * ART_SIDE; i++) {
        rbl_particle_view particle = rbl_world_particle(world, i);
        assert_close(particle.pose.position.y, 1.95, 0.3);
        coals += particle.glow > 1 && particle.color == 0xff9090;
        embers += particle.glow > 1 && particle.color == 0x908080;
        if (particle.glow > 0) continue;
        assert_in_range(particle.color, 0x00c000, 0x00c000 + ART_SIDE - 1);
        leaves |= (uint64_t)1 << (particle.color & 63);
    }
    assert_true(coals == ART_SIDE && embers == ART_SIDE && leaves == ((uint64_t)1 << ART_SIDE) - 1);

    double volume = 0;
    for (uint32_t i = 0; i < rbl_world_stats(world).debris; i++) {
        assert_non_null(rbl_world_chunk(world, i).solid.skin);
        volume += rbl_world_chunk(world, i).volume;
    }
    assert_close(volume, 2 * 1.85 * 0.4, 1e-3);
    rbl_world_destroy(world);
}

static void a_vanishing_material_leaves_no_chunks(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    rbl_sprite_def def = art_slab(&canvas);
    def.part.material = rbl_world_find_material(world, "foliage", NULL);
    world_break(world, art_add(world, def));
    world_drain(world);
    assert_int_equal(rbl_world_stats(world).debris, 0);
    assert_int_equal(rbl_world_stats(world).particles, 400);
    rbl_world_destroy(world);
}

static rbl_world *broken_bush(const char *preset, const char *key, const char *value) {
    rbl_world *world = world_with(preset);
    if (key) world_set(world, key, value);
    art_add(world, burning_bush());
    world_blast(world, rbl_vec(0, 1, 1), 3, 20);
    return world;
}

static void presets_change_only_the_show(void **state) {
    (void)state;
    const uint32_t particles[] = {0, 0, 100, 120, 120};
    uint32_t chunks[5] = {0};
    uint64_t outcome = 0;
    for (int i = 0; rbl_preset_names[i]; i++) {
        rbl_world *world = broken_bush(rbl_preset_names[i], NULL, NULL);
        world_run(world, 0.2);
        chunks[i] = rbl_world_stats(world).debris;
        assert_int_equal(rbl_world_stats(world).particles, particles[i]);
        if (i == 0) outcome = rbl_world_hashes(world).outcome;
        assert_true(rbl_world_hashes(world).outcome == outcome);
        rbl_world_destroy(world);
    }
    assert_true(chunks[0] == 0 && chunks[1] > 10 && chunks[2] > chunks[1] && chunks[4] == chunks[2]);

    rbl_world *world = broken_bush("high", "max_debris", "5");
    world_drain(world);
    assert_int_equal(rbl_world_stats(world).debris, 5);
    rbl_world_destroy(world);
}

static void a_break_resumes_within_a_small_budget_and_is_drawn_until_it_ends(void **state) {
    (void)state;
    rbl_world *quick = broken_bush("high", "break_budget_ms", "100");
    rbl_world *slow = broken_bush("high", "break_budget_ms", "0.1");
    assert_int_equal(world_drain(quick), 1);
    rbl_part_view view;
    int steps = 0;
    for (; rbl_world_part_view(slow, (rbl_part_id){1}, &view); steps++) {
        assert_int_equal(rbl_world_stats(slow).debris, 0);
        rbl_world_take_profile(slow);
        world_run(slow, 1.0 / 60);
        assert_true(rbl_world_take_profile(slow).phase_work[RBL_PHASE_BREAK] < 200);
    }
    assert_true(steps > 10);
    assert_int_equal(rbl_world_stats(slow).debris, rbl_world_stats(quick).debris);
    for (uint32_t i = 0; i < rbl_world_stats(slow).debris; i++)
        assert_close(rbl_world_chunk(slow, i).volume, rbl_world_chunk(quick, i).volume, 0);
    rbl_world_destroy(quick);
    rbl_world_destroy(slow);
}

static void it_is_carved_whole_and_never_precut(void **state) {
    (void)state;
    rbl_world *world = world_with("off");
    rbl_part_id id = art_add(world, gate());
    rbl_error error;
    assert_false(rbl_world_precut(world, &(rbl_precut_def){id, .count = 4}, &(rbl_part_range){0}, &error));
    assert_refusal(&error, RBL_BAD_INPUT, "art/sprite/1 is a sprite");

    rbl_carve_def carve = rbl_carve_def_default();
    carve.pose.position = rbl_vec(0, 0.5f, 0);
    carve.size = rbl_vec(1.8f, 1, 1);
    assert_true(rbl_world_carve(world, &carve, NULL));
    assert_true(rbl_world_blast(world, &(rbl_blast_def){{1, 1, 0}, 0.5f, 2, .carve = true}, NULL));
    assert_close(rbl_world_part(world, id).health, 6, 1e-4);
    carve.size.x = 1.9f;
    assert_true(rbl_world_carve(world, &carve, NULL));
    assert_int_equal(rbl_world_part(world, id).state, RBL_PART_BROKEN);
    assert_int_equal(rbl_world_part_count(world), 1);
    rbl_world_destroy(world);
}

#define assert_refused(change, status, words)                          \
    do {                                                               \
        rbl_sprite_def def = art_slab(&canvas);                        \
        def.part.object = object;                                      \
        change;                                                        \
        assert_false(rbl_world_add_sprite(world, &def, &error).index); \
        assert_refusal(&error, status, words);                         \
    } while (0)

static void bad_definitions_are_refused(void **state) {
    (void)state;
    rbl_world *world = world_with("off");
    rbl_object_id object = new_object(world, "art");
    rbl_error error;
    assert_refused(def.width = 0, RBL_BAD_INPUT, "width");
    assert_refused(def.texels = NULL, RBL_BAD_INPUT, "needs texels");
    assert_refused(def.texel = NAN, RBL_BAD_INPUT, "texel");
    assert_refused(def.depth = 60, RBL_BAD_INPUT, "depth");
    assert_refused(def.view.z = 0, RBL_BAD_INPUT, "view must not be");
    assert_refused(def.anchor = &((rbl_vec3){0, 0, 50}), RBL_BAD_INPUT, "anchor");
    assert_refused(def.part.health = -1, RBL_BAD_INPUT, "health");
    assert_refused(canvas.texels[7].normal.x = NAN, RBL_BAD_INPUT, "normal");
    assert_int_equal(rbl_world_part_count(world), 0);
    rbl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_stands_on_its_position_and_weighs_as_its_prisms),
        cmocka_unit_test(view_anchor_and_rotation_place_it),
        cmocka_unit_test(sprites_share_their_memory_only_if_they_are_alike),
        cmocka_unit_test(rays_and_blasts_go_by_coverage),
        cmocka_unit_test(a_hit_shows_on_its_skin),
        cmocka_unit_test(masked_and_glowing_texels_become_leaves_and_sparks_of_their_own_colours),
        cmocka_unit_test(a_vanishing_material_leaves_no_chunks),
        cmocka_unit_test(presets_change_only_the_show),
        cmocka_unit_test(a_break_resumes_within_a_small_budget_and_is_drawn_until_it_ends),
        cmocka_unit_test(it_is_carved_whole_and_never_precut),
        cmocka_unit_test(bad_definitions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
