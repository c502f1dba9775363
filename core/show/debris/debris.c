#include "core/show/debris/debris.h"

#include <string.h>

#include "core/base/hash.h"

enum {
    FLYING_LAUNCH_NS = 1500,
    DROPPING_LAUNCH_NS = 200,
    REMOVAL_NS = 500,
    PAIR_REMOVAL_NS = 150,
    LOOK_NS = 5,
    DROP_NS = 150
};

/// m/s. A slower chunk does not bounce, and counts as resting.
static const float REST_SPEED = 0.6f;

/// The share of its spin that a chunk keeps at a bounce.
static const float SPIN_KEPT = 0.5f;

/// A chunk stays for 1 to this many times its life.
static const float LONGEST_STAY = 1.6f;

/// Seconds that sinking takes, and that a chunk which is due may go on moving before it is simply removed.
static const float SINK_SECONDS = 2, GRACE_SECONDS = 2;

/// When the cap is reached, up to one in this many starts sinking early.
enum { HEADROOM_SHARE = 4 };

rbl_physics_def rbl_debris_physics_def(const rbl_stage *stage) {
    return (rbl_physics_def){
        .ground = &stage->context->rules.ground,
        .ground_material = RBL_DEBRIS_CONTACT_MATERIAL,
        .gravity = rbl_stage_gravity(stage, stage->settings->debris_gravity),
        .bounce_speed = REST_SPEED,
        .impact_speed = REST_SPEED,
        .bodies_collide = stage->settings->debris == RBL_DEBRIS_COLLIDE,
        .use_avx2 = stage->context->use_avx2,
    };
}

static uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }

static rbl_chunk *live_chunk(const rbl_debris *debris, uint32_t index) {
    return &debris->slots.items[debris->live.items[index]];
}

static rbl_body_id body_of(const rbl_debris *debris, const rbl_chunk *chunk) {
    return rbl_physics_body_of(debris->physics, chunk->piece);
}

/// Seconds past the step that a chunk is due at.
static float overdue(const rbl_debris *debris, const rbl_chunk *chunk) {
    const rbl_context *context = debris->stage.context;
    return (float)(context->step - chunk->due) / context->rules.rate;
}

static void leave_solver(rbl_debris *debris, rbl_chunk *chunk) {
    if (!chunk->piece) return;
    chunk->pose = rbl_physics_body(debris->physics, body_of(debris, chunk)).pose;
    rbl_physics_remove_piece(debris->physics, chunk->piece);
    chunk->piece = 0;
}

/// The chunk stays in `live` until the caller drops it.
static void discard(rbl_debris *debris, rbl_chunk *chunk) {
    rbl_heap *heap = &debris->stage.context->heap;
    leave_solver(debris, chunk);
    rbl_free(heap, chunk->fragment.shape);
    rbl_free(heap, chunk->fragment.skin);
    chunk->state = RBL_CHUNK_GONE;
    rbl_push(heap, &debris->free_slots, (uint32_t)(chunk - debris->slots.items));
}

static uint32_t excess(const rbl_debris *debris, uint32_t arriving) {
    uint32_t wanted = debris->live.count + arriving, cap = debris->stage.settings->max_debris;
    return wanted > cap ? wanted - cap : 0;
}

/// The cap is strict, so the oldest go at once. The next oldest start sinking, and leave room in good time.
static void make_room(rbl_debris *debris, uint32_t arriving) {
    uint32_t count = excess(debris, arriving), now = debris->stage.context->step;
    if (!count) return;
    for (uint32_t i = 0; i < count; i++) discard(debris, live_chunk(debris, i));
    debris->live.count -= count;
    memmove(debris->live.items, debris->live.items + count, debris->live.count * sizeof *debris->live.items);

    uint32_t hurried =
        least(least(arriving, debris->live.count), debris->stage.settings->max_debris / HEADROOM_SHARE);
    for (uint32_t i = 0; i < hurried; i++)
        live_chunk(debris, i)->due = least(live_chunk(debris, i)->due, now);
}

static float life_of(const rbl_debris *debris, const rbl_part *part, float size) {
    for (uint32_t i = debris->life_rules.count; i-- > 0;) {
        const rbl_life_rule *rule = &debris->life_rules.items[i];
        bool is_object = !rule->object.index || rule->object.index == part->traits.object;
        bool is_material = !rule->material.index || rule->material.index == part->traits.material_id.index;
        if (is_object && is_material && size >= rule->min_size && size <= rule->max_size)
            return rule->seconds;
    }
    return debris->stage.settings->debris_life;
}

static uint32_t due_step(const rbl_debris *debris, const rbl_part *part, float size, rbl_random *random) {
    const rbl_context *context = debris->stage.context;
    double seconds = (double)life_of(debris, part, size) * rbl_random_range(random, 1, LONGEST_STAY);
    double step = context->step + ceil(seconds * context->rules.rate);
    return seconds > 0 && step < RBL_NONE ? (uint32_t)step : RBL_NONE;
}

static uint32_t take_slot(rbl_debris *debris) {
    if (debris->free_slots.count) return debris->free_slots.items[--debris->free_slots.count];
    rbl_push(&debris->stage.context->heap, &debris->slots, (rbl_chunk){0});
    return debris->slots.count - 1;
}

