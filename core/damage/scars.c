#include "core/damage/scars.h"

#include "core/base/check.h"
#include "core/base/hash.h"
#include "core/material/library.h"

bool rbl_check_layer_values(const rbl_wall_layers *layers, rbl_error *error) {
    const rbl_coat *coat = &layers->coat;
    const rbl_rebar *rebar = &layers->rebar;
    if (coat->present && !(rbl_check_color(coat->color, error) &&
                           rbl_check_range("coat.thickness", coat->thickness, 0.0001f, 1, " m", error)))
        return false;
    return !rebar->present ||
           (rbl_check_range("rebar.spacing", rebar->spacing, 0.05f, 10, " m", error) &&
            rbl_check_range("rebar.diameter", rebar->diameter, 0.004f, rebar->spacing / 4, " m", error));
}

static rbl_scar_record *record_of(const rbl_scar_table *table, uint32_t original) {
    uint32_t place = rbl_sparse_get(&table->record_of, original);
    return place ? &table->records.items[place - 1] : NULL;
}

rbl_scar_record *rbl_scars_find(const rbl_scar_table *table, const rbl_structure *structure, uint32_t part) {
    if (!table->records.count) return NULL;
    const rbl_traits *traits = &rbl_part_at(structure, part)->traits;
    return traits->is_bar ? NULL : record_of(table, traits->original);
}

rbl_scar_record *rbl_layers_find(const rbl_scar_table *table, const rbl_structure *structure, uint32_t part) {
    rbl_scar_record *record = rbl_scars_find(table, structure, part);
    return record && rbl_is_layered(&record->layers) ? record : NULL;
}

rbl_scar_record *rbl_scars_open(rbl_scar_table *table, rbl_structure *structure, uint32_t part) {
    uint32_t original = rbl_part_at(structure, part)->traits.original;
    if (!rbl_sparse_get(&table->record_of, original)) {
        rbl_push(&structure->context->heap, &table->records,
                 (rbl_scar_record){original, .stage = RBL_STAGE_INTACT});
        rbl_sparse_set(&structure->context->heap, &table->record_of, original, table->records.count);
    }
    return record_of(table, original);
}

void rbl_scars_wipe(rbl_scar_table *table, rbl_structure *structure, uint32_t part) {
    rbl_scar_record *record = record_of(table, part);
    if (!record) return;
    rbl_free(&structure->context->heap, record->holes.items);
    rbl_free(&structure->context->heap, record->spalls.items);
    rbl_free(&structure->context->heap, record->wear.items);
    *record = (rbl_scar_record){part, .layers = record->layers, .coat = record->coat, .bars = record->bars};
}

void rbl_scars_close(rbl_scar_table *table, rbl_structure *structure, uint32_t part) {
    rbl_scar_record *record = record_of(table, part);
    if (!record) return;
    rbl_scars_wipe(table, structure, part);
    *record = table->records.items[--table->records.count];
    rbl_sparse_hand_over(&table->record_of, part, record->part);
}

uint64_t rbl_scars_hash(const rbl_scar_table *table, uint32_t part, uint64_t hash) {
    const rbl_scar_record *record = record_of(table, part);
    if (!record) return hash;
    for (uint32_t i = 0; i < record->holes.count; i++) hash = rbl_hash(hash, record->holes.items[i]);
    for (uint32_t i = 0; i < record->spalls.count; i++) hash = rbl_hash(hash, record->spalls.items[i]);
    for (uint32_t i = 0; i < record->wear.count; i++) hash = rbl_hash(hash, record->wear.items[i]);
    return record->stage == RBL_STAGE_INTACT ? hash : rbl_hash(hash, record->stage);
}
