/// Random edits, islands, rays and meshes against a plain array of voxels. The grid spans chunks and blocks.
#include <string.h>

#include "tests/core/matter/voxels/grids.h"

enum { X = 37, Y = 20, Z = 35, CELLS = X * Y * Z, EDITS = 30 };
static const int32_t SIZE[3] = {X, Y, Z};

typedef struct {
    rbl_world *world;
    rbl_grid_id grid;
    rbl_grid_def def;
    rbl_random random;
    uint64_t events_seen, islands;
    uint8_t cells[CELLS]; ///< A material's id, or 0.
} twin;

static int32_t below(twin *self, int32_t limit) {
    return (int32_t)(rbl_random_bits(&self->random) % (uint64_t)limit);
}

static void indices_of(int cell, int32_t at[3]) {
    at[0] = cell % X, at[1] = cell / X % Y, at[2] = cell / (X * Y);
}

static rbl_vec3 as_vector(const int32_t at[3]) { return rbl_vec((float)at[0], (float)at[1], (float)at[2]); }

/// -1 outside.
static int beside(int cell, int side) {
    static const int strides[3] = {1, X, X * Y};
    int32_t at[3], step = side % 2 ? 1 : -1;
    indices_of(cell, at);
    return (uint32_t)(at[side / 2] + step) < (uint32_t)SIZE[side / 2] ? cell + step * strides[side / 2] : -1;
}

static void include(rbl_voxel_box *box, const int32_t at[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (at[axis] < box->min[axis]) box->min[axis] = at[axis];
        if (at[axis] > box->max[axis]) box->max[axis] = at[axis];
    }
}

static bool holds(rbl_voxel_box box, const int32_t at[3], int32_t margin) {
    for (int axis = 0; axis < 3; axis++)
        if (at[axis] < box.min[axis] - margin || at[axis] > box.max[axis] + margin) return false;
    return true;
}

static bool is_reported(rbl_events events, uint32_t voxels, rbl_voxel_box box) {
    for (const rbl_event *event = events.items; event < events.items + events.count; event++)
        if (event->type == RBL_EVENT_ISLAND && event->voxels == voxels &&
            rbl_distance(event->min, as_vector(box.min)) == 0 &&
            rbl_distance(event->max, as_vector(box.max)) == 0)
            return true;
    return false;
}

/// Floods every voxel, and expects just those islands that come within one voxel of `edited`.
static void expect_islands(twin *self, rbl_voxel_box edited) {
    static int found[CELLS];
    static bool seen[CELLS];
    memset(seen, 0, sizeof seen);
    rbl_events events = rbl_world_events(self->world, &self->events_seen);
    uint32_t unexplained = 0;
    for (uint32_t i = 0; i < events.count; i++) unexplained += events.items[i].type == RBL_EVENT_ISLAND;
    for (int start = 0; start < CELLS; start++) {
        if (!self->cells[start] || seen[start]) continue;
        uint32_t count = 0;
        rbl_voxel_box box = BOX(X, Y, Z, 0, 0, 0);
        bool is_near = false;
        seen[found[count++] = start] = true;
        for (uint32_t i = 0; i < count; i++) {
            int32_t at[3];
            indices_of(found[i], at);
            include(&box, at);
            is_near |= holds(edited, at, 1);
            for (int side = 0, next; side < 6; side++)
                if ((next = beside(found[i], side)) >= 0 && self->cells[next] && !seen[next])
                    seen[found[count++] = next] = true;
        }
        if (box.min[1] == 0 || !is_near || (self->def.island_budget && count > self->def.island_budget))
            continue;
        assert_true(is_reported(events, count, box));
        unexplained--, self->islands++;
        for (uint32_t i = 0; i < count && self->def.crumble; i++) self->cells[found[i]] = 0;
    }
    assert_int_equal(unexplained, 0);
}

