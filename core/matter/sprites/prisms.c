/// From texels to prisms.
#include "core/matter/sprites/sprite.h"

/// Texels. A thinner prism grows backward.
static const float LEAST_THICKNESS = 1.5f;

/// A back that lies this many texels behind those of all its neighbours, of which it has so many or more, is
/// a stray sample.
static const float OUTLIER_DEPTH = 4;
enum { OUTLIER_NEIGHBOURS = 3 };

rbl_quat rbl_sprite_facing(rbl_vec3 view) {
    rbl_vec3 back = rbl_negate(rbl_normalize(view));
    float level = sqrtf(back.x * back.x + back.z * back.z);
    // Two forms of one half angle. Each is zero where the other is exact.
    rbl_quat yaw =
        back.z >= 0 ? (rbl_quat){0, back.x, 0, level + back.z} : (rbl_quat){0, level - back.z, 0, back.x};
    rbl_quat pitch = rbl_quat_normalize((rbl_quat){-back.y, 0, 0, 1 + level});
    return level < FLT_EPSILON ? pitch : rbl_quat_mul(rbl_quat_normalize(yaw), pitch);
}

static uint32_t greater(uint32_t a, uint32_t b) { return a > b ? a : b; }

static rbl_prism make_prism(const rbl_sprite_def *def, const rbl_texel *texel, rbl_vanish vanish) {
    rbl_prism prism = {
        .back = ((float)texel->back / UINT16_MAX - 0.5f) * def->depth,
        .front = ((float)texel->front / UINT16_MAX - 0.5f) * def->depth,
        .front_normal = rbl_normalize(texel->normal),
        .vanish = vanish,
    };
    uint32_t brightest = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        uint32_t tinted = (texel->albedo >> shift & 255) * (def->part.color >> shift & 255) / 255;
        uint32_t emitted = texel->emission >> shift & 255;
        prism.color |= greater(tinted, emitted) << shift;
        brightest = greater(brightest, emitted);
    }
    prism.glow = RBL_FULL_EMISSION * (float)brightest / 255;
    if (prism.glow >= 1 || (texel->masked && brightest))
        prism.vanish = RBL_VANISH_SPARKS;
    else if (texel->masked)
        prism.vanish = RBL_VANISH_LEAVES;
    return prism;
}

static const rbl_prism *neighbour(const rbl_sprite *sprite, const rbl_prism *prism, int across, int up) {
    uint32_t index = rbl_sprite_prism_at(sprite, prism->column + across, prism->row + up);
    return index == RBL_NONE ? NULL : &sprite->prisms.items[index];
}

static void settle_back(const rbl_sprite *sprite, rbl_prism *prism) {
    float deepest = FLT_MAX;
    int count = 0;
    for (int i = 0; i < 9; i++) {
        const rbl_prism *other = neighbour(sprite, prism, i % 3 - 1, i / 3 - 1);
        if (!other || other == prism) continue;
        deepest = rbl_min(deepest, other->back);
        count++;
    }
    if (count >= OUTLIER_NEIGHBOURS && prism->back < deepest - OUTLIER_DEPTH * sprite->texel)
        prism->back = deepest;
    prism->back = rbl_min(prism->back, prism->front - LEAST_THICKNESS * sprite->texel);
}

/// How much the front or the back rises in a metre one way, judged by the neighbours on the same surface.
static float slope(const rbl_sprite *sprite, const rbl_prism *prism, bool of_front, int across, int up) {
    float sum = 0, count = 0;
    for (int way = -1; way <= 1; way += 2) {
        const rbl_prism *other = neighbour(sprite, prism, way * across, way * up);
        if (!other) continue;
        float rise = (of_front ? other->front - prism->front : other->back - prism->back) / sprite->texel;
        if (fabsf(rise) > RBL_SPRITE_STEP) continue;
        sum += (float)way * rise;
        count++;
    }
    return count > 0 ? sum / count : 0;
}

static rbl_vec3 normal_from_heights(const rbl_sprite *sprite, const rbl_prism *prism, bool of_front) {
    rbl_vec3 toward_viewer = {-slope(sprite, prism, of_front, 1, 0), -slope(sprite, prism, of_front, 0, 1),
                              1};
    return rbl_normalize(of_front ? toward_viewer : rbl_negate(toward_viewer));
}

