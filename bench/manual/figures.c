/// The tables of built-in figures: those of the presets and of the materials.
#include <string.h>

#include "bench/manual/language.h"
#include "lua/bindings/binding.h"

/// As a scene would write it, with a power of a thousand from 100,000 up: "2.9e6".
static const char *number_text(pool *memory, double number) {
    if (isinf(number)) return "never";
    int power = number >= 1e9 ? 9 : number >= 1e6 ? 6 : number >= 1e5 ? 3 : 0;
    return power ? pool_format(memory, "%ge%d", number / pow(10, power), power)
                 : pool_format(memory, "%g", number);
}

/// The value of a field in `request`, which is laid out as its table of options expects.
static const char *value_text(pool *memory, const option *field, const void *request) {
    const void *value = (const char *)request + field->stored_at - 1;
    switch (field->type) {
    case OPTION_BOOLEAN: return *(const bool *)value ? "true" : "false";
    case OPTION_CHOICE: return field->choices[*(const int *)value];
    case OPTION_COUNT: return number_text(memory, *(const uint32_t *)value);
    case OPTION_FLOAT: return number_text(memory, *(const float *)value);
    case OPTION_COLOR: return pool_format(memory, "`#%06x`", *(const rbl_color *)value);
    default: return NULL;
    }
}

manual_table manual_presets(pool *memory) {
    manual_table table = manual_table_start(memory, "Setting");
    for (const char *const *preset = rbl_preset_names; *preset; preset++)
        list_add(memory, &table.headings, pool_format(memory, "`%s`", *preset));
    for (const rbl_setting *setting = rbl_setting_table; setting->name; setting++) {
        option field = option_of_setting(setting);
        manual_add_row(&table, field.name, field.name);
        for (const char *const *preset = rbl_preset_names; *preset; preset++) {
            rbl_settings settings = {0};
            rbl_settings_preset(&settings, *preset, NULL);
            manual_add_cell(&table, value_text(memory, &field, &settings));
        }
    }
    return table;
}

#define POINT(point) \
    { #point, .type = OPTION_FLOAT, .stored_at = IN(rbl_material, heat.point) }

/// Where the fields that material{} reads by hand end up. Its other fields are read straight into the
/// rbl_material at the start of its request.
static const option read_by_hand[] = {
    POINT(softening_point),
    POINT(cracking_point),
    POINT(melting_point),
    POINT(ignition_point),
    {"vanish", .type = OPTION_CHOICE, .stored_at = IN(rbl_material, vanish), .choices = rbl_vanish_names},
    {0},
};

static const char *material_figure(pool *memory, const rbl_material *material, const char *name) {
    const option *tables[] = {read_by_hand, material_calls->options};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
        for (const option *field = tables[i]; field->name; field++)
            if (strcmp(field->name, name) == 0) return value_text(memory, field, material);
    return NULL;
}

static bool add_material(manual_table *table, const rbl_material *material, const text_list *fields,
                         rbl_error *error) {
    manual_add_row(table, material->name, material->name);
    list_each (field, fields) {
        const char *figure = material_figure(table->memory, material, *field);
        if (!figure) return rbl_fail(error, RBL_BAD_INPUT, "a material has no figure '%.200s'", *field);
        if (field == fields->items && text_same(figure, "never")) {
            table->rows.count--;
            break;
        }
        manual_add_cell(table, figure);
    }
    return true;
}

bool manual_materials(pool *memory, const text_list *fields, manual_table *table, rbl_error *error) {
    *table = manual_table_start(memory, "Material");
    list_each (field, fields) list_add(memory, &table->headings, pool_format(memory, "`%s`", *field));
    rbl_world_def def = rbl_world_def_default();
    rbl_world *world = rbl_world_create(&def, error);
    bool is_well = world != NULL;
    for (rbl_material_id id = {1}; is_well && rbl_world_material(world, id); id.index++)
        is_well = add_material(table, rbl_world_material(world, id), fields, error);
    rbl_world_destroy(world);
    return is_well;
}
