#include "tests/core/matter/sprites/art.h"

#include <stdlib.h>

static rbl_sprite_def def_of(const art *canvas) {
    rbl_sprite_def def = rbl_sprite_def_default();
    def.texels = canvas->texels;
    def.width = def.height = ART_SIDE;
    def.texel = 0.05f;
    def.depth = 2;
    def.part.color = 0xffffff;
    def.part.grounded = true;
    return def;
}

rbl_sprite_def art_slab(art *canvas) {
    for (int i = 0; i < ART_SIDE * ART_SIDE; i++)
        canvas->texels[i] = (rbl_texel){.albedo = 0x808080, .front = 39321, .back = 26214, .covered = true};
    return def_of(canvas);
}

rbl_sprite_def art_lumps(art *canvas, uint64_t seed) {
    rbl_random random = {seed};
    *canvas = (art){0};
    for (int lump = 0; lump < 5; lump++) {
        rbl_vec3 center = rbl_random_point(&random, (rbl_bounds){{0.1f, 0.1f, 0.3f}, {0.9f, 0.9f, 0.7f}});
        float radius = rbl_random_range(&random, 0.08f, 0.29f);
        for (int i = 0; i < ART_SIDE * ART_SIDE; i++) {
            div_t at = div(i, ART_SIDE);
            float x = (float)at.rem / ART_SIDE - center.x, y = (float)at.quot / ART_SIDE - center.y;
            float squared = radius * radius - x * x - y * y;
            if (squared <= 0) continue;
            canvas->texels[i] = (rbl_texel){.albedo = (rbl_color)i,
                                            .front = (uint16_t)((center.z + sqrtf(squared)) * UINT16_MAX),
                                            .back = (uint16_t)((center.z - sqrtf(squared)) * UINT16_MAX),
                                            .covered = rbl_random_bits(&random) % 20 != 0,
                                            .masked = lump == 1};
        }
    }
    return def_of(canvas);
}

rbl_part_id art_add(rbl_world *world, rbl_sprite_def def) {
    rbl_error error;
    if (!def.part.object.index) def.part.object = new_object(world, "art");
    rbl_part_id part = rbl_world_add_sprite(world, &def, &error);
    if (!part.index) fail_msg("%s", error.message);
    return part;
}
