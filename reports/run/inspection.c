#include "reports/run/inspection.h"

static const json_field vector_fields[] = {
    JSON_FIELD(inspected_vector, x, &json_mean),
    JSON_FIELD(inspected_vector, y, &json_mean),
    JSON_FIELD(inspected_vector, z, &json_mean),
    {0},
};
static const json_type vector_type = JSON_RECORD_OF(inspected_vector, vector_fields);

static const json_field model_fields[] = {
    JSON_FIELD(inspected_model, file, &json_text),         JSON_FIELD(inspected_model, meshes, &json_count),
    JSON_FIELD(inspected_model, triangles, &json_count),   JSON_FIELD(inspected_model, pieces, &json_count),
    JSON_FIELD(inspected_model, thin_pieces, &json_count), JSON_FIELD(inspected_model, parts, &json_count),
    JSON_FIELD(inspected_model, deviation, &json_measure), {0},
};
static const json_type model_type = JSON_RECORD_OF(inspected_model, model_fields);

static const json_field part_fields[] = {
    JSON_FIELD(inspected_part, path, &json_text),
    JSON_FIELD(inspected_part, object, &json_text),
    JSON_FIELD(inspected_part, name, &json_text),
    JSON_FIELD(inspected_part, material, &json_text),
    JSON_FIELD(inspected_part, color, &json_text),
    JSON_FIELD(inspected_part, tags, &json_texts),
    JSON_FIELD(inspected_part, mass, &json_number),
    JSON_FIELD(inspected_part, volume, &json_number),
    JSON_FIELD(inspected_part, position, &vector_type),
    JSON_FIELD(inspected_part, grounded, &json_bool),
    JSON_FIELD(inspected_part, attached, &json_bool),
    JSON_FIELD(inspected_part, bonds, &json_count),
    {0},
};
static const json_type part_type = JSON_RECORD_OF(inspected_part, part_fields);

static const json_field bond_fields[] = {
    JSON_FIELD(inspected_bond, a, &json_text),
    JSON_FIELD(inspected_bond, b, &json_text),
    JSON_FIELD(inspected_bond, kind, &json_text),
    JSON_FIELD(inspected_bond, area, &json_number),
    {0},
};
static const json_type bond_type = JSON_RECORD_OF(inspected_bond, bond_fields);

static const json_field island_fields[] = {
    JSON_FIELD(inspected_island, parts, &json_texts),
    JSON_FIELD(inspected_island, mass, &json_number),
    {0},
};
static const json_type island_type = JSON_RECORD_OF(inspected_island, island_fields);

const json_field inspection_fields[] = {
    JSON_FIELD(inspection, source, &json_text),
    JSON_FIELD(inspection, mass, &json_number),
    JSON_FIELD(inspection, size, &vector_type),
    JSON_FIELD(inspection, models, JSON_LIST_OF(&model_type)),
    JSON_FIELD(inspection, parts, JSON_LIST_OF(&part_type)),
    JSON_FIELD(inspection, bonds, JSON_LIST_OF(&bond_type)),
    JSON_FIELD(inspection, unconnected, JSON_LIST_OF(&island_type)),
    JSON_FIELD(inspection, notes, &json_texts),
    JSON_FIELD(inspection, files, &json_texts),
    {0},
};

const json_format inspection_format = {"rubble.inspection", inspection_fields};
