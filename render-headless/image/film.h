/// Pictures of motion. Each run records its frames on a reel, which is a scratch file, so runs can be
/// separate processes and memory does not grow with their length. One or more reels then become a film.
#pragma once

#include "render-headless/files/whole_file.h"
#include "render-headless/image/image.h"

/// Starts a reel. Finish it with whole_file_commit or whole_file_discard.
bool film_reel_open(whole_file *reel, const char *path, rbl_error *error);

/// `time` is in seconds, and rises from frame to frame. The frames of a reel have one size.
bool film_reel_add(whole_file *reel, const image *frame, double time, rbl_error *error);

typedef struct {
    const char *label; ///< Such as the preset's name.
    const char *path;  ///< Of the reel, which the caller removes afterwards.
} film_reel;

/// Writes two PNG files: a contact sheet of evenly spaced moments, and an animation (APNG) that loops in real
/// time. Several reels stand side by side, frame for frame; one that ends early holds its last frame.
bool film_write(const film_reel *reels, uint32_t reel_count, const char *sheet_path,
                const char *animation_path, rbl_error *error);
