/// What makes a part, or every part of a material, explode.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    RBL_TRIGGER_SHOT,    ///< A projectile goes into it.
    RBL_TRIGGER_HEATED,  ///< It reaches `temperature`, or catches fire.
    RBL_TRIGGER_BLASTED, ///< A blast reaches it with `threshold` hit points.
    RBL_TRIGGER_BROKEN,  ///< It breaks, of any cause.
} rbl_trigger;
extern const char *const rbl_trigger_names[];

#define RBL_TRIGGER_BIT(trigger) (1u << (trigger))
#define RBL_ALL_TRIGGERS (RBL_TRIGGER_BIT(RBL_TRIGGER_BROKEN + 1) - 1)

#define RBL_FIREBALL_BY_SIZE (-1.0f)

/// It has at most one of `tnt`, `tnt_per_kg` and `radius`, and with none it is inert.
typedef struct {
    float tnt;         ///< Kilograms, for the part as built.
    float tnt_per_kg;  ///< Kilograms of TNT for each kilogram that the part weighs when it goes off.
    float radius;      ///< Metres, of a blast by hit points, for the part as built.
    float damage;      ///< Hit points at the centre of that. Default 12.
    bool shielding;    ///< Default true.
    uint32_t triggers; ///< RBL_TRIGGER_BITs. Default all.
    float delay;       ///< Seconds from the trigger to the blast, 0 to 100,000. Default 0.1.
    float temperature; ///< Degrees Celsius. Default 250.
    float threshold;   ///< Hit points, above 0. Default 1.
    float fireball;    ///< Its radius in metres, or 0 for none. Default RBL_FIREBALL_BY_SIZE.
} rbl_explosive;

rbl_explosive rbl_explosive_default(void);

static inline bool rbl_explosive_is_live(const rbl_explosive *explosive) {
    return explosive->tnt > 0 || explosive->tnt_per_kg > 0 || explosive->radius > 0;
}

#ifdef __cplusplus
}
#endif
