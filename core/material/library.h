/// The materials of one world: the built-in ones, then its own.
#pragma once

#include "core/base/module.h"
#include "core/base/names.h"
#include "rubble/world.h"

/// Ends with a NULL name.
extern const rbl_material rbl_builtin_materials[];

/// All zeros is an empty one.
typedef struct {
    rbl_names names;                           ///< A name's value is its material's id.
    RBL_ARRAY(const rbl_material *) materials; ///< By id - 1. Each stays where it is.
} rbl_library;

extern const rbl_module rbl_library_module;

/// Adds each built-in material whose name it does not have.
void rbl_library_add_builtins(rbl_library *library, rbl_heap *heap);
void rbl_library_empty(rbl_library *library, rbl_heap *heap);

rbl_material_id rbl_library_add(rbl_library *library, rbl_heap *heap, const rbl_material *material,
                                rbl_error *error);
rbl_material_id rbl_library_find(const rbl_library *library, const char *name, rbl_error *error);

/// NULL for an id that is not a material's, with an error.
const rbl_material *rbl_library_get(const rbl_library *library, rbl_material_id id, rbl_error *error);

/// What it bursts into, given that one which glows strongly makes sparks unless it says otherwise.
rbl_vanish rbl_material_vanish(const rbl_material *material);

bool rbl_check_color(rbl_color color, rbl_error *error);

/// Transfers which of the library's materials a pointer is to. It may be NULL.
void rbl_transfer_material(rbl_archive *archive, const rbl_library *library, const rbl_material **material);

void rbl_transfer_explosive(rbl_archive *archive, rbl_explosive *explosive);
