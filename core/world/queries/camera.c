#include "rubble/camera.h"

#include "core/base/check.h"
#include "rubble/maths.h"

const char *const rbl_view_names[] = {"shaded", "support", "health", "stress", "heat", NULL};

/// From the target toward a framing camera.
static const rbl_vec3 FRAMING_DIRECTION = {0.5f, 0.42f, 0.85f};

/// What is framed takes up at most this share of the picture's width and height.
static const float FRAMING_FILL = 0.85f;

/// Framed in place of nothing.
static const rbl_bounds EMPTY_STAGE = {{-2, 0, -2}, {2, 2, 2}};

/// Metres from the origin. A camera may stand outside the world, to see all of it.
static const float FARTHEST = 100 * RBL_WORLD_REACH;

rbl_camera rbl_camera_default(void) {
    return (rbl_camera){.position = {0, 0, 1}, .up = {0, 1, 0}, .fov = 45};
}

static bool has_direction(rbl_vec3 v) { return rbl_length(rbl_normalize(v)) > 0; }

bool rbl_camera_check(const rbl_camera *camera, rbl_error *error) {
    if (!rbl_check_vector("position", camera->position, FARTHEST, " m", error) ||
        !rbl_check_vector("target", camera->target, FARTHEST, " m", error) ||
        !rbl_check_vector("up", camera->up, RBL_HUGE, "", error) ||
        !rbl_check_range("fov", camera->fov, 1, 170, " degrees", error) ||
        (camera->ortho != 0 && !rbl_check_range("ortho", camera->ortho, 0.001f, FARTHEST, " m", error)))
        return false;
    if (!has_direction(camera->up)) return rbl_fail(error, RBL_BAD_INPUT, "up must not be {0, 0, 0}");
    return has_direction(rbl_sub(camera->target, camera->position)) ||
           rbl_fail(error, RBL_BAD_INPUT, "position and target must differ");
}

rbl_mat3 rbl_camera_axes(const rbl_camera *camera) {
    rbl_vec3 back = rbl_normalize(rbl_sub(camera->position, camera->target));
    const rbl_vec3 ups[] = {rbl_normalize(camera->up), {0, 0, -1}, {0, 1, 0}};
    rbl_vec3 right = {0, 0, 0};
    for (int i = 0; i < 3 && rbl_length(right) < 1e-4f; i++) right = rbl_cross(ups[i], back);
    right = rbl_normalize(right);
    return (rbl_mat3){right, rbl_cross(back, right), back};
}

/// Half the picture's height at a distance of 1.
static float slope_of(const rbl_camera *camera) { return (float)rbl_tan(camera->fov * (RBL_PI / 360)); }

rbl_camera rbl_camera_frame(rbl_camera camera, rbl_bounds bounds, float aspect) {
    if (bounds.min.x > bounds.max.x) bounds = EMPTY_STAGE;
    camera.target = (rbl_vec3){0, 0, 0};
    camera.position = FRAMING_DIRECTION;
    rbl_mat3 axes = rbl_camera_axes(&camera);

    rbl_vec3 half = rbl_scale(rbl_bounds_size(bounds), 0.5f);
    float half_height = 0, distance = 0, slope = slope_of(&camera);
    for (int corner = 0; corner < 8; corner++) {
        rbl_vec3 arm = rbl_mul(half, rbl_vec(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1));
        float needed =
            rbl_max(fabsf(rbl_dot(arm, axes.y)), fabsf(rbl_dot(arm, axes.x)) / aspect) / FRAMING_FILL;
        half_height = rbl_max(half_height, needed);
        distance = rbl_max(distance, rbl_dot(arm, axes.z) + needed / slope);
    }
    if (camera.ortho != 0) camera.ortho = 2 * half_height;
    camera.target = rbl_bounds_center(bounds);
    camera.position = rbl_add_scaled(camera.target, axes.z, distance);
    return camera;
}

rbl_ray rbl_camera_ray(const rbl_camera *camera, uint32_t width, uint32_t height, float x, float y) {
    rbl_mat3 axes = rbl_camera_axes(camera);
    // In half heights of the picture, from its middle.
    float right = (2 * x + 1 - (float)width) / (float)height,
          up = ((float)height - 2 * y - 1) / (float)height;
    rbl_vec3 across = rbl_add_scaled(rbl_scale(axes.x, right), axes.y, up), forward = rbl_negate(axes.z);
    if (camera->ortho != 0)
        return (rbl_ray){.from = rbl_add_scaled(camera->position, across, camera->ortho / 2),
                         .direction = forward};
    return (rbl_ray){.from = camera->position,
                     .direction = rbl_add_scaled(forward, across, slope_of(camera))};
}
