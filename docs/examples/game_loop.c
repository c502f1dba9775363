/// A game loop. It draws from the list of changes, turns the quality down in mid-game, saves, and rolls back
/// ten frames to play them again, as a networked game does when an input comes late.
///
///     cc game_loop.c $(pkg-config --cflags --libs rubble) -o game_loop
#include <inttypes.h>
#include <rubble/rubble.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static rbl_error error;

/// Ends the game if a call has failed, or if something that must be so is not.
static void require(bool is_so, const char *otherwise) {
    if (is_so) return;
    fprintf(stderr, "game_loop: %s\n", otherwise);
    exit(1);
}

// The renderer's side: its own copy of what there is to draw, kept from the list of changes alone.

/// Stands for a mesh on the GPU, with what is needed to draw it.
typedef struct {
    bool is_shown;
    rbl_pose pose;
    float damage;
} instance;

/// Enough for this game. A longer one would keep its instances in hash maps.
enum { MOST_IDS = 20000 };
static instance parts[MOST_IDS], chunks[MOST_IDS];

static instance *slot(instance *instances, uint64_t id) {
    require(id < MOST_IDS, "there are too many things to draw");
    return &instances[id];
}

static instance look_at_part(const rbl_world *world, rbl_part_id id) {
    rbl_part_view view;
    return rbl_world_part_view(world, id, &view) ? (instance){true, view.solid.pose, view.damage}
                                                 : (instance){0};
}

static instance look_at_chunk(const rbl_world *world, rbl_chunk_id id) {
    rbl_chunk_view view;
    return rbl_world_find_chunk(world, id, &view) ? (instance){true, view.solid.pose, 0} : (instance){0};
}

static void refresh(const rbl_world *world, rbl_part_list of_parts, rbl_chunk_list of_chunks) {
    for (uint32_t i = 0; i < of_parts.count; i++)
        *slot(parts, of_parts.items[i].index) = look_at_part(world, of_parts.items[i]);
    for (uint32_t i = 0; i < of_chunks.count; i++)
        *slot(chunks, of_chunks.items[i].serial) = look_at_chunk(world, of_chunks.items[i]);
}

static void draw(rbl_world *world) {
    rbl_changes changes;
    require(rbl_world_take_changes(world, &changes, &error), error.message);
    refresh(world, changes.parts.went, changes.chunks.went);         // A renderer frees their meshes,
    refresh(world, changes.parts.appeared, changes.chunks.appeared); // makes these from `solid.shape`,
    refresh(world, changes.parts.moved, changes.chunks.moved);       // sets the transforms of these,
    refresh(world, changes.parts.changed, changes.chunks.changed);   // and sets the materials of these.
}

static bool are_alike(instance a, instance b) {
    rbl_quat p = a.pose.rotation, q = b.pose.rotation;
    return a.is_shown == b.is_shown && a.damage == b.damage &&
           rbl_distance(a.pose.position, b.pose.position) == 0 && p.x == q.x && p.y == q.y && p.z == q.z &&
           p.w == q.w;
}

/// Asks the world about everything, which a game never has to do.
static void check_copy(const rbl_world *world) {
    for (uint32_t id = 1; id < MOST_IDS; id++) {
        require(are_alike(parts[id], look_at_part(world, (rbl_part_id){id})), "a part is drawn wrongly");
        require(are_alike(chunks[id], look_at_chunk(world, (rbl_chunk_id){id})), "a chunk is drawn wrongly");
    }
}

// The game's side.

enum { SAVED_FRAME = 40, ROLLBACK_FRAMES = 10, LAST_FRAME = 180 };

/// Eight courses of six bricks, with the lowest on the ground.
static void build_wall(rbl_world *world) {
    rbl_object_def wall = rbl_object_def_default();
    rbl_part_def brick = rbl_part_def_default();
    brick.object = rbl_world_add_object(world, &wall, &error);
    brick.material = rbl_world_find_material(world, "brick", &error);
    brick.size = rbl_vec(1, 0.5f, 0.5f);
    for (int course = 0; course < 8; course++) {
        for (int column = 0; column < 6; column++) {
            brick.pose.position = rbl_vec((float)column, 0.25f + 0.5f * (float)course, 0);
            brick.grounded = course == 0;
            require(rbl_world_add_part(world, &brick, &error).index, error.message);
        }
    }
}

/// What the player does in a frame. A game would keep its last few frames' inputs, to apply them again.
static void apply_inputs(rbl_world *world, uint32_t frame) {
    if (frame == 10 || frame == 43) {
        rbl_blast_def grenade = rbl_blast_def_default();
        grenade.position = rbl_vec(frame == 10 ? 1 : 4, 1, 0.5f);
        grenade.radius = 1.6f;
        require(rbl_world_blast(world, &grenade, &error), error.message);
    }
    if (frame == 47) {
        rbl_settings low;
        require(rbl_settings_preset(&low, "low", &error) && rbl_world_set_settings(world, &low, &error),
                error.message);
    }
}

static void play_until(rbl_world *world, uint32_t frame) {
    while (rbl_world_steps(world) < frame) {
        apply_inputs(world, rbl_world_steps(world));
        require(rbl_world_step(world, &error), error.message);
        draw(world);
        check_copy(world);
    }
    rbl_stats stats = rbl_world_stats(world);
    printf("frame %3u: %2u parts loose, %3u chunks, state %016" PRIx64 "\n", frame, stats.loose, stats.debris,
           rbl_world_hashes(world).state);
}

int main(void) {
    rbl_world_def def = rbl_world_def_default();
    rbl_world *world = rbl_world_create(&def, &error);
    require(world, error.message);
    build_wall(world);
    play_until(world, SAVED_FRAME);

    size_t size = rbl_world_save(world, NULL, 0, &error);
    void *saved = malloc(size);
    require(saved && rbl_world_save(world, saved, size, &error) == size, "the world could not be saved");
    play_until(world, SAVED_FRAME + ROLLBACK_FRAMES);
    rbl_hashes first = rbl_world_hashes(world);

    printf("back to the %zu bytes of frame %d\n", size, SAVED_FRAME);
    rbl_world_destroy(world);
    world = rbl_world_load(&def, saved, size, &error);
    require(world, error.message);
    free(saved);
    // In the first list of a loaded world everything appears, so the copy starts afresh.
    memset(parts, 0, sizeof parts);
    memset(chunks, 0, sizeof chunks);

    play_until(world, SAVED_FRAME + ROLLBACK_FRAMES);
    rbl_hashes second = rbl_world_hashes(world);
    require(first.outcome == second.outcome && first.state == second.state,
            "the same inputs gave another world");

    play_until(world, LAST_FRAME);
    rbl_world_destroy(world);
    return 0;
}
