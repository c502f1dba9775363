/// The manual's tables of the scene language, from the tables that parse it.
#pragma once

#include "bench/manual/table.h"

/// The keys are as in "blast" and "part:state".
manual_table manual_calls(pool *memory);

/// The keys are as in "blast.radius", "scene/ground.cell" and "grid:fill.min".
manual_table manual_fields(pool *memory);

manual_table manual_events(pool *memory);

/// What each setting means, and its value in each built-in preset.
manual_table manual_settings(pool *memory);
manual_table manual_presets(pool *memory);

/// The built-in materials, with a column for each of `fields`. One that never reaches the temperature in the
/// first column has no row.
bool manual_materials(pool *memory, const text_list *fields, manual_table *table, rbl_error *error);