/// Mostly rods and sheets that start from a voxel, and so leave much hanging by little.
static rbl_voxel_edit_def random_edit(twin *self, bool fills) {
    static const char *const materials[] = {"stone", "wood", "steel", "plastic"};
    rbl_voxel_edit_def def = {self->grid, below(self, 6) == 0, .fills = fills};
    def.paint.material = rbl_world_find_material(self->world, materials[below(self, 4)], NULL);
    int cell = below(self, CELLS);
    for (int tries = below(self, 8) ? 1000 : 0; tries && !self->cells[cell]; tries--)
        cell = below(self, CELLS);
    int32_t at[3];
    indices_of(cell, at);
    for (int axis = 0; axis < 3; axis++) {
        int32_t length = below(self, 3) ? below(self, 2) : below(self, SIZE[axis]);
        def.box.min[axis] = at[axis] - below(self, 2) * length;
        def.box.max[axis] = def.box.min[axis] + length;
    }
    def.center = as_vector(at);
    def.radius = below(self, 9) / 2.0;
    return def;
}

static void edit_both(twin *self, rbl_voxel_edit_def def) {
    uint64_t changed = 0;
    rbl_voxel_box edited = BOX(2 * X, 2 * Y, 2 * Z, -X, -Y, -Z);
    uint8_t wanted = def.fills ? (uint8_t)def.paint.material.index : 0;
    for (int cell = 0; cell < CELLS; cell++) {
        int32_t at[3];
        indices_of(cell, at);
        rbl_vec3 arm = rbl_sub(as_vector(at), def.center);
        bool is_inside = def.is_ball ? rbl_dot(arm, arm) <= def.radius * def.radius : holds(def.box, at, 0);
        if (!is_inside || self->cells[cell] == wanted || (!def.fills && at[1] == 0 && self->def.bedrock))
            continue;
        self->cells[cell] = wanted;
        changed++;
        include(&edited, at);
    }
    assert_int_equal(grid_edit(self->world, def), changed);
    if (!def.fills) expect_islands(self, edited);
}

static void expect_same_voxels(const twin *self) {
    uint64_t count = 0;
    double mass = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        int32_t at[3];
        indices_of(cell, at);
        rbl_material_id material = rbl_world_voxel(self->world, self->grid, at).material;
        assert_int_equal(material.index, self->cells[cell]);
        if (material.index) count++, mass += 0.001 * rbl_world_material(self->world, material)->density;
    }
    assert_int_equal(rbl_world_grid(self->world, self->grid).count, count);
    assert_close(rbl_world_grid(self->world, self->grid).mass, mass, 1e-6 * mass);
    assert_ledger_balances(self->world);
}

static twin *begin(uint64_t seed, rbl_grid_def def) {
    static twin self;
    self = (twin){world_with("off"), .def = def, .random = {seed}};
    self.grid = new_grid(self.world, def);
    rbl_voxel_paint stone = {rbl_world_find_material(self.world, "stone", NULL), 0};
    for (int32_t x = 3; x < X; x += 14)
        edit_both(&self, (rbl_voxel_edit_def){self.grid, .box = BOX(x, 0, x, x, Y, x), .fills = true, stone});
    for (int i = 0; i < 40; i++) edit_both(&self, random_edit(&self, true));
    return &self;
}

/// Returns how many islands there were. Unless `settles`, what was filled in the air is left there.
static uint64_t play(uint64_t seed, rbl_grid_def def, bool settles) {
    def.bedrock = seed % 2;
    twin *self = begin(seed, def);
    if (settles) {
        assert_true(rbl_world_step(self->world, NULL));
        expect_islands(self, BOX(0, 0, 0, X, Y, Z));
    }
    self->islands = 0;
    for (int i = 0; i < EDITS; i++) edit_both(self, random_edit(self, !settles && i % 5 == 0));
    expect_same_voxels(self);
    rbl_world_destroy(self->world);
    return self->islands;
}

static void islands_are_those_of_a_dense_flood(void **state) {
    (void)state;
    uint64_t islands = 0;
    for (uint64_t seed = 0; seed < 16; seed++) islands += play(seed, grid_def(X, Y, Z), seed < 12);
    assert_true(islands > 80);
}

static void without_crumbling_they_are_reported_and_hang(void **state) {
    (void)state;
    rbl_grid_def def = grid_def(X, Y, Z);
    def.crumble = false;
    assert_true(play(20, def, true) + play(21, def, true) + play(22, def, false) > 10);
}

static void an_island_past_the_budget_counts_as_supported(void **state) {
    (void)state;
    rbl_grid_def def = grid_def(X, Y, Z);
    def.island_budget = 12;
    assert_true(play(30, def, true) + play(31, def, true) + play(32, def, true) > 10);
}

