/// What the soil module keeps for each object that has stood on soft ground.
#pragma once

#include "core/base/sparse.h"
#include "core/systems/soil/footing.h"
#include "core/systems/soil/soil.h"

typedef struct rbl_site {
    rbl_footing footing;
    bool is_awake, is_moving;
    bool needs_survey, needs_weighing;
    rbl_dvec3 nudged, reported, stressed; ///< Its sinking when each was last done.
    uint32_t report_step;
} rbl_site;

/// Has the next step look again at the weight of an object.
static inline void rbl_soil_note_shift(rbl_soil *soil, uint32_t object) {
    rbl_heap *heap = &soil->structure->context->heap;
    if (!rbl_sparse_get(&soil->has_shifted, object)) rbl_push(heap, &soil->shifted, object);
    rbl_sparse_set(heap, &soil->has_shifted, object, true);
}

void rbl_soil_transfer(void *self, rbl_archive *archive);
void rbl_soil_transfer_caches(void *self, rbl_archive *archive);
void rbl_soil_rebuild_caches(void *self, rbl_audit *audit);
void rbl_soil_validate(const void *self, rbl_audit *audit);