static void launch_chunk(rbl_debris *debris, rbl_launch *launch, const rbl_ready_chunk *ready) {
    const rbl_part *part = rbl_part_at(debris->stage.structure, launch->strike.part);
    rbl_chunk chunk = {
        .state = ready->collider ? RBL_CHUNK_FLYING : RBL_CHUNK_DROPPING,
        .fragment = ready->fragment,
        .part = launch->strike.part,
        .due = due_step(debris, part, ready->fragment.size, &launch->random),
        .pose = launch->pose,
    };
    uint32_t slot = take_slot(debris);
    rbl_vec3 position = rbl_pose_apply(chunk.pose, chunk.fragment.center);
    if (ready->collider) {
        rbl_piece_def piece = {ready->collider, RBL_POSE_IDENTITY, part->traits.material->density,
                               RBL_DEBRIS_CONTACT_MATERIAL, slot};
        rbl_physics_add_body(debris->physics,
                             &(rbl_body_def){chunk.pose, rbl_launch_motion(launch, position), &piece, 1},
                             &chunk.piece);
    } else {
        chunk.underside = position.y - rbl_polytope_bounds(chunk.fragment.shape, chunk.pose).min.y;
    }
    debris->slots.items[slot] = chunk;
    rbl_push(&debris->stage.context->heap, &debris->live, slot);
    debris->history = rbl_hash(debris->history, position);
}

uint64_t rbl_debris_launch_work(const rbl_debris *debris, uint32_t count) {
    if (debris->stage.settings->debris == RBL_DEBRIS_FALL) return (uint64_t)count * DROPPING_LAUNCH_NS;
    uint64_t pairs_each = 2 * (uint64_t)rbl_physics_pair_count(debris->physics) / (debris->live.count + 1);
    return (uint64_t)count * FLYING_LAUNCH_NS +
           excess(debris, count) * (REMOVAL_NS + pairs_each * PAIR_REMOVAL_NS);
}

void rbl_debris_launch(rbl_debris *debris, rbl_launch *launch, const rbl_ready_chunk *chunks,
                       uint32_t count) {
    rbl_meter_charge(&debris->stage.context->meter, rbl_debris_launch_work(debris, count));
    make_room(debris, count);
    for (uint32_t i = 0; i < count; i++) launch_chunk(debris, launch, &chunks[i]);
    debris->next_due = 0;
}

static void fly(rbl_debris *debris) {
    rbl_physics_step(debris->physics, rbl_step_seconds(debris->stage.context));
    rbl_physics_report report = rbl_physics_last_step(debris->physics);
    rbl_meter_charge(&debris->stage.context->meter, report.work_ns);
    for (uint32_t i = 0; i < report.impact_count; i++) {
        if (report.impacts[i].struck == RBL_STRUCK_PIECE) continue;
        rbl_body_id body = body_of(debris, &debris->slots.items[report.impacts[i].piece]);
        rbl_motion motion = rbl_physics_body(debris->physics, body).motion;
        rbl_physics_set_motion(debris->physics, body,
                               (rbl_motion){motion.velocity, rbl_scale(motion.spin, SPIN_KEPT)});
    }

    debris->nearby.count = 0;
    rbl_collector escaped = {&debris->stage.context->heap, &debris->nearby};
    for (uint32_t i = 0; i < report.escaped_count; i++)
        rbl_physics_visit_body(debris->physics, report.escaped[i], rbl_collect, &escaped);
    for (uint32_t i = 0; i < debris->nearby.count; i++)
        discard(debris, &debris->slots.items[debris->nearby.items[i]]);
    if (report.escaped_count) debris->next_due = 0;
}

static void drop(rbl_debris *debris, rbl_chunk *chunk) {
    const rbl_stage *stage = &debris->stage;
    float seconds = rbl_step_seconds(stage->context);
    chunk->speed += rbl_stage_gravity(stage, stage->settings->debris_gravity) * seconds;
    rbl_vec3 position = rbl_pose_apply(chunk->pose, chunk->fragment.center);
    float travel = chunk->speed * seconds;
    float clearance =
        position.y - chunk->underside - rbl_stage_floor(stage, position, chunk->underside + travel);
    chunk->has_landed = clearance < travel;
    if (chunk->has_landed) {
        travel = rbl_max(clearance, 0);
        chunk->speed = 0;
    }
    chunk->pose.position.y -= travel;
    rbl_meter_charge(&stage->context->meter, DROP_NS);
}

static void retire(rbl_debris *debris, rbl_chunk *chunk) {
    float speed = chunk->piece
                      ? rbl_length(rbl_physics_body(debris->physics, body_of(debris, chunk)).motion.velocity)
                      : chunk->speed;
    if (speed < REST_SPEED) {
        leave_solver(debris, chunk);
        chunk->state = RBL_CHUNK_SINKING;
        chunk->due = debris->stage.context->step;
        chunk->speed = chunk->fragment.size / SINK_SECONDS;
        chunk->floor = rbl_polytope_bounds(chunk->fragment.shape, chunk->pose).min.y;
    } else if (overdue(debris, chunk) >= GRACE_SECONDS) {
        discard(debris, chunk);
    }
}

