/// Plays one scene from its start to its end, in the calling process.
#pragma once

#include "bench/play/replay_log.h"
#include "bench/process/child.h"
#include "render-headless/image/image.h"
#include "reports/run/result.h"

typedef struct player player;

/// Whatever is left NULL or false is not done. A callback that fails ends the run with its error.
typedef struct {
    const char *scene;
    const char *preset; ///< NULL is the default one.
    const scene_options *options;
    const replay_log *replay; ///< Its actions stand in for the scene's.

    const char *frame_log, *event_log; ///< Paths.
    bool draws;                        ///< Whether screenshots are drawn.
    const char *picture_folder;        ///< Where they are saved.
    bool draws_frames;                 ///< Every frame is drawn, and not saved.
    bool ends_with_picture;            ///< A scene that asks for no screenshot gets "final".
    bool judges_work;                  ///< Going over a `budget{work=}` is a failed expectation.
    bool reloads; ///< At random steps, the world is replaced by one that is saved and loaded.

    /// Called for each screenshot. `path` is NULL unless it was saved.
    bool (*on_screenshot)(void *context, const script_screenshot *shot, double time, const char *path,
                          rbl_error *error);
    /// Called at time 0 and after each step, once all that is due has run; at the end, `finish` is too.
    bool (*on_moment)(void *context, player *playing, rbl_error *error);
    /// `frame` is the row of the frame log that it falls in.
    void (*on_event)(void *context, uint32_t frame, const rbl_event *event);
    void (*on_print)(const char *line);
    void *context;
} play_def;

/// What the result points to lives in `memory`.
run_result play_scene(pool *memory, const play_def *def);

/// Only loads the scene. What it declares is given to `inspect`.
bool play_load_only(pool *memory, const play_def *def,
                    void (*inspect)(void *context, const script_info *info), rbl_error *error);

/// How the options would have a scene loaded, with no callback but one that makes its files the command's
/// inputs. It points into them.
script_def play_script_def(const char *scene, const char *preset, const scene_options *options);

const script *player_script(const player *self);

/// Steps that the scene lasts.
uint32_t player_steps(const player *self);

/// Draws the world as it is now through the scene's default camera. `picture` is for image_free.
bool player_draw(player *self, uint32_t width, uint32_t height, image *picture, rbl_error *error);

/// Completes, in the parent, a result that a child gave or failed to give.
void play_complete(pool *memory, const play_def *def, const child_end *end, run_result *result);

/// The error of a child that gave no answer, with the scene's name and how far it got.
rbl_error play_explain_end(const char *scene, const child_end *end);
