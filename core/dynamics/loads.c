// What bodies press on obstacles, for those who work out whether the obstacles can bear it.
#include "core/dynamics/loads.h"
#include "core/dynamics/broadphase/broadphase.h"

void rbl_report_loads(rbl_physics *physics) {
    physics->loaded.count = 0;
    // A key whose obstacle was removed has lost its mark, and is listed twice if it has been used again.
    for (uint32_t i = 0; i < physics->loading.count; i++) {
        uint32_t key = physics->loading.items[i];
        if (physics->obstacles.items[rbl_key_place(key)].loading)
            rbl_push(physics->heap, &physics->loaded, key);
        physics->obstacles.items[rbl_key_place(key)].loading = false;
    }
    physics->loading.count = 0;
}

void rbl_physics_visit_loaded(const rbl_physics *physics, rbl_item_visitor *visit, void *context) {
    for (uint32_t i = 0; i < physics->loaded.count; i++)
        if (physics->obstacles.items[rbl_key_place(physics->loaded.items[i])].piece)
            visit(context, physics->loaded.items[i]);
}

void rbl_physics_visit_contacts(const rbl_physics *physics, rbl_piece_id piece, rbl_load_visitor *visit,
                                void *context) {
    bool is_obstacle = !physics->pieces.items[piece].body;
    for (rbl_manifold_iterator each = rbl_manifolds_of_piece(physics, piece); rbl_next_manifold(&each);) {
        const rbl_manifold *m = each.manifold;
        float newtons = rbl_manifold_force(m);
        if (newtons <= 0) continue;
        rbl_vec3 arm = {0, 0, 0};
        for (uint32_t i = 0; i < m->count; i++)
            arm = rbl_add_scaled(arm, m->points[i].arm, m->forces[i] / newtons);
        const rbl_body *first = rbl_body_of_piece(physics, each.side > 0 ? piece : each.other);
        uint32_t named = is_obstacle ? each.other : piece;
        visit(context, &(rbl_load){.piece = physics->pieces.items[named].user,
                                   .point = rbl_point_round(rbl_point_add(first->center, arm)),
                                   .force = rbl_scale(rbl_manifold_push(m), each.side),
                                   .torque = rbl_scale(rbl_add_scaled(m->rolling_torque, m->normal, m->twist),
                                                       each.side),
                                   .asleep = !rbl_body_of_piece(physics, named)->slot});
    }
}

void rbl_physics_visit_loads(const rbl_physics *physics, uint32_t obstacle, rbl_load_visitor *visit,
                             void *context) {
    if (rbl_key_place(obstacle) < physics->obstacles.count &&
        physics->obstacles.items[rbl_key_place(obstacle)].piece)
        rbl_physics_visit_contacts(physics, physics->obstacles.items[rbl_key_place(obstacle)].piece, visit,
                                   context);
}
