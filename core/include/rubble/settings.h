/// Quality settings. They change the show (debris, particles, marks, pictures) and never the outcome.
#pragma once

#include <stdint.h>

#include "rubble/error.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    RBL_DEBRIS_OFF,     ///< A broken part just goes.
    RBL_DEBRIS_FALL,    ///< Its crack cells drop straight down.
    RBL_DEBRIS_PHYSICS, ///< Finer chunks fly, and bounce off the ground, parts and bodies.
    RBL_DEBRIS_COLLIDE, ///< They also pile on each other.
} rbl_debris_mode;

/// At most 0, 100 or 400 particles a break.
typedef enum { RBL_PARTICLES_OFF, RBL_PARTICLES_REDUCED, RBL_PARTICLES_FULL } rbl_particle_mode;

typedef struct {
    rbl_debris_mode debris;
    rbl_particle_mode particles;
    uint32_t max_debris, max_particles, max_stains;
    float break_budget_ms;
    float debris_life, debris_gravity;
    bool shadows, debris_shadows, outlines;
    uint32_t shadow_size, supersampling;
    uint32_t max_marks, max_marks_per_part;
} rbl_settings;

typedef enum {
    RBL_SETTING_CHOICE, ///< An enum.
    RBL_SETTING_COUNT,  ///< uint32_t
    RBL_SETTING_NUMBER, ///< float
    RBL_SETTING_SWITCH, ///< bool
} rbl_setting_type;

/// One field of rbl_settings: its key, meaning and range.
typedef struct {
    const char *name;
    rbl_setting_type type;
    size_t offset;
    const char *summary;
    double min, max;            ///< Of a count or number.
    const char *const *choices; ///< Of a choice. Ends with NULL.
} rbl_setting;

/// Every setting. Ends with a NULL name.
extern const rbl_setting rbl_setting_table[];

/// The built-in presets, cheapest first. Ends with NULL.
extern const char *const rbl_preset_names[];
#define RBL_DEFAULT_PRESET "high"

bool rbl_settings_preset(rbl_settings *settings, const char *name, rbl_error *error);

/// Sets one key from text: a choice's name, a number, or true, false, on or off.
bool rbl_settings_set(rbl_settings *settings, const char *key, const char *value, rbl_error *error);

/// A setting's value as a number: a choice's index, or 0 and 1 for a switch.
double rbl_settings_get(const rbl_settings *settings, const rbl_setting *setting);

bool rbl_settings_check(const rbl_settings *settings, rbl_error *error);

#ifdef __cplusplus
}
#endif
