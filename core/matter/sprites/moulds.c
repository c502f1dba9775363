#include "core/matter/sprites/moulds.h"

#include "core/base/hash.h"
#include "core/geometry/measure.h"
#include "core/geometry/save.h"
#include "core/geometry/skin.h"
#include "core/matter/sprites/faces.h"

enum { TEXEL_NS = 20, PRISM_NS = 800 };

static uint64_t hash_def(const rbl_sprite_def *def, rbl_vanish vanish) {
    uint64_t hash = rbl_hash(rbl_hash(rbl_hash(0, def->view), def->texel), def->depth);
    hash = rbl_hash(rbl_hash(rbl_hash(hash, def->width), def->part.color), vanish);
    for (uint32_t i = 0; i < def->width * def->height; i++) {
        const rbl_texel *texel = &def->texels[i];
        const uint32_t fields[] = {texel->albedo, texel->emission, texel->front, texel->back, texel->masked};
        hash = texel->covered ? rbl_hash(rbl_hash(hash, fields), texel->normal) : rbl_hash(hash, i);
    }
    return hash;
}

static const rbl_skin *make_skin(rbl_heap *heap, const rbl_sprite *sprite) {
    rbl_faces faces = {.heap = heap, .sprite = sprite};
    rbl_skin skin = rbl_faces_of_sprite(&faces);
    const rbl_skin *kept = rbl_skin_copy(heap, &skin);
    rbl_faces_free(&faces);
    return kept;
}

rbl_mould rbl_moulds_find(rbl_moulds *moulds, rbl_context *context, rbl_clipper *clipper,
                          const rbl_sprite_def *def, rbl_vanish vanish) {
    uint64_t key = hash_def(def, vanish);
    rbl_meter_charge(&context->meter, (uint64_t)def->width * def->height * TEXEL_NS);
    for (uint32_t i = 0; i < moulds->count; i++)
        if (moulds->items[i].key == key) return moulds->items[i];

    rbl_heap *heap = &context->heap;
    rbl_sprite *sprite = rbl_sprite_create(heap, def, vanish);
    sprite->mould = moulds->count;
    rbl_mould made = {key, sprite,
                      .hull = rbl_sprite_hull(heap, clipper, sprite, rbl_sprite_facing(def->view))};
    made.skin = make_skin(heap, sprite);
    rbl_push(heap, moulds, made);
    rbl_meter_charge(&context->meter, (uint64_t)sprite->prisms.count * PRISM_NS);
    return made;
}

const rbl_material *rbl_mould_material(rbl_heap *heap, const rbl_mould *mould, const rbl_material *material) {
    rbl_material *thinned = rbl_alloc(heap, sizeof *thinned);
    *thinned = *material;
    thinned->density *= mould->sprite->volume / rbl_polytope_mass(mould->hull).volume;
    return thinned;
}

static void transfer_prism(rbl_archive *archive, const rbl_sprite *sprite, rbl_prism *prism) {
    rbl_transfer_index(archive, prism->column, sprite->columns);
    rbl_transfer_index(archive, prism->row, sprite->rows);
    rbl_transfer(archive, prism->back, prism->front, prism->back_normal, prism->front_normal, prism->color,
                 prism->glow);
    rbl_transfer_floats(archive, &prism->drawn_back, sizeof prism->drawn_back);
    rbl_transfer_floats(archive, &prism->drawn_front, sizeof prism->drawn_front);
    rbl_transfer_choice(archive, prism->vanish, rbl_vanish_names);
    float deepest = 2 * RBL_MAX_SPRITE_SIDE * sprite->texel;
    rbl_expect(archive, -deepest < prism->back && prism->back < prism->front && prism->front < deepest);
}

static void index_prisms(rbl_archive *archive, rbl_sprite *sprite) {
    size_t bytes = sizeof(uint32_t) * (size_t)sprite->columns * (size_t)sprite->rows;
    sprite->prism_of_texel = memset(rbl_resize(archive->heap, NULL, bytes), 0xff, bytes);
    for (uint32_t i = 0; i < sprite->prisms.count; i++) {
        const rbl_prism *prism = &sprite->prisms.items[i];
        uint32_t *texel = &sprite->prism_of_texel[prism->row * sprite->columns + prism->column];
        rbl_expect(archive, *texel == RBL_NONE);
        *texel = i;
    }
    rbl_sprite_measure(archive->heap, sprite);
}

static void transfer_sprite(rbl_archive *archive, rbl_sprite *sprite) {
    rbl_transfer_index(archive, sprite->columns, RBL_MAX_SPRITE_SIDE + 1);
    rbl_transfer_index(archive, sprite->rows, RBL_MAX_SPRITE_SIDE + 1);
    rbl_transfer(archive, sprite->texel);
    rbl_expect(archive, sprite->texel >= (float)RBL_MIN_TEXEL && sprite->texel <= RBL_MAX_TEXEL);
    rbl_transfer_each (archive, &sprite->prisms, i) transfer_prism(archive, sprite, &sprite->prisms.items[i]);
    rbl_expect(archive, sprite->prisms.count && sprite->prisms.count <= RBL_MAX_SPRITE_PRISMS);
    if (rbl_is_loading(archive)) index_prisms(archive, sprite);
}

static void transfer(void *self, rbl_archive *archive) {
    rbl_moulds *moulds = self;
    rbl_transfer_each (archive, moulds, i) {
        rbl_mould *mould = &moulds->items[i];
        rbl_sprite *sprite =
            rbl_is_loading(archive) ? rbl_alloc(archive->heap, sizeof *sprite) : (rbl_sprite *)mould->sprite;
        rbl_transfer(archive, mould->key);
        transfer_sprite(archive, sprite);
        rbl_transfer_polytope(archive, &mould->hull);
        if (!rbl_is_loading(archive)) continue;
        sprite->mould = i;
        mould->sprite = sprite;
        mould->skin = make_skin(archive->heap, sprite);
    }
}

const rbl_module rbl_moulds_module = {.name = "sprites", .tier = RBL_TIER_HOST, .transfer = transfer};
