// The pairs of pieces that are near each other, and the contacts that come of them.
#include "core/dynamics/stages.h"

enum {
    PROBES_PER_LOOP = 32768, ///< Bounds the manifolds that must be set aside for the jobs to take.
    PAIR_NS = 170,
};

static void link_pair(rbl_physics *physics, uint32_t link) {
    rbl_pair *pairs = physics->pairs.items;
    uint32_t *first = &physics->ranges.items[pairs[link / 2].pieces[link % 2]].first_link;
    pairs[link / 2].next[link % 2] = *first;
    pairs[*first / 2].previous[*first % 2] = link;
    *first = link;
}

static void unlink_pair(rbl_physics *physics, uint32_t link) {
    rbl_pair *pairs = physics->pairs.items;
    uint32_t next = pairs[link / 2].next[link % 2], previous = pairs[link / 2].previous[link % 2];
    pairs[next / 2].previous[next % 2] = previous;
    *(previous ? &pairs[previous / 2].next[previous % 2]
               : &physics->ranges.items[pairs[link / 2].pieces[link % 2]].first_link) = next;
}

static void add_probe(rbl_physics *physics, uint32_t index) {
    rbl_pair *pair = &physics->pairs.items[index];
    const rbl_manifold *manifold = &physics->manifolds.items[pair->manifold];
    pair->probe = physics->probes.count;
    rbl_push(physics->heap, &physics->probes,
             (rbl_probe){pair->pieces[0], pair->pieces[1], manifold->normal,
                         pair->manifold ? manifold->slack : -RBL_FAR, index, pair->manifold});
}

static void drop_probe(rbl_physics *physics, rbl_pair *pair) {
    rbl_probe last = physics->probes.items[--physics->probes.count];
    physics->probes.items[pair->probe] = last;
    physics->pairs.items[last.pair].probe = pair->probe;
    pair->probe = RBL_NONE;
}

void rbl_add_pair(rbl_physics *physics, uint32_t a, uint32_t b) {
    uint32_t index = rbl_take_index(&physics->free_pairs, physics->pairs.count);
    if (index == physics->pairs.count) rbl_set_count(physics->heap, &physics->pairs, index + 1);
    physics->pairs.items[index] = (rbl_pair){.pieces = {a, b}, .probe = RBL_NONE};
    link_pair(physics, 2 * index);
    if (b != RBL_GROUND) link_pair(physics, 2 * index + 1);
    if (physics->sweeps.items[a].slot) add_probe(physics, index);
    physics->work_ns += PAIR_NS;
}

static void drop_manifolds(rbl_physics *physics, rbl_pair *pair) {
    if (pair->manifold) rbl_note_load(physics, pair->pieces[1]);
    for (uint32_t index = pair->manifold; index; index = physics->manifolds.items[index].next) {
        rbl_feel_force(physics, (rbl_border){index, {pair->pieces[0], pair->pieces[1]}}, rbl_vec(0, 0, 0));
        rbl_push(physics->heap, &physics->free_manifolds, index);
    }
    pair->manifold = 0;
}

static void drop_pair(rbl_physics *physics, uint32_t index) {
    rbl_pair *pair = &physics->pairs.items[index];
    drop_manifolds(physics, pair);
    if (pair->probe != RBL_NONE) drop_probe(physics, pair);
    unlink_pair(physics, 2 * index);
    if (pair->pieces[1] != RBL_GROUND) unlink_pair(physics, 2 * index + 1);
    pair->pieces[0] = 0;
    rbl_push(physics->heap, &physics->free_pairs, index);
}

void rbl_drop_pairs(rbl_physics *physics, uint32_t piece) {
    while (physics->ranges.items[piece].first_link)
        drop_pair(physics, physics->ranges.items[piece].first_link / 2);
}

void rbl_probe_pairs(rbl_physics *physics, uint32_t piece) {
    for (uint32_t link = physics->ranges.items[piece].first_link; link; link = rbl_link_next(physics, link))
        if (physics->pairs.items[link / 2].probe == RBL_NONE) add_probe(physics, link / 2);
}

void rbl_rest_pairs(rbl_physics *physics, uint32_t piece) {
    for (uint32_t link = physics->ranges.items[piece].first_link; link; link = rbl_link_next(physics, link)) {
        rbl_pair *pair = &physics->pairs.items[link / 2];
        if (physics->sweeps.items[rbl_link_other(physics, link)].slot) continue;
        if (pair->manifold)
            physics->manifolds.items[pair->manifold].slack = physics->probes.items[pair->probe].slack;
        drop_probe(physics, pair);
    }
}

rbl_walk rbl_walk_piece(const rbl_physics *physics, uint32_t piece) {
    return (rbl_walk){physics, .link = physics->ranges.items[piece].first_link};
}

rbl_walk rbl_walk_body(const rbl_physics *physics, rbl_body_id body) {
    return (rbl_walk){physics, .next_piece = physics->bodies.items[body].first_piece};
}

bool rbl_walk_on(rbl_walk *walk) {
    const rbl_physics *physics = walk->physics;
    uint32_t manifold = walk->manifold ? walk->manifold->next : 0;
    while (!manifold) {
        while (!walk->link) {
            if (!walk->next_piece) return false;
            walk->link = physics->ranges.items[walk->next_piece].first_link;
            walk->next_piece = physics->pieces.items[walk->next_piece].next;
        }
        manifold = physics->pairs.items[walk->link / 2].manifold;
        walk->other = rbl_link_other(physics, walk->link);
        walk->side = walk->link % 2 ? -1 : 1;
        walk->link = rbl_link_next(physics, walk->link);
    }
    walk->manifold = &physics->manifolds.items[manifold];
    return true;
}

