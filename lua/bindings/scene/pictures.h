/// Cameras and screenshots.
#pragma once

#include "lua/bindings/options.h"

/// What a screenshot and a pick by pixel share: which camera, how large a picture, and what to leave out.
typedef struct {
    const char *camera; ///< NULL is the default one.
    double size[2];     ///< Pixels.
    script_strings hide;
} viewpoint;

/// The options for a request that has a `viewpoint seen`.
#define VIEWPOINT_OPTIONS(type)                                                                           \
    {"camera", "The name of the camera to look through. Default the one with no name.", OPTION_TEXT,      \
     .stored_at = IN(type, seen.camera)},                                                                 \
        {"size", "The picture's {width, height}.", OPTION_PAIR, IN(type, seen.size), .positive = true}, { \
        "hide", "Leaves out the parts with these tags.", OPTION_TEXTS, .stored_at = IN(type, seen.hide)   \
    }

/// Checks a viewpoint that has just been read, and makes what it points to last as long as the script.
void viewpoint_keep(lua_State *L, viewpoint *seen);

/// The shot through the camera as it is now. Raises an error for an unknown camera or tag.
rbl_shot viewpoint_shot(lua_State *L, const viewpoint *seen);
