/// Random lattices under random thrusts, among the ground and parts.
#include "core/matter/lattices/lattices.h"
#include "core/world/world.h"
#include "rubble/maths.h"
#include "tests/core/matter/lattices/frames.h"

enum { LATTICES = 3000, STEPS = 30, THRUST_STEPS = 8, HILL_SAMPLES = 9 };

static float between(rbl_random *random, float low, float high) {
    return rbl_random_range(random, low, high);
}
static bool chance(rbl_random *random, float share) { return between(random, 0, 1) < share; }
static uint32_t one_of(rbl_random *random, uint32_t count) { return 1 + rbl_random_bits(random) % count; }

/// Each power of ten is as likely as another.
static float any_size(rbl_random *random, float low, float high) {
    return low * (float)rbl_pow(high / low, between(random, 0, 1));
}

static rbl_vec3 any_vector(rbl_random *random, float low, float high) {
    float size = any_size(random, low, high);
    return rbl_scale(rbl_random_direction(random), size);
}

static rbl_world *random_world(rbl_random *random, bool portable) {
    rbl_world_def def = rbl_world_def_default();
    def.portable = portable;
    rbl_world *world = rbl_world_create(&def, NULL);
    rbl_rules rules = {.rate = any_size(random, 20, 240), .ground.cell = 1};
    float heights[HILL_SAMPLES * HILL_SAMPLES];
    if (chance(random, 0.5f)) rules.gravity = any_size(random, 1, 100);
    rules.ground.present = chance(random, 0.5f);
    if (rules.ground.present && chance(random, 0.5f)) {
        for (size_t i = 0; i < RBL_COUNT_OF(heights); i++) heights[i] = between(random, -1, 0.2f);
        rules.ground = (rbl_ground_def){true, {0}, heights, HILL_SAMPLES, HILL_SAMPLES, .cell = 1};
    }
    set_rules(world, rules);
    for (int i = 0; i < 2 && chance(random, 0.3f); i++)
        grounded_box(world, new_object(world, "block"), "stone", rbl_vec(1, 1, 1),
                     any_vector(random, 0.5f, 2));
    return world;
}

/// Anything from a braced frame to a tangle of loose chains, with masses and stiffnesses far apart.
static void random_frame(frame *made, rbl_random *random) {
    frame_begin(made, 1, 0);
    float size = any_size(random, 0.05f, 2), mass = any_size(random, 0.01f, 100),
          swing = any_size(random, 3, 150);
    bool is_flat = chance(random, 0.2f), is_damped = chance(random, 0.7f), is_strained = chance(random, 0.3f);
    for (uint32_t i = 0, count = 1 + one_of(random, 9); i < count; i++) {
        rbl_vec3 position = rbl_random_point(random, (rbl_bounds){{-size, 0, -size}, {size, 2 * size, size}});
        if (is_flat) position.z = 0;
        frame_point(made, position, mass * any_size(random, 0.3f, 10));
        made->points[i].pinned = chance(random, 0.05f);
    }
    for (uint32_t i = one_of(random, 3 * made->def.point_count); i > 0; i--) {
        uint32_t a = one_of(random, made->def.point_count), b = one_of(random, made->def.point_count);
        float distance = rbl_distance(made->points[a - 1].position, made->points[b - 1].position);
        if (distance < 0.01f) continue;
        rbl_link_def *link = frame_link(made, a, b);
        link->stiffness = mass * swing * swing * any_size(random, 0.03f, 1);
        link->damping = is_damped ? mass * swing * any_size(random, 0.001f, 0.5f) : 0;
        link->break_strain = any_size(random, 0.02f, 5);
        if (is_strained) link->length = distance * between(random, 0.6f, 1.6f);
    }
    if (chance(random, 0.5f)) made->def.break_energy = mass * any_size(random, 0.001f, 10);
    if (chance(random, 0.5f)) made->def.velocity = any_vector(random, 0.01f, 30);
    if (chance(random, 0.5f)) made->def.spin = any_vector(random, 0.1f, 50);
    if (chance(random, 0.5f)) made->def.substep_rate = 1;
    made->def.friction = between(random, 0, 2);
}

typedef struct {
    double energy;
    double size; ///< Of its terms, for the tolerance.
    double mass;
    rbl_dvec3 momentum;
    double motion; ///< The sum of the sizes of the points' momenta.
} reckoning;