/// Gives each prism around a corner of the texels the mean height of those that are one surface with it.
static void join_corner(rbl_sprite *sprite, int32_t column, int32_t row, bool of_front) {
    struct {
        float height, *drawn;
    } around[4];
    int count = 0;
    for (int corner = 0; corner < 4; corner++) {
        uint32_t index = rbl_sprite_prism_at(sprite, column - corner % 2, row - corner / 2);
        if (index == RBL_NONE) continue;
        rbl_prism *prism = &sprite->prisms.items[index];
        float height = of_front ? prism->front : prism->back;
        int place = count++;
        for (; place > 0 && around[place - 1].height > height; place--) around[place] = around[place - 1];
        around[place].height = height;
        around[place].drawn = &(of_front ? &prism->drawn_front : &prism->drawn_back)->at[corner];
    }
    for (int first = 0, end; first < count; first = end) {
        float rise = 0;
        for (end = first + 1;
             end < count && around[end].height - around[end - 1].height <= RBL_SPRITE_STEP * sprite->texel;
             end++)
            rise += around[end].height - around[first].height;
        for (int i = first; i < end; i++)
            *around[i].drawn = around[first].height + rise / (float)(end - first);
    }
}

static void join_corners(rbl_sprite *sprite) {
    for (int32_t row = 0; row <= sprite->rows; row++) {
        for (int32_t column = 0; column <= sprite->columns; column++) {
            join_corner(sprite, column, row, true);
            join_corner(sprite, column, row, false);
        }
    }
}

static void finish_prisms(rbl_sprite *sprite) {
    for (uint32_t i = 0; i < sprite->prisms.count; i++) settle_back(sprite, &sprite->prisms.items[i]);
    join_corners(sprite);
    for (uint32_t i = 0; i < sprite->prisms.count; i++) {
        rbl_prism *prism = &sprite->prisms.items[i];
        for (int corner = 0; corner < 4; corner++)
            prism->drawn_back.at[corner] =
                rbl_min(prism->drawn_back.at[corner], prism->drawn_front.at[corner]);
        prism->back_normal = normal_from_heights(sprite, prism, false);
        if (rbl_dot(prism->front_normal, prism->front_normal) == 0)
            prism->front_normal = normal_from_heights(sprite, prism, true);
    }
}

void rbl_sprite_measure(rbl_heap *heap, rbl_sprite *sprite) {
    double length = 0;
    sprite->bounds = RBL_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < sprite->prisms.count; i++) {
        const rbl_prism *prism = &sprite->prisms.items[i];
        if (prism->vanish != RBL_VANISH_NONE) rbl_push(heap, &sprite->vanishing, i);
        sprite->bounds = rbl_bounds_union(sprite->bounds, rbl_prism_bounds(sprite, prism));
        length += prism->front - prism->back;
    }
    sprite->volume = (float)(length * sprite->texel * sprite->texel);
}

rbl_sprite *rbl_sprite_create(rbl_heap *heap, const rbl_sprite_def *def, rbl_vanish vanish) {
    rbl_sprite *sprite = rbl_alloc(heap, sizeof *sprite);
    *sprite = (rbl_sprite){
        .columns = (int32_t)def->width,
        .rows = (int32_t)def->height,
        .texel = def->texel,
        .prism_of_texel = rbl_alloc(heap, (size_t)def->width * def->height * sizeof(uint32_t)),
    };
    for (uint32_t row = 0; row < def->height; row++) {
        for (uint32_t column = 0; column < def->width; column++) {
            const rbl_texel *texel = &def->texels[(def->height - 1 - row) * def->width + column];
            sprite->prism_of_texel[row * def->width + column] =
                texel->covered ? sprite->prisms.count : RBL_NONE;
            if (!texel->covered) continue;
            rbl_prism prism = make_prism(def, texel, vanish);
            prism.column = (int16_t)column;
            prism.row = (int16_t)row;
            rbl_push(heap, &sprite->prisms, prism);
        }
    }
    finish_prisms(sprite);
    rbl_sprite_measure(heap, sprite);
    return sprite;
}
