/// Saving and checking the solver of loose parts, in which a piece's `user` is its part.
#include "core/matter/parts/bodies.h"

static const rbl_polytope *shape_of_part(const void *context, uint32_t index) {
    const rbl_structure *structure = context;
    if (!index || index >= structure->parts.count) return NULL;
    const rbl_part *part = rbl_part_at(structure, index);
    return part->state == RBL_PART_LOOSE ? part->shape : NULL;
}

static void require_mutual_names(const rbl_structure *structure, rbl_audit *audit) {
    uint32_t moving = 0;
    for (uint32_t i = 1; i < structure->parts.count; i++) {
        const rbl_part *part = rbl_part_at(structure, i);
        if (!part->piece) continue;
        rbl_require(audit, part->state == RBL_PART_LOOSE &&
                               rbl_physics_user_of(structure->physics, part->piece) == i);
        moving++;
    }
    rbl_require(audit, moving == rbl_physics_piece_count(structure->physics));
}

static void transfer(void *self, rbl_archive *archive) {
    const rbl_structure *structure = self;
    rbl_physics_transfer(structure->physics, archive, shape_of_part, structure);
    // Other modules ask where parts are before this one's turn to be validated comes.
    if (rbl_is_loading(archive)) require_mutual_names(structure, archive->audit);
}

static void transfer_caches(void *self, rbl_archive *archive) {
    rbl_physics_transfer_caches(((rbl_structure *)self)->physics, archive);
}

static void rebuild_caches(void *self, rbl_audit *audit) {
    (void)audit;
    rbl_physics_rebuild_caches(((rbl_structure *)self)->physics);
}

static void validate(const void *self, rbl_audit *audit) {
    const rbl_structure *structure = self;
    rbl_physics_validate(structure->physics, audit);
    require_mutual_names(structure, audit);
    rbl_require(audit, !rbl_physics_has_stale_obstacle(structure->physics));
}

const rbl_module rbl_bodies_module = {.name = "bodies",
                                      .tier = RBL_TIER_OUTCOME,
                                      .transfer = transfer,
                                      .transfer_caches = transfer_caches,
                                      .rebuild_caches = rebuild_caches,
                                      .validate = validate};
