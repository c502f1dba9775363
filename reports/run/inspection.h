/// What a model or a scene became: the record that `rubble inspect` writes.
#pragma once

#include "reports/io/json.h"

#define INSPECTION_FILE "inspection.json"

typedef struct {
    const char *file;
    uint32_t meshes, triangles, pieces, thin_pieces, parts;
    double
        deviation; ///< The farthest that a part was found to stray, as a share of its piece's longest side.
} inspected_model;

typedef struct {
    double x, y, z;
} inspected_vector;

typedef struct {
    const char *path, *object, *name, *material, *color;
    text_list tags;
    double mass, volume;
    inspected_vector position; ///< Of its centre of mass.
    bool grounded, attached;
    uint32_t bonds;
} inspected_part;

typedef struct {
    const char *a, *b; ///< Paths.
    const char *kind;
    double area;
} inspected_bond;

/// Parts that are bonded to each other, and have no path to a grounded part.
typedef struct {
    text_list parts;
    double mass;
} inspected_island;

typedef struct {
    const char *source;
    double mass;
    inspected_vector size; ///< Of the box round all the parts.
    LIST(inspected_model) models;
    LIST(inspected_part) parts;
    LIST(inspected_bond) bonds;
    LIST(inspected_island) unconnected;
    text_list notes; ///< What was printed while it loaded.
    text_list files;
} inspection;

extern const json_format inspection_format;

extern const json_field inspection_fields[];