/// From the raw points and springs, with none of the lattice's own sums.
static reckoning reckon(const rbl_world *world) {
    const rbl_lattice *lattice = world->lattices.all.items;
    reckoning sum = {0};
    for (uint32_t i = 0; i < lattice->nodes.count; i++) {
        const rbl_lattice_node *node = &lattice->nodes.items[i];
        double mass = lattice->facts.items[i].mass, weight = mass * rbl_world_rules(world)->gravity;
        double speed = rbl_dlength(node->velocity), kinetic = mass * speed * speed / 2;
        sum.energy += kinetic + weight * node->position.y;
        sum.size += kinetic + weight * rbl_dlength(node->position);
        sum.mass += mass;
        sum.momentum = rbl_dadd_scaled(sum.momentum, node->velocity, mass);
        sum.motion += mass * speed;
    }
    for (uint32_t i = 0; i < lattice->spring_count; i++) {
        rbl_lattice_spring spring = rbl_spring_get(lattice, i);
        double stretch = rbl_dlength(rbl_lattice_span(lattice, spring.a, spring.b)) - spring.length;
        sum.energy += spring.stiffness * stretch * stretch / 2;
        sum.size += spring.stiffness * (fabs(stretch) + 1e-9) * (fabs(stretch) + spring.length);
    }
    return sum;
}

static bool is_isolated(const rbl_world *world, const frame *built) {
    for (uint32_t i = 0; i < built->def.point_count; i++)
        if (built->points[i].pinned) return false;
    const rbl_rules *rules = rbl_world_rules(world);
    return rules->gravity == 0 && !rules->ground.present && !rbl_world_part_count(world);
}

typedef struct {
    uint32_t snaps, stalls, isolated;
    uint64_t hash;
} tally;

static void play_case(uint64_t seed, bool portable, tally *totals) {
    rbl_random random = rbl_random_stream(seed, "lattices");
    rbl_world *world = random_world(&random, portable);
    static frame built;
    random_frame(&built, &random);
    rbl_lattice_id id = frame_add(&built, world);
    const rbl_lattice *lattice = world->lattices.all.items;
    double seconds = 1.0 / rbl_world_rules(world)->rate, first_rate = rbl_pace_substep_rate(lattice->pace);
    uint32_t point = one_of(&random, built.def.point_count);
    rbl_vec3 force = rbl_scale(any_vector(&random, 1, 30000), built.points[point - 1].mass);
    thrust(world, id, point, force, THRUST_STEPS * seconds);

    reckoning before = reckon(world);
    for (int step = 0; step < STEPS; step++) {
        rbl_dvec3 from = lattice->nodes.items[point - 1].position;
        rbl_dvec3 push = rbl_dscale(rbl_widen(force), step < THRUST_STEPS);
        assert_true(rbl_world_step(world, NULL));
        reckoning after = reckon(world);
        double work = rbl_ddot(push, rbl_dsub(lattice->nodes.items[point - 1].position, from));
        if (world->lattices.contacts.touched) work = fmax(work, 0);
        if (!(after.energy <=
              before.energy + work + 1e-10 * (before.size + after.size) + 1e-11 * rbl_length(force)))
            fail_msg("seed %d, step %d: %.17g J and %.17g J of work became %.17g J", (int)seed, step,
                     before.energy, work, after.energy);
        assert_close(after.mass, before.mass, 1e-12 * before.mass);
        rbl_dvec3 slip = rbl_dsub(after.momentum, rbl_dadd_scaled(before.momentum, push, seconds));
        if (is_isolated(world, &built))
            assert_close(rbl_dlength(slip), 0, 1e-10 * (before.motion + after.motion));
        before = after;
    }
    rbl_lattice_info info = rbl_world_lattice(world, id);
    assert_int_equal(info.points, built.def.point_count + 2 * info.broken);
    assert_true(rbl_pace_substep_rate(lattice->pace) <= 2.2 * first_rate);
    totals->snaps += info.broken;
    totals->stalls += info.stalls;
    totals->isolated += is_isolated(world, &built);
    totals->hash += rbl_world_hashes(world).outcome;
    rbl_world_destroy(world);
}

static void energy_never_rises_without_input(void **state) {
    (void)state;
    tally totals = {0};
    for (uint64_t seed = 1; seed <= LATTICES; seed++) play_case(seed, false, &totals);
    assert_true(totals.snaps > LATTICES && totals.isolated > LATTICES / 10);
    // Standing still would keep energy too.
    assert_int_equal(totals.stalls, 0);
}

static void both_instruction_sets_give_the_same_bits(void **state) {
    (void)state;
    tally portable = {0}, native = {0};
    for (uint64_t seed = 1; seed <= 150; seed++) {
        play_case(seed, true, &portable);
        play_case(seed, false, &native);
        assert_int_equal(portable.hash, native.hash);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(energy_never_rises_without_input),
        cmocka_unit_test(both_instruction_sets_give_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
