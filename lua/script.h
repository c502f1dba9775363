/// A Lua scene, from loading to its last check. A host drives it so:
///
///     script_load
///     script_play_moment                                  time 0
///     for each step: script_step, script_play_moment
///     script_finish
///
/// Make all the calls from one thread. The time limit takes the signal SIGRTMIN.
/// After any call has failed, only the queries and script_free may follow. A scene's own errors read
/// "house.lua:12: blast: unknown field 'raduis' (did you mean 'radius'?)".
#pragma once

#include "rubble/rubble.h"

typedef struct script script;

typedef struct {
    const char *const *items;
    size_t count;
} script_strings;

typedef struct {
    uint32_t x, y, width, height;
} script_rectangle;

/// A screenshot that is due. Valid during the call that receives it.
typedef struct {
    const char *name; ///< Unique whatever the letter case, and safe as a file name.
    rbl_shot shot;
    bool baseline;       ///< Whether a test compares it.
    uint32_t max_pixels; ///< That may differ by more than `threshold`.
    double threshold;    ///< Colour distance, 0 to 1. 0 is exact.
    const script_rectangle *ignored;
    size_t ignored_count;
} script_screenshot;

/// What a call of model{} made.
typedef struct {
    const char *file;
    uint32_t meshes, triangles, pieces, thin_pieces, parts;
    float deviation; ///< The worst of its parts'.
} script_model;

enum { SCRIPT_ACTION_NAMES = 4 };

/// An action from a log. Its parts, objects and materials may not exist yet, and so are named.
typedef struct {
    rbl_action action;
    const char *names[SCRIPT_ACTION_NAMES]; ///< Of each such field in turn, or NULL.
    double step, time;                      ///< Either may be -1, for not given.
    uint32_t line;
    bool is_in_finish;
} script_action;

/// An action that has been carried out.
typedef struct {
    const rbl_action *action;
    uint64_t events_before; ///< How many the world had had.
    bool is_in_finish;      ///< It came from a `finish` callback.
} script_deed;

typedef struct {
    const char *file;
    const script_action *items; ///< In the order in which they happened.
    size_t count;
    bool is_blank; ///< The log has no line at all, so it cannot be of a scene that acts.
} script_replay;

typedef struct {
    const char *path;
    double model_scale;      ///< Above 0 if `path` is a model, which is then the whole scene, at this scale.
    script_strings includes; ///< Folders for `require`, after the scene's own.
    script_strings params;   ///< "name=value"
    const char *preset;      ///< Built in, or one of the scene's own. NULL is RBL_DEFAULT_PRESET.
    script_strings sets;     ///< "key=value", on top of the preset.
    bool has_seed;           ///< Whether `seed` replaces the scene's.
    uint64_t seed;
    uint32_t width, height; ///< Of screenshots that give no size.
    rbl_world_def world;    ///< Its `max_memory` is for Lua and the world together.
    double timeout_s;       ///< Of wall time from now, or 0. Lua code that runs past it fails with its line.
    const script_replay *replay; ///< Actions in place of the scene's own, or NULL.

    /// Called after each action.
    void (*acted)(void *context, rbl_world *world, const script_deed *deed);
    /// Called after the actions of the moment at which a screenshot is due.
    bool (*screenshot)(void *context, const rbl_world *world, const script_screenshot *due, rbl_error *error);
    /// Called with each line that the scene prints.
    void (*print)(void *context, const char *line, size_t length);
    /// Called once with each file that the scene asks for, before it is read.
    void (*file)(void *context, const char *path);
    /// Called for each model that the scene builds.
    void (*model)(void *context, const script_model *made);
    void *context;
} script_def;

/// Runs the scene's file. `def` and what it points to must outlive the script.
script *script_load(const script_def *def, rbl_error *error);

/// Takes NULL too.
void script_free(script *self);

/// Runs what is due at the world's time: `on` callbacks for new events, actions, then screenshots.
bool script_play_moment(script *self, rbl_error *error);

/// Steps the world once.
bool script_step(script *self, rbl_error *error);

/// Saves the world, and goes on with one that is loaded from that. The old one, which script_world gave, is
/// gone.
bool script_reload(script *self, rbl_error *error);

/// Runs the `finish` callbacks. Fails too if a param was given that the scene never read.
bool script_finish(script *self, rbl_error *error);

rbl_world *script_world(const script *self);

typedef enum { SCRIPT_PIN_HASHES, SCRIPT_PIN_COUNTS, SCRIPT_PIN_NONE } script_pin;

typedef struct {
    const char *label;  ///< Any bytes but NUL.
    const char *detail; ///< Such as "got 3, expected 4". Empty if there is no more to say.
    const char *file;
    uint32_t line;
    uint64_t site; ///< Stands for the place in the code, and for the calls that led there.
    double time;
    bool passed;
} script_expectation;

typedef struct {
    const char *name;
    double from_s, to_s; ///< Rounded to steps, and at least one apart.
    const char *file;
    uint32_t line;
} script_measure;

typedef struct {
    const char *preset, *measure; ///< NULL is every preset, and the whole scene.
    double max_ms, p99_ms, work;  ///< 0 is no limit.
    const char *file;
    uint32_t line;
} script_budget;

/// What the scene has declared and checked so far. Valid until the script next runs.
typedef struct {
    uint32_t steps; ///< That the scene lasts.
    script_pin pin;
    bool calls_scene;           ///< It called `scene{}`.
    script_strings presets;     ///< Those that `scene{presets=}` lists. None if it does not.
    script_strings own_presets; ///< Those that `preset{}` made.
    script_strings files;       ///< Every file that it read, itself first.
    script_strings screenshots; ///< Their names.
    const script_expectation *expectations;
    size_t expectation_count;
    const script_measure *measures;
    size_t measure_count;
    const script_budget *budgets;
    size_t budget_count;
    bool is_library; ///< The file built, scheduled and checked nothing, and did not call `scene{}`.
} script_info;

script_info script_describe(const script *self);

/// A shaded picture through the scene's default camera as it is now, or else one that frames the scene.
rbl_shot script_default_shot(const script *self, uint32_t width, uint32_t height);
