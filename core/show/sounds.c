#include "core/show/sounds.h"

#include <stdio.h>
#include <string.h>

#include "core/base/check.h"
#include "rubble/layers.h"

enum { IMPACT_KEYS = 4 };

typedef char sound_key[RBL_MAX_SOUND_KEY];

/// Whether an event has the keys of a blow, and the key of its own that follows them.
static const struct {
    bool is_impact;
    const char *key;
} SOUNDS[] = {
    [RBL_EVENT_HIT] = {true, NULL},
    [RBL_EVENT_CRACK] = {true, NULL},
    [RBL_EVENT_FRACTURE] = {true, NULL},
    [RBL_EVENT_IMPACT] = {true, NULL},
    [RBL_EVENT_DENT] = {true, NULL},
    [RBL_EVENT_HOLE] = {true, NULL},
    [RBL_EVENT_RICOCHET] = {true, "ricochet"},
    [RBL_EVENT_CARVE] = {true, "crumble"},
    [RBL_EVENT_STAGE] = {true, "crumble"},
    [RBL_EVENT_BURST] = {false, "crumble"},
    [RBL_EVENT_DETACH] = {false, "detach"},
    [RBL_EVENT_ISLAND] = {false, "detach"},
    [RBL_EVENT_OVERLOAD] = {false, "snap"},
    [RBL_EVENT_UNJOIN] = {false, "snap"},
    [RBL_EVENT_CONSTRAINT_BREAK] = {false, "snap"},
    [RBL_EVENT_SNAP] = {false, "snap"},
    [RBL_EVENT_DISASSEMBLE_PROGRESS] = {false, "unscrew"},
    [RBL_EVENT_IGNITE] = {false, "ignite"},
    [RBL_EVENT_EXTINGUISH] = {false, "extinguish"},
    [RBL_EVENT_BURNOUT] = {false, "burn_end"},
    [RBL_EVENT_MELT] = {false, "melt_sizzle"},
    [RBL_EVENT_EXPLODE] = {false, "explode"},
};
enum { SOUNDING_TYPES = sizeof SOUNDS / sizeof *SOUNDS };

/// What a fire plays for as long as it lasts. It follows `ignite`.
static const char BURN_LOOP[] = "burn_loop";

static const char *fracture_key(const rbl_material *material) {
    if (material->fracture == RBL_FRACTURE_SPLINTERS) return "splinter";
    if (material->fracture == RBL_FRACTURE_CHUNKS) return "crumble";
    bool is_brittle = material->family == RBL_FAMILY_GLASS || material->family == RBL_FAMILY_CERAMIC;
    return material->fracture == RBL_FRACTURE_SHARDS && is_brittle ? "shatter_glass" : NULL;
}

static void write_impact_keys(const rbl_material *material, rbl_blow blow, sound_key *keys) {
    const char *const subjects[] = {material->name, rbl_family_names[material->family]};
    for (size_t i = 0; i < 2; i++) {
        snprintf(keys[2 * i], sizeof *keys, "impact_%s_%s", subjects[i], rbl_blow_names[blow]);
        snprintf(keys[2 * i + 1], sizeof *keys, "impact_%s", subjects[i]);
    }
}

/// False if the key is silenced.
static bool add_key(const rbl_sound_map *map, rbl_sounds *sounds, const char *key) {
    const rbl_name *replaced = rbl_names_find(&map->keys, "sound", key, NULL);
    if (replaced && !(key = map->replacements.items[replaced - map->keys.names.items])) return false;
    for (uint32_t i = 0; i < sounds->count; i++)
        if (strcmp(sounds->keys[i], key) == 0) return true;
    rbl_assert(sounds->count < RBL_MAX_SOUNDS);
    snprintf(sounds->keys[sounds->count++], sizeof(sound_key), "%s", key);
    return true;
}

