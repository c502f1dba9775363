// Saving, loading and checking the soil module.
#include "core/systems/soil/site.h"

/// No footing comes near these, and within them none of its sums overflows.
static const double FARTHEST = 1e6, HEAVIEST = 1e24; // Metres, and newtons.

void rbl_soil_transfer(void *self, rbl_archive *archive) {
    rbl_soil *soil = self;
    rbl_transfer_each (archive, &soil->sites, object) {
        if (!rbl_transfer_presence(archive, soil->sites.items[object] != NULL)) continue;
        rbl_expect(archive, object && object < soil->structure->objects.count);
        if (rbl_is_loading(archive)) {
            soil->sites.items[object] = rbl_alloc(archive->heap, sizeof(rbl_site));
            soil->sites.items[object]->footing.object = object;
        }
        rbl_site *site = soil->sites.items[object];
        rbl_footing *footing = &site->footing;
        rbl_transfer(archive, footing->has_pivot, footing->pivot, footing->middle, site->is_moving,
                     site->report_step);
        rbl_transfer_doubles(archive, &footing->sinking, sizeof footing->sinking);
        rbl_transfer_doubles(archive, RBL_FIELDS(site, nudged, stressed));
    }
}

static void transfer_survey(rbl_archive *archive, rbl_site *site, uint32_t parts) {
    rbl_footing *footing = &site->footing;
    rbl_transfer_length(archive, &footing->sole);
    rbl_transfer_floats(archive, footing->sole.items, footing->sole.count * sizeof *footing->sole.items);
    rbl_transfer_index(archive, footing->grounded, parts);
    rbl_transfer(archive, footing->mass_center, footing->weight, footing->reach, site->is_awake,
                 site->needs_survey, site->needs_weighing);
    rbl_transfer_doubles(archive, &footing->carried, sizeof footing->carried);
}

void rbl_soil_transfer_caches(void *self, rbl_archive *archive) {
    rbl_soil *soil = self;
    for (uint32_t object = 0; object < soil->sites.count; object++)
        if (soil->sites.items[object])
            transfer_survey(archive, soil->sites.items[object], soil->structure->parts.count);
    rbl_transfer_indices(archive, &soil->awake, soil->sites.count);
    rbl_transfer_indices(archive, &soil->shifted, soil->structure->objects.count);
    for (uint32_t i = 0; rbl_is_loading(archive) && i < soil->shifted.count; i++)
        rbl_sparse_set(archive->heap, &soil->has_shifted, soil->shifted.items[i], true);
}

void rbl_soil_rebuild_caches(void *self, rbl_audit *audit) {
    (void)audit;
    rbl_soil *soil = self;
    for (uint32_t object = 1; object < soil->structure->objects.count; object++)
        rbl_soil_note_shift(soil, object);
}

static void validate_site(const rbl_site *site, rbl_audit *audit) {
    const rbl_footing *footing = &site->footing;
    rbl_require(audit, rbl_dlength(footing->sinking) < FARTHEST && rbl_length(footing->pivot) < FARTHEST);
    rbl_require(audit, rbl_length(footing->middle) < FARTHEST && rbl_length(footing->mass_center) < FARTHEST);
    rbl_require(audit, footing->weight >= 0 && footing->weight < HEAVIEST &&
                           rbl_dlength(footing->carried) < HEAVIEST);
    rbl_require(audit, site->is_awake || !(site->needs_survey || site->needs_weighing));
    rbl_require(audit, !footing->sole.count ||
                           (footing->has_pivot && footing->grounded && footing->reach < FARTHEST));
    for (uint32_t i = 0; i < footing->sole.count; i++) {
        const rbl_sole_point *point = &footing->sole.items[i];
        rbl_require(audit, point->area >= 0 && point->area < FARTHEST * FARTHEST &&
                               rbl_length(rbl_vec(point->x, 0, point->z)) <= footing->reach);
    }
}

void rbl_soil_validate(const void *self, rbl_audit *audit) {
    const rbl_soil *soil = self;
    const bool *is_shifted = rbl_require_distinct(audit, &soil->shifted, 1, soil->structure->objects.count);
    for (uint32_t object = 0; object < soil->structure->objects.count; object++)
        rbl_require(audit, is_shifted[object] == (rbl_sparse_get(&soil->has_shifted, object) != 0));
    const bool *is_awake = rbl_require_distinct(audit, &soil->awake, 1, soil->sites.count);
    for (uint32_t object = 0; object < soil->sites.count; object++) {
        const rbl_site *site = soil->sites.items[object];
        rbl_require(audit, is_awake[object] == (site && site->is_awake));
        if (site) validate_site(site, audit);
    }
}
