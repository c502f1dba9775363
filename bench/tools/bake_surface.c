#include "bench/tools/bake_surface.h"

/// Texels: the least height of a course, so that it is not mostly joint.
static const float LEAST_COURSE = 3;

/// The share of texels that are light specks, and the same of dark ones.
static const float SPECKS = 0.06f;

/// From -0.5 to 0.5, and the same all over a cell of the unit lattice.
static float noise(uint32_t seed, rbl_vec3 at) {
    rbl_cell cell = {(int32_t)floorf(at.x), (int32_t)floorf(at.y), (int32_t)floorf(at.z)};
    return (float)(rbl_pattern_hash(&(rbl_pattern){.seed = seed}, cell) >> 16) / UINT16_MAX - 0.5f;
}

/// In texels of the object's frame: along the courses, across them, and inward.
static rbl_vec3 place_of(const rbl_solid *solid, rbl_vec3 point, rbl_vec3 normal, float texel) {
    // The nudge keeps faces at round coordinates off the borders of cells.
    rbl_vec3 at =
        rbl_add(rbl_scale(rbl_pose_apply(solid->in_object, point), 1 / texel), rbl_vec(0.07f, 0.07f, 0.07f));
    rbl_vec3 facing = rbl_vec_abs(rbl_rotate(solid->in_object.rotation, normal));
    if (facing.y > 0.9f) return rbl_vec(at.x, at.z, at.y);
    rbl_vec3 size = rbl_bounds_size(rbl_polytope_bounds(solid->whole, solid->in_object));
    if (facing.x > facing.z) {
        at = rbl_vec(at.z, at.y, at.x);
        size.x = size.z;
    }
    bool is_grain_upright = solid->material->surface == RBL_SURFACE_GRAIN && size.y > 1.01f * size.x;
    return is_grain_upright ? rbl_vec(at.y, at.x, at.z) : at;
}

rbl_vec3 bake_surface(const rbl_solid *solid, rbl_vec3 color, rbl_vec3 point, rbl_vec3 normal, float texel) {
    const surface *look = &surface_table[solid->material->surface];
    rbl_vec3 at = place_of(solid, point, normal, texel);
    rbl_vec3 per_blotch = {texel / look->blotch_length, texel / look->blotch_height,
                           texel / look->blotch_length};
    float shade = 1 + 2 * look->blotch_shade * noise(1, rbl_mul(at, per_blotch)), speck = noise(2, at);
    if (fabsf(speck) > 0.5f - SPECKS) shade += copysignf(look->speckle_shade, speck);
    if (look->length == 0) return rbl_scale(color, shade);

    float height = rbl_max(roundf(look->height / texel), LEAST_COURSE);
    float length = roundf(look->length / look->height * height), row = floorf(at.y / height);
    float along = at.x + roundf(row * look->stagger * length), column = floorf(along / length);
    if (at.y - row * height >= 1 && along - column * length >= 1)
        return rbl_scale(color, shade + look->variety * noise(3, rbl_vec(column, row, 0)));
    if (look->joint_shade < 0) return rbl_scale(color, 1 + look->joint_shade);
    float mortar = rbl_max(rbl_max(color.x, color.y), color.z);
    return rbl_lerp(color, rbl_vec(mortar, mortar, mortar), look->joint_shade);
}

static rbl_color to_channel(float value) { return (rbl_color)(rbl_clamp(value, 0, UINT8_MAX) + 0.5f); }

rbl_color color_of_channels(rbl_vec3 channels) {
    return to_channel(channels.x) << 16 | to_channel(channels.y) << 8 | to_channel(channels.z);
}
