#include "core/world/building/layers.h"

#include "core/base/check.h"

rbl_wall_layers rbl_wall_layers_default(void) {
    return (rbl_wall_layers){.coat = {.color = RBL_COLOR_OF_MATERIAL, .thickness = 0.015f},
                             .rebar = {.spacing = 0.2f, .diameter = 0.012f}};
}

static const rbl_material *complete_material(const rbl_world *world, rbl_material_id *id, const char *usual,
                                             rbl_error *error) {
    if (!id->index) *id = rbl_world_find_material(world, usual, NULL);
    return rbl_library_get(&world->library, *id, error);
}

static bool complete_coat(const rbl_world *world, rbl_coat *coat, rbl_error *error) {
    const rbl_material *material = complete_material(world, &coat->material, "plaster", error);
    if (!material) return false;
    if (coat->color == RBL_COLOR_OF_MATERIAL) coat->color = material->color;
    return true;
}

bool rbl_world_complete_layers(const rbl_world *world, rbl_part_def *part, rbl_error *error) {
    rbl_wall_layers *layers = &part->layers;
    if (rbl_is_layered(layers) && part->hollow.wall > 0)
        return rbl_fail(error, RBL_BAD_INPUT, "a hollow part cannot have a coat or rebar");
    return rbl_check_choice("axis", layers->axis, rbl_axis_names, error) &&
           (!layers->coat.present || complete_coat(world, &layers->coat, error)) &&
           (!layers->rebar.present || complete_material(world, &layers->rebar.material, "steel", error)) &&
           rbl_check_layer_values(layers, error);
}

void rbl_world_add_layers(rbl_world *world, uint32_t part, const rbl_wall_layers *layers) {
    if (!rbl_is_layered(layers)) return;
    rbl_scar_record *record = rbl_scars_open(&world->damage.scars, &world->structure, part);
    record->layers = *layers;
    if (layers->coat.present) record->coat = rbl_world_material(world, layers->coat.material);
    if (layers->rebar.present) record->bars = rbl_world_material(world, layers->rebar.material);
}