void rbl_sounds_of(const rbl_sound_map *map, const rbl_event *event, const rbl_material *material,
                   rbl_sounds *sounds) {
    sounds->count = 0;
    if ((unsigned)event->type >= SOUNDING_TYPES ||
        !rbl_check_choice("blow", event->blow, rbl_blow_names, NULL))
        return;
    if (event->type == RBL_EVENT_STAGE && event->stage != RBL_STAGE_BREACHED) return;
    const char *own = SOUNDS[event->type].key;
    if (SOUNDS[event->type].is_impact && material) {
        sound_key keys[IMPACT_KEYS];
        write_impact_keys(material, event->blow, keys);
        for (int i = 0; i < IMPACT_KEYS; i++)
            if (!add_key(map, sounds, keys[i])) return;
        if (event->type == RBL_EVENT_FRACTURE) own = fracture_key(material);
    } else if (SOUNDS[event->type].is_impact && !own) {
        own = "impact";
    }
    if (own && add_key(map, sounds, own) && event->type == RBL_EVENT_IGNITE) add_key(map, sounds, BURN_LOOP);
}

/// The search for a key among all that there can be.
typedef struct {
    rbl_suggestion suggestion;
    sound_key nearest; ///< Keys are written into one buffer in turn, so the suggestion needs a copy.
    bool is_found;
} key_search;

static void offer(key_search *search, const char *key) {
    if (!key) return;
    search->is_found |= strcmp(key, search->suggestion.typed) == 0;
    rbl_suggestion_offer(&search->suggestion, key);
    if (search->suggestion.nearest != key) return;
    snprintf(search->nearest, sizeof search->nearest, "%.*s", RBL_MAX_SOUND_KEY - 1, key);
    search->suggestion.nearest = search->nearest;
}

static bool check_key(const rbl_library *library, const char *key, rbl_error *error) {
    key_search search = {.suggestion.typed = key};
    offer(&search, "impact");
    offer(&search, BURN_LOOP);
    for (int type = 0; type < SOUNDING_TYPES; type++) offer(&search, SOUNDS[type].key);
    for (uint32_t i = 0; i < library->materials.count && !search.is_found; i++) {
        const rbl_material *material = library->materials.items[i];
        offer(&search, fracture_key(material));
        for (rbl_blow blow = 0; rbl_blow_names[blow]; blow++) {
            sound_key keys[IMPACT_KEYS];
            write_impact_keys(material, blow, keys);
            for (int k = 0; k < IMPACT_KEYS; k++) offer(&search, keys[k]);
        }
    }
    return search.is_found || rbl_fail_unknown(error, "sound key", &search.suggestion);
}

static void replace(rbl_sound_map *map, rbl_heap *heap, const char *key, const char *replacement) {
    const rbl_name *name = rbl_names_add(&map->keys, heap, key);
    if (map->replacements.count < map->keys.names.count) rbl_push(heap, &map->replacements, NULL);
    const char **kept = &map->replacements.items[name - map->keys.names.items];
    rbl_free(heap, *kept);
    *kept = replacement ? rbl_copy_text(heap, replacement) : NULL;
}

bool rbl_sounds_replace(rbl_sound_map *map, rbl_heap *heap, const rbl_library *library, const char *key,
                        const char *replacement, rbl_error *error) {
    if (!key) return rbl_fail(error, RBL_BAD_INPUT, "the sound key must not be NULL");
    if (!check_key(library, key, error) ||
        (replacement && !rbl_check_name("the replacement", replacement, error)))
        return false;
    replace(map, heap, key, replacement);
    return true;
}

static void transfer(void *self, rbl_archive *archive) {
    rbl_sound_map *map = self;
    bool is_loading = rbl_is_loading(archive);
    for (uint32_t i = 0, count = rbl_transfer_count(archive, map->replacements.count, 1); i < count; i++) {
        const char *key = rbl_transfer_text(archive, is_loading ? NULL : map->keys.names.items[i].text);
        const char *replacement = is_loading ? NULL : map->replacements.items[i];
        if (rbl_transfer_presence(archive, replacement))
            replacement = rbl_transfer_text(archive, replacement);
        if (is_loading) replace(map, archive->heap, key, replacement);
    }
}

static void validate(const void *self, rbl_audit *audit) {
    const rbl_sound_map *map = self;
    rbl_require(audit, map->replacements.count == map->keys.names.count);
    for (uint32_t i = 0; i < map->replacements.count; i++) {
        const char *replacement = map->replacements.items[i];
        if (replacement) rbl_require_passes(audit, rbl_check_name("a replacement", replacement, &refusal));
    }
}

const rbl_module rbl_sounds_module = {
    .name = "sound keys", .tier = RBL_TIER_HOST, .transfer = transfer, .validate = validate};
