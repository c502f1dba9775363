#include "bench/tools/inspect_world.h"

#include "render-headless/image/png_file.h"
#include "render-headless/renderer.h"
#include "reports/io/files.h"

typedef struct {
    rbl_part_id *items;
    uint32_t count, capacity;
} part_ids;

static bool is_present(const rbl_part_info *part) { return RBL_STATE_BIT(part->state) & RBL_STATES_PRESENT; }

/// Those to which `bond` would report a bond.
static void find_bonded(pool *memory, const rbl_world *world, rbl_part_id id, part_ids *found) {
    uint32_t count;
    while ((count = rbl_world_neighbours(world, id, found->items, found->capacity)) > found->capacity)
        found->items = pool_take(memory, (found->capacity = 2 * count) * sizeof *found->items);
    found->count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (rbl_world_bond(world, id, found->items[i], &(rbl_bond_info){0}))
            found->items[found->count++] = found->items[i];
}

static inspected_part describe_part(pool *memory, const rbl_world *world, rbl_part_id id) {
    rbl_part_info part = rbl_world_part(world, id);
    rbl_part_view view = {0};
    rbl_world_part_view(world, id, &view);
    inspected_part described = {
        .path = pool_copy(memory, part.path),
        .object = pool_copy(memory, rbl_world_object_name(world, part.object)),
        .name = pool_copy(memory, part.name),
        .material = pool_copy(memory, rbl_world_material(world, part.material)->name),
        .color = pool_format(memory, "#%06x", view.solid.color),
        .mass = part.mass,
        .volume = part.volume,
        .position = {part.position.x, part.position.y, part.position.z},
        .grounded = part.grounded,
        .attached = part.state == RBL_PART_ATTACHED,
    };
    for (uint32_t i = 0; i < part.tag_count; i++)
        list_add(memory, &described.tags, pool_copy(memory, part.tags[i]));
    return described;
}

static void find_islands(pool *memory, const rbl_world *world, inspection *found) {
    uint32_t count = rbl_world_part_count(world);
    bool *is_reached = pool_take(memory, count + 1);
    rbl_part_id *queue = pool_take(memory, (count + 1) * sizeof *queue);
    part_ids bonded = {0};
    for (rbl_part_id first = {1}; first.index <= count; first.index++) {
        if (is_reached[first.index] || rbl_world_part(world, first).state != RBL_PART_LOOSE) continue;
        inspected_island island = {0};
        is_reached[first.index] = true;
        queue[0] = first;
        for (uint32_t next = 0, end = 1; next < end; next++) {
            rbl_part_info part = rbl_world_part(world, queue[next]);
            list_add(memory, &island.parts, pool_copy(memory, part.path));
            island.mass += part.mass;
            find_bonded(memory, world, queue[next], &bonded);
            list_each (other, &bonded) {
                if (!is_reached[other->index]) queue[end++] = *other;
                is_reached[other->index] = true;
            }
        }
        list_add(memory, &found->unconnected, island);
    }
}

void inspect_parts(pool *memory, const rbl_world *world, inspection *found) {
    part_ids bonded = {0};
    for (rbl_part_id id = {1}; id.index <= rbl_world_part_count(world); id.index++) {
        rbl_part_info info = rbl_world_part(world, id);
        if (!is_present(&info)) continue;
        inspected_part part = describe_part(memory, world, id);
        find_bonded(memory, world, id, &bonded);
        part.bonds = bonded.count;
        list_each (other, &bonded) {
            rbl_bond_info bond;
            if (other->index > id.index || !rbl_world_bond(world, id, *other, &bond)) continue;
            list_add(memory, &found->bonds,
                     (inspected_bond){pool_copy(memory, rbl_world_part(world, *other).path), part.path,
                                      rbl_joint_names[bond.kind], bond.area});
        }
        list_add(memory, &found->parts, part);
        found->mass += part.mass;
    }
    rbl_vec3 size = rbl_bounds_size(rbl_world_built_bounds(world));
    if (found->parts.count) found->size = (inspected_vector){size.x, size.y, size.z};
    find_islands(memory, world, found);
}

/// Light colours whose hues step by the golden angle, so that parts made one after another differ.
static rbl_color color_for(uint32_t index) {
    rbl_color color = 0;
    for (int channel = 0; channel < 3; channel++)
        color = color << 8 | (rbl_color)(160 + 85 * rbl_cos(2.39996 * index + channel * 2 * RBL_PI / 3));
    return color;
}

static bool add_bare_copy(rbl_world *copy, const rbl_part_info *part, rbl_color color, rbl_error *error) {
    rbl_object_def object = rbl_object_def_default();
    object.pose = part->pose;
    rbl_part_def def = rbl_part_def_default();
    def.object = rbl_world_add_object(copy, &object, error);
    def.shape = RBL_SHAPE_HULL;
    def.points = part->shape->vertices, def.point_count = part->shape->vertex_count;
    def.material = rbl_world_find_material(copy, "plastic", NULL);
    def.color = color;
    def.grounded = true;
    // A cell of a precut part may be too slight to be built by itself, and to be seen.
    return def.object.index &&
           (rbl_world_add_part(copy, &def, error).index || error->status == RBL_BAD_INPUT);
}

static rbl_world *make_bare_world(const rbl_world *world, rbl_error *error) {
    rbl_world_def def = rbl_world_def_default();
    rbl_world *copy = rbl_world_create(&def, error);
    if (!copy) return NULL;
    rbl_rules rules = *rbl_world_rules(copy);
    rules.ground.present = false;
    bool ok = rbl_world_set_rules(copy, &rules, error);
    for (rbl_part_id id = {1}; ok && id.index <= rbl_world_part_count(world); id.index++) {
        rbl_part_info part = rbl_world_part(world, id);
        ok = !is_present(&part) || add_bare_copy(copy, &part, color_for(id.index), error);
    }
    if (!ok) rbl_world_destroy(copy);
    return ok ? copy : NULL;
}

static bool save(renderer *artist, const rbl_world *world, const rbl_shot *shot, const char *path,
                 rbl_error *error) {
    image picture = {0};
    bool ok = renderer_draw(artist, world, shot, &picture, error) && png_file_write(path, &picture, error);
    image_free(&picture);
    return ok;
}

bool inspect_draw(pool *memory, const rbl_world *world, rbl_shot shot, const char *folder, rbl_error *error) {
    rbl_shot by_support = shot;
    by_support.view = RBL_VIEW_SUPPORT;
    rbl_world *bare = make_bare_world(world, error);
    renderer *artist = bare ? renderer_create(error) : NULL;
    bool ok = artist && save(artist, world, &shot, path_join(memory, folder, "shaded.png"), error) &&
              save(artist, world, &by_support, path_join(memory, folder, "support.png"), error) &&
              save(artist, bare, &shot, path_join(memory, folder, "parts.png"), error);
    renderer_destroy(artist);
    rbl_world_destroy(bare);
    return ok;
}