static bool has_edge(const rbl_collider *collider, rbl_edge edge) {
    return edge.from < collider->vertex_count && edge.spoke.to < collider->vertex_count &&
           edge.spoke.left < collider->face_count && edge.spoke.right < collider->face_count;
}

bool rbl_has_features(const rbl_physics *physics, const rbl_manifold *manifold) {
    const uint32_t *pieces = physics->pairs.items[manifold->pair].pieces;
    const rbl_collider *a = physics->pieces.items[pieces[0]].collider,
                       *b = physics->pieces.items[pieces[1]].collider;
    const rbl_features *features = &manifold->features;
    switch (manifold->feature_kind) {
    case RBL_BY_NOTHING: return true;
    case RBL_BY_FIRST_FACE: return b && features->face < a->face_count;
    case RBL_BY_SECOND_FACE: return b && features->face < b->face_count;
    case RBL_BY_EDGES: return b && has_edge(a, features->edges[0]) && has_edge(b, features->edges[1]);
    default: return false;
    }
}

float rbl_manifold_speed(const rbl_physics *physics, const rbl_manifold *manifold) {
    const uint32_t *pieces = physics->pairs.items[manifold->pair].pieces;
    rbl_motion a = rbl_body_of_piece(physics, pieces[0])->motion,
               b = rbl_body_of_piece(physics, pieces[1])->motion;
    float fastest = 0;
    for (uint32_t i = 0; i < manifold->count; i++) {
        const rbl_contact_point *point = &manifold->points[i];
        float speed =
            rbl_dot(manifold->normal, rbl_sub(rbl_velocity_at(b, rbl_add(point->arm, manifold->offset)),
                                              rbl_velocity_at(a, point->arm)));
        if (point->gap < speed * physics->seconds + physics->sag) fastest = rbl_max(fastest, speed);
    }
    return fastest;
}

/// Looks at some probes from `first` on, and returns where it stopped.
static uint32_t look_at_probes(rbl_physics *physics, uint32_t first) {
    uint32_t count = physics->probes.count - first;
    if (count > PROBES_PER_LOOP) count = PROBES_PER_LOOP;
    size_t most_taken = (size_t)count * (physics->def.ground->heights ? RBL_GROUND_MANIFOLDS : 1);
    rbl_indices *unused = &physics->free_manifolds;
    rbl_reserve(physics->heap, &physics->manifolds, physics->manifolds.count + most_taken);
    rbl_set_count(physics->heap, &physics->seen, first + count);
    atomic_store_explicit(&physics->manifolds_taken, 0, memory_order_relaxed);

    rbl_jobs_run(physics->jobs, count, RBL_PROBES_PER_JOB, physics->kernels->collide,
                 &(rbl_pass){physics, first});

    uint32_t taken = atomic_load_explicit(&physics->manifolds_taken, memory_order_relaxed);
    uint32_t reused = taken < unused->count ? taken : unused->count;
    unused->count -= reused;
    physics->manifolds.count += taken - reused;
    return first + count;
}

static void list_contact(rbl_physics *physics, const rbl_probe *probe, uint32_t manifold, uint32_t points) {
    // The pieces stand in for their slots until it is known who is awake.
    rbl_push(physics->heap, &physics->solver.contacts, (rbl_contact){manifold, {probe->a, probe->b}, points});
}

static void act_on_probe(rbl_physics *physics, rbl_probe *probe, uint32_t seen) {
    if (seen & (RBL_SEEN_GONE | RBL_SEEN_PARTED)) {
        rbl_push(physics->heap, seen & RBL_SEEN_GONE ? &physics->gone : &physics->parted, probe->pair);
        __builtin_prefetch(&physics->pairs.items[probe->pair]);
        __builtin_prefetch(&physics->manifolds.items[probe->manifold].felt);
        probe->manifold = 0;
    }
    if (seen & RBL_SEEN_POINTS) list_contact(physics, probe, probe->manifold, seen & RBL_SEEN_POINTS);
    if (seen & RBL_SEEN_SLEEPER)
        rbl_push(physics->heap, &physics->frontier, (rbl_border){probe->manifold, {probe->a, probe->b}});
    if (seen & RBL_SEEN_LOPSIDED) rbl_push(physics->heap, &physics->lopsided, probe->manifold);
    if (seen & RBL_SEEN_OBSTACLE) rbl_note_load(physics, probe->b);
    if (!(seen & RBL_SEEN_CHAIN)) return;
    const rbl_manifold *all = physics->manifolds.items;
    for (uint32_t index = all[probe->manifold].next; index && all[index].count; index = all[index].next)
        list_contact(physics, probe, index, all[index].count);
}

void rbl_collide(rbl_physics *physics) {
    physics->solver.contacts.count = physics->frontier.count = physics->lopsided.count = physics->gone.count =
        0;
    // Waking a body adds probes, which are then looked at in their turn.
    for (uint32_t probe = 0, disturbed = 0; probe < physics->probes.count;) {
        for (uint32_t end = look_at_probes(physics, probe); probe < end; probe++)
            if (physics->seen.items[probe])
                act_on_probe(physics, &physics->probes.items[probe], physics->seen.items[probe]);
        for (uint32_t i = 0; i < physics->parted.count; i++)
            drop_manifolds(physics, &physics->pairs.items[physics->parted.items[i]]);
        physics->parted.count = 0;
        if (probe < physics->probes.count) continue;
        while (disturbed < physics->frontier.count)
            rbl_disturb(physics, physics->frontier.items[disturbed++]);
    }
    for (uint32_t i = 0; i < physics->gone.count; i++) drop_pair(physics, physics->gone.items[i]);
}
