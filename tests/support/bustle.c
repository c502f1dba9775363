#include "tests/support/bustle.h"

#include "tests/core/matter/sprites/art.h"

static rbl_part_id part_named(rbl_world *world, const char *name) {
    rbl_part_list found;
    assert_true(rbl_world_find_parts(world, &(rbl_part_filter){.name = name}, &found, NULL));
    return found.count ? found.items[0] : (rbl_part_id){0};
}

static rbl_part_def named_box(rbl_world *world, const char *name, const char *material, rbl_vec3 size,
                              rbl_vec3 position) {
    rbl_part_def def = box_def(new_object(world, name), size, position);
    def.name = name;
    def.material = rbl_world_find_material(world, material, NULL);
    def.grounded = true;
    return def;
}

static void add_tank(rbl_world *world, int fluid, rbl_vec3 position) {
    rbl_part_def def =
        named_box(world, rbl_builtin_fluids[fluid].name, "steel", rbl_vec(0.5f, 0.8f, 0.5f), position);
    def.hollow = rbl_hollow_default();
    def.hollow.contents = rbl_builtin_fluids[fluid];
    world_add(world, def);
}

static void build_systems(rbl_world *world) {
    world_add(world, named_box(world, "table", "concrete", rbl_vec(0.7f, 0.5f, 0.7f), rbl_vec(10, 0.25f, 0)));
    add_tank(world, 0, rbl_vec(10, 0.9f, 0));
    add_tank(world, 1, rbl_vec(14, 0.4f, 0));
    add_tank(world, 3, rbl_vec(18, 0.4f, 0));

    rbl_explosive charge = rbl_explosive_default();
    charge.radius = 1;
    charge.delay = 1;
    rbl_part_def barrel =
        named_box(world, "barrel", "wood", rbl_vec(0.3f, 0.3f, 0.3f), rbl_vec(22, 0.15f, 0));
    barrel.explosive = &charge;
    world_add(world, barrel);

    rbl_object_id pyre = new_object(world, "pyre");
    for (int i = 0; i < 4; i++)
        grounded_box(world, pyre, "wood", rbl_vec(0.004f * (float)(1 + 2 * i), 0.5f, 0.3f),
                     rbl_vec(-10 + 0.1f * (float)i, 0.25f, 0));
    grounded_box(world, pyre, "ice", rbl_vec(0.05f, 0.05f, 0.05f), rbl_vec(-10.2f, 0.3f, 0));
    world_add(world, named_box(world, "board", "wood", rbl_vec(1, 1, 0.05f), rbl_vec(-9.8f, 0.5f, -0.3f)));

    rbl_part_def post = named_box(world, "post", "wood", rbl_vec(0.1f, 1, 0.1f), rbl_vec(-20, 0.5f, 0));
    world_add(world, post);
    rbl_part_def sign = box_def(post.object, rbl_vec(0.3f, 0.2f, 0.02f), rbl_vec(-20, 0.8f, 0.06f));
    sign.name = "sign";
    sign.joint = RBL_JOINT_SCREW;
    world_add(world, sign);
}

void bustle_build(rbl_world *world) {
    rbl_rules rules = rbl_rules_default();
    rules.heat_speed = 120;
    assert_true(rbl_world_set_rules(world, &rules, NULL));
    build_hut(world);
    build_systems(world);
    static art canvas;
    rbl_sprite_def sprite = art_lumps(&canvas, 3);
    sprite.part.pose.position = rbl_vec(0, 0, -8);
    sprite.texel = 0.02f;
    sprite.depth = 0.8f;
    art_add(world, sprite);
}

static void shoot(rbl_world *world, float x, float y) {
    rbl_shoot_def def = rbl_shoot_def_default();
    def.from = rbl_vec(x, y, 3);
    def.direction = rbl_vec(0, 0, -1);
    def.energy = 3000;
    def.caliber = 0.02f;
    def.mass = 0.02f;
    assert_true(rbl_world_shoot(world, &def, NULL, NULL));
}

static void light(rbl_world *world, rbl_vec3 position, float radius, float seconds) {
    assert_true(rbl_world_heat(
        world, &(rbl_heat_def){position, radius, 1200, seconds, .flame = true, .visual = true}, NULL));
}

void bustle_act(rbl_world *world) {
    switch (rbl_world_steps(world)) {
    case 0:
        light(world, rbl_vec(-10, 0.2f, 0), 0.5f, 0.8f);
        shoot(world, 10, 0.6f);
        for (int i = 0; i < 3; i++) shoot(world, 14 + 4 * (float)i, 0.15f);
        assert_true(
            rbl_world_disassemble(world,
                                  &(rbl_disassemble_def){part_named(world, "post"), part_named(world, "sign"),
                                                         .tool = RBL_TOOL_SCREWDRIVER},
                                  NULL, NULL));
        break;
    case 3: world_break(world, part_named(world, "sprite")); break;
    case 10:
        assert_true(rbl_world_blast(world, &(rbl_blast_def){{0, 1, 1}, 2.5f, 30, .visual = true}, NULL));
        break;
    case 20: light(world, rbl_vec(14, 0.1f, 0.4f), 0.4f, 0.3f); break;
    case 30: shoot(world, 10, 0.25f); break;
    case 35:
        assert_true(rbl_world_carve(
            world, &(rbl_carve_def){{{-9.8f, 0.5f, -0.3f}, RBL_QUAT_IDENTITY}, .radius = 0.15f}, NULL));
        break;
    case 50: world_break(world, part_named(world, "water")); break;
    case 100:
        assert_true(rbl_world_extinguish(world, &(rbl_extinguish_def){{-9.7f, 0.3f, 0}, 0.1f}, NULL));
        break;
    case 110: assert_true(rbl_world_restore(world, rbl_world_find_object(world, "hut", NULL), NULL)); break;
    case 120: assert_true(rbl_world_restore(world, rbl_world_find_object(world, "pyre", NULL), NULL)); break;
    case 125: world_blast(world, rbl_vec(-1, 1, 0), 1, 30); break;
    default: break;
    }
}

void bustle_run(rbl_world *world, uint32_t until) {
    while (rbl_world_steps(world) < until) {
        bustle_act(world);
        assert_true(rbl_world_step(world, NULL));
    }
}