/// Marches in steps of a hundredth of a voxel. Negative for a miss.
static float march(const twin *self, rbl_ray ray) {
    for (int step = 0; step < 9000; step++) {
        rbl_vec3 at = rbl_scale(rbl_add_scaled(ray.from, ray.direction, (float)step * 0.001f), 10);
        if (at.x >= 0 && at.y >= 0 && at.z >= 0 && at.x < X && at.y < Y && at.z < Z &&
            self->cells[(int)at.x + X * ((int)at.y + Y * (int)at.z)])
            return (float)step * 0.001f;
    }
    return -1;
}

static void rays_stop_where_a_march_does(void **state) {
    (void)state;
    twin *self = begin(40, grid_def(X, Y, Z));
    int hits = 0, clipped_corners = 0;
    for (int i = 0; i < 400; i++) {
        rbl_ray ray = {
            .from = rbl_random_point(&self->random, (rbl_bounds){{-0.3f, -0.3f, -0.3f}, {4, 2.3f, 3.8f}})};
        ray.direction = i % 8 ? rbl_random_direction(&self->random)
                              : as_vector((int32_t[]){i % 3 == 0, -(i % 3 == 1), i % 3 == 2});
        rbl_ray_hit hit;
        assert_true(rbl_world_raycast(self->world, &ray, &hit, NULL));
        float marched = march(self, ray);
        if (!hit.grid) {
            assert_true(marched < 0);
            continue;
        }
        hits++;
        clipped_corners += fabsf(hit.distance - marched) > 0.0011f;
        assert_true(marched < 0 || hit.distance <= marched + 1e-5f);
        assert_true(rbl_world_voxel(self->world, self->grid, hit.voxel).material.index);
        rbl_vec3 middle = rbl_scale(rbl_add(as_vector(hit.voxel), rbl_vec(0.5f, 0.5f, 0.5f)), 0.1f);
        if (hit.distance > 0) assert_close(rbl_dot(rbl_sub(hit.position, middle), hit.normal), 0.05, 1e-5);
    }
    assert_in_range(hits, 60, 340);
    assert_in_range(clipped_corners, 0, 2);
    rbl_world_destroy(self->world);
}

/// In faces of a voxel. Each triangle must face the way that its normal says.
static double drawn_area(const rbl_world *world) {
    rbl_voxel_solids solids;
    assert_true(rbl_world_voxel_solids(world, &solids, NULL));
    double area = 0;
    for (const rbl_voxel_solid *solid = solids.items; solid < solids.items + solids.count; solid++) {
        const rbl_skin *skin = solid->solid.skin;
        for (uint32_t i = 0; i < skin->triangle_count && !solid->loose; i++) {
            rbl_vec3 at[3];
            for (int k = 0; k < 3; k++) {
                rbl_vec3 place = rbl_scale(skin->vertices[skin->corners[3 * i + k]].position, 10);
                at[k] = rbl_vec(roundf(place.x), roundf(place.y), roundf(place.z));
            }
            area += rbl_dot(rbl_cross(rbl_sub(at[1], at[0]), rbl_sub(at[2], at[0])),
                            skin->vertices[skin->corners[3 * i]].normal) /
                    2;
        }
    }
    return area;
}

static void meshes_have_just_the_open_faces_after_every_edit(void **state) {
    (void)state;
    twin *self = begin(50, grid_def(X, Y, Z));
    for (int i = 0; i < 25; i++) {
        int faces = 0;
        for (int cell = 0; cell < CELLS; cell++)
            for (int side = 0; side < 6 && self->cells[cell]; side++)
                faces += beside(cell, side) < 0 || !self->cells[beside(cell, side)];
        assert_close(drawn_area(self->world), faces, 0);
        edit_both(self, random_edit(self, i % 2));
    }
    rbl_world_destroy(self->world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(islands_are_those_of_a_dense_flood),
        cmocka_unit_test(without_crumbling_they_are_reported_and_hang),
        cmocka_unit_test(an_island_past_the_budget_counts_as_supported),
        cmocka_unit_test(rays_stop_where_a_march_does),
        cmocka_unit_test(meshes_have_just_the_open_faces_after_every_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