/// Returns the step at which the chunk next needs a look.
static uint32_t tend(rbl_debris *debris, rbl_chunk *chunk, bool stage_changed) {
    const rbl_context *context = debris->stage.context;
    if (chunk->state == RBL_CHUNK_GONE) return RBL_NONE;
    if (chunk->state == RBL_CHUNK_SINKING) {
        chunk->pose.position.y -= chunk->speed * rbl_step_seconds(context);
        if (overdue(debris, chunk) >= SINK_SECONDS) discard(debris, chunk);
        return 0;
    }
    if (chunk->state == RBL_CHUNK_DROPPING && (!chunk->has_landed || stage_changed)) drop(debris, chunk);
    if (context->step >= chunk->due) retire(debris, chunk);
    return chunk->state == RBL_CHUNK_DROPPING && !chunk->has_landed ? 0 : chunk->due;
}

void rbl_debris_step(rbl_debris *debris, bool stage_changed) {
    if (!debris->live.count) return;
    fly(debris);
    stage_changed &= debris->stage.settings->debris == RBL_DEBRIS_FALL;
    if (debris->stage.context->step < debris->next_due && !stage_changed) return;

    uint32_t kept = 0;
    debris->next_due = RBL_NONE;
    rbl_meter_charge(&debris->stage.context->meter, (uint64_t)debris->live.count * LOOK_NS);
    for (uint32_t i = 0; i < debris->live.count; i++) {
        rbl_chunk *chunk = live_chunk(debris, i);
        debris->next_due = least(debris->next_due, tend(debris, chunk, stage_changed));
        if (chunk->state != RBL_CHUNK_GONE) debris->live.items[kept++] = debris->live.items[i];
    }
    debris->live.count = kept;
}

void rbl_debris_drop_object(rbl_debris *debris, uint32_t object) {
    uint32_t kept = 0;
    rbl_meter_charge(&debris->stage.context->meter, (uint64_t)debris->live.count * LOOK_NS);
    for (uint32_t i = 0; i < debris->live.count; i++) {
        rbl_chunk *chunk = live_chunk(debris, i);
        if (rbl_part_at(debris->stage.structure, chunk->part)->traits.object != object) {
            debris->live.items[kept++] = debris->live.items[i];
            continue;
        }
        discard(debris, chunk);
        rbl_meter_charge(&debris->stage.context->meter, REMOVAL_NS);
    }
    debris->live.count = kept;
}

void rbl_debris_shove(rbl_debris *debris, rbl_shield *shield) {
    const rbl_blast_def *blast = &shield->blast;
    debris->nearby.count = 0;
    rbl_physics_overlap(debris->physics, rbl_blast_bounds(blast), rbl_collect,
                        &(rbl_collector){&debris->stage.context->heap, &debris->nearby});
    for (uint32_t i = 0; i < debris->nearby.count; i++) {
        const rbl_chunk *chunk = &debris->slots.items[debris->nearby.items[i]];
        rbl_body_state body = rbl_physics_body(debris->physics, body_of(debris, chunk));
        float hit_points = rbl_blast_felt(shield, body.center);
        if (hit_points == 0) continue;
        float volume = chunk->fragment.volume;
        rbl_physics_push(debris->physics, body_of(debris, chunk),
                         rbl_blast_impulse(blast, hit_points, body.center, volume, body.mass / volume),
                         body.center);
    }
}

rbl_chunk_view rbl_debris_view(const rbl_debris *debris, uint32_t index) {
    const rbl_chunk *chunk = live_chunk(debris, index);
    rbl_chunk_view view = {
        .solid = {.shape = chunk->fragment.shape, .pose = chunk->pose, .skin = chunk->fragment.skin},
        .part = {chunk->part},
        .velocity = {0, 0 - chunk->speed, 0},
        .volume = chunk->fragment.volume,
        .size = chunk->fragment.size,
        .sinking = chunk->state == RBL_CHUNK_SINKING,
        .asleep = chunk->state == RBL_CHUNK_SINKING || chunk->has_landed,
        .floor = chunk->state == RBL_CHUNK_SINKING ? chunk->floor : -FLT_MAX,
    };
    if (chunk->piece) {
        rbl_body_state body = rbl_physics_body(debris->physics, body_of(debris, chunk));
        view.solid.pose = body.pose;
        view.velocity = body.motion.velocity;
        view.asleep = body.asleep;
    }
    view.position = rbl_pose_apply(view.solid.pose, chunk->fragment.center);
    return view;
}

static void notice(void *self, const rbl_change *change) {
    rbl_debris *debris = self;
    rbl_indices *list = change->kind == RBL_CHANGE_APPEARED ? &debris->appeared : &debris->vanished;
    rbl_push(&debris->stage.context->heap, list, change->part);
}

const rbl_module rbl_debris_module = {
    .name = "chunks",
    .tier = RBL_TIER_SHOW,
    .notice = notice,
    .heeds = RBL_HEEDS(APPEARED) | RBL_HEEDS(VANISHED),
};
