/// Cameras. They are in the core because picking by pixel is part of the outcome.
#pragma once

#include "rubble/query.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    rbl_vec3 position, target;
    rbl_vec3 up; ///< Default +y. For a camera that looks along it, -z serves.
    float fov;   ///< Degrees from the picture's top to its bottom, 1 to 170. Default 45.
    float ortho; ///< Metres from top to bottom of an orthographic picture. 0, the default, is perspective.
} rbl_camera;

rbl_camera rbl_camera_default(void);
bool rbl_camera_check(const rbl_camera *camera, rbl_error *error);

/// Places `camera` in front of (+z), to the right of and above `bounds`, so that they fill a picture that
/// is `aspect` times as wide as high. Keeps its fov; an orthographic camera gets the height that fits.
rbl_camera rbl_camera_frame(rbl_camera camera, rbl_bounds bounds, float aspect);

/// Its unit axes in world space: x is to the picture's right, y is up, and z points back at the viewer.
rbl_mat3 rbl_camera_axes(const rbl_camera *camera);

/// The ray through the centre of pixel (x, y), counted from 0 at the top left.
rbl_ray rbl_camera_ray(const rbl_camera *camera, uint32_t width, uint32_t height, float x, float y);

/// What a picture's colours stand for.
typedef enum {
    RBL_VIEW_SHADED,  ///< Materials, in sunlight.
    RBL_VIEW_SUPPORT, ///< Grounded, attached or loose.
    RBL_VIEW_HEALTH,  ///< Hit points left.
    RBL_VIEW_STRESS,  ///< How near its limit each part is.
    RBL_VIEW_HEAT,    ///< The temperature of each part's surface.
} rbl_view;
extern const char *const rbl_view_names[];

/// Pixels along each side of a picture.
enum { RBL_MAX_SHOT_SIZE = 8192 };

/// A request to a renderer.
typedef struct {
    rbl_camera camera;
    uint32_t width, height; ///< 1 to RBL_MAX_SHOT_SIZE.
    rbl_view view;
    const char *const *hidden; ///< Parts that have one of these tags, and their chunks, are left out.
    uint32_t hidden_count;
} rbl_shot;

#ifdef __cplusplus
}
#endif
