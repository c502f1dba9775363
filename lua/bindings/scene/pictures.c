#include "lua/bindings/scene/pictures.h"

#include <ctype.h>
#include <string.h>

#include "lua/bindings/binding.h"
#include "lua/bindings/handles.h"
#include "lua/bindings/scene/timeline.h"
#include "lua/sandbox/errors.h"

enum { MOST_SCREENSHOTS = 10000, LONGEST_SCREENSHOT_NAME = 100 };

struct camera_request {
    action_time time;
    const char *name;
    rbl_camera camera;
    bool has_position, has_target, has_fov;
};

#define CAMERA(member) .stored_at = IN(camera_request, member)

static const option camera_options[] = {
    {"position", "Where it is. Default where it frames the scene.", OPTION_VECTOR, CAMERA(camera.position),
     IN(camera_request, has_position)},
    {"target", "What it looks at. Default the scene's centre.", OPTION_VECTOR, CAMERA(camera.target),
     IN(camera_request, has_target)},
    {"up", "The direction that is up in the picture. Default {0, 1, 0}.", OPTION_VECTOR, CAMERA(camera.up)},
    {"fov", "Degrees from top to bottom, from 1 to 170. Default 45.", OPTION_FLOAT, CAMERA(camera.fov),
     IN(camera_request, has_fov)},
    {"ortho", "In place of `fov`: metres from top to bottom, with no perspective.", OPTION_FLOAT,
     CAMERA(camera.ortho), .positive = true},
    {"name", "A name for screenshots to ask for. Without one it is the default camera.", OPTION_TEXT,
     CAMERA(name)},
    TIME_OPTION(camera_request),
    {0},
};

typedef struct {
    action_time time;
    viewpoint seen;
    script_screenshot screenshot;
    int ignore; ///< A stack index.
} screenshot_request;

#define SCREENSHOT(member) .stored_at = IN(screenshot_request, member)

static const option screenshot_options[] = {
    {"name", "Its file's name, without \".png\": letters, digits, `_`, `-` and `.`.", OPTION_TEXT,
     SCREENSHOT(screenshot.name), .required = true},
    VIEWPOINT_OPTIONS(screenshot_request),
    {"view", "What the colours stand for. Default \"shaded\".", OPTION_CHOICE,
     SCREENSHOT(screenshot.shot.view), .choices = rbl_view_names},
    {"baseline", "Whether `rubble test` compares it. Default true.", OPTION_BOOLEAN,
     SCREENSHOT(screenshot.baseline)},
    {"threshold", "The colour distance above which a pixel differs. Default 0.", OPTION_DOUBLE,
     SCREENSHOT(screenshot.threshold), .max = 1},
    {"max_pixels", "How many pixels may differ. Default 0.", OPTION_COUNT, SCREENSHOT(screenshot.max_pixels)},
    {"ignore", "A list of rectangles, each {x, y, width, height}, that are not compared.", OPTION_VALUE,
     SCREENSHOT(ignore), .accepts = "number[][]"},
    TIME_OPTION(screenshot_request),
    {0},
};

/// Fills in what a camera leaves to the scene as built. `request` may be NULL.
static rbl_camera aim_camera(const script *self, const camera_request *request, uint32_t width,
                             uint32_t height) {
    rbl_camera given = request ? request->camera : rbl_camera_default();
    rbl_camera camera =
        rbl_camera_frame(given, rbl_world_built_bounds(self->world), (float)width / (float)height);
    if (!request) return camera;
    camera.ortho = given.ortho;
    camera.up = given.up;
    if (request->has_target) {
        camera.position = rbl_add(given.target, rbl_sub(camera.position, camera.target));
        camera.target = given.target;
    }
    if (request->has_position) camera.position = given.position;
    return camera;
}

rbl_shot script_default_shot(const script *self, uint32_t width, uint32_t height) {
    return (rbl_shot){aim_camera(self, self->default_camera, width, height), width, height,
                      .view = RBL_VIEW_SHADED};
}

static int place_camera(lua_State *L, const void *data) {
    const camera_request *request = data;
    script *self = script_of(L);
    camera_request *placed = self->default_camera;
    if (request->name) {
        store_get(L, STORE_CAMERAS, request->name);
        placed = lua_touserdata(L, -1);
    }
    if (placed) {
        *placed = *request;
    } else if (request->name) {
        memcpy(push_scratch(L, 1, sizeof *request), request, sizeof *request);
        store_set(L, STORE_CAMERAS, request->name);
    } else {
        self->default_camera = keep_bytes(L, request, sizeof *request);
    }
    return 0;
}

static int call_camera(lua_State *L) {
    camera_request request = {.camera = rbl_camera_default()};
    binding_read(L, &request);
    if (request.has_fov && request.camera.ortho > 0) raise_bad_input(L, "give fov or ortho, not both");
    // Stand-ins for what only the finished scene can tell.
    rbl_camera checked = request.camera;
    rbl_vec3 away = {RBL_WORLD_REACH / 2, RBL_WORLD_REACH / 3, RBL_WORLD_REACH / 5};
    if (!request.has_position) checked.position = away;
    if (!request.has_target) checked.target = rbl_negate(away);
    rbl_error error;
    if (!rbl_camera_check(&checked, &error)) raise_error(L, &error);
    request.name = keep_text(L, request.name);
    return timeline_act(L, request.time, place_camera, &request, sizeof request);
}

void viewpoint_keep(lua_State *L, viewpoint *seen) {
    double width = seen->size[0], height = seen->size[1];
    if (width != floor(width) || height != floor(height))
        raise_bad_input(L, "size must be whole pixels, got {%g, %g}", width, height);
    if (width > RBL_MAX_SHOT_SIZE || height > RBL_MAX_SHOT_SIZE)
        raise_over_limit(L, "size {%.0f, %.0f} is past the limit of %d pixels a side", width, height,
                         RBL_MAX_SHOT_SIZE);
    seen->camera = keep_text(L, seen->camera);
    seen->hide = keep_strings(L, seen->hide);
}

rbl_shot viewpoint_shot(lua_State *L, const viewpoint *seen) {
    const script *self = script_of(L);
    const camera_request *camera = self->default_camera;
    if (seen->camera) {
        if (store_get(L, STORE_CAMERAS, seen->camera) == LUA_TNIL)
            raise_unknown_key(L, "camera", seen->camera, store_push(L, STORE_CAMERAS));
        camera = lua_touserdata(L, -1);
    }
    // Only to refuse a misspelt tag, so it looks in no more than a point.
    const rbl_bounds point = {0};
    for (size_t i = 0; i < seen->hide.count; i++)
        find_parts(L, &(rbl_part_filter){.tag = seen->hide.items[i], .within = &point});
    rbl_shot shot = {.width = (uint32_t)seen->size[0],
                     .height = (uint32_t)seen->size[1],
                     .hidden = seen->hide.items,
                     .hidden_count = (uint32_t)seen->hide.count};
    shot.camera = aim_camera(self, camera, shot.width, shot.height);
    rbl_error error;
    if (!rbl_camera_check(&shot.camera, &error)) raise_bad_input(L, "camera: %s", error.message);
    return shot;
}

static void read_ignored(lua_State *L, screenshot_request *request) {
    const char *wanted = "a list of {x, y, width, height} in whole pixels";
    size_t count = read_list(L, request->ignore, "ignore", wanted);
    script_rectangle *rectangles = push_scratch(L, count, sizeof *rectangles);
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, request->ignore, (lua_Integer)i + 1);
        double n[4];
        bool is_valid = to_numbers(L, -1, 4, n);
        for (int k = 0; k < 4 && is_valid; k++)
            is_valid = n[k] == floor(n[k]) && n[k] >= (k < 2 ? 0 : 1) && n[k] <= RBL_MAX_SHOT_SIZE;
        if (!is_valid) raise_wrong_value(L, request->ignore, "ignore", wanted);
        if (n[0] >= request->seen.size[0] || n[1] >= request->seen.size[1])
            raise_bad_input(L, "ignore[%zu] starts outside the picture, which is %g by %g", i + 1,
                            request->seen.size[0], request->seen.size[1]);
        rectangles[i] = (script_rectangle){(uint32_t)n[0], (uint32_t)n[1], (uint32_t)n[2], (uint32_t)n[3]};
    }
    request->screenshot.ignored = keep_bytes(L, rectangles, count * sizeof *rectangles);
    request->screenshot.ignored_count = count;
}

/// Checks that a name makes a file name of its own, also where letter case does not count. Pushes it in
/// lower case.
static const char *push_unused_name(lua_State *L, const char *name) {
    char folded[LONGEST_SCREENSHOT_NAME + 1] = "";
    size_t length = strlen(name);
    bool is_safe = length > 0 && length <= LONGEST_SCREENSHOT_NAME && name[0] != '.' && name[0] != '-';
    for (size_t i = 0; i < length && is_safe; i++) {
        is_safe = isalnum((unsigned char)name[i]) || strchr("_-.", name[i]);
        folded[i] = (char)tolower((unsigned char)name[i]);
    }
    if (!is_safe)
        raise_bad_input(L,
                        "name must be 1 to %d letters, digits, '_', '-' or '.', and not start with '-' or "
                        "'.', got \"%.200s\"",
                        LONGEST_SCREENSHOT_NAME, name);
    if (store_get(L, STORE_SCREENSHOTS, folded) != LUA_TNIL)
        raise_bad_input(L, "the name '%s' is taken by the screenshot at %s", name, lua_tostring(L, -1));
    return lua_pushstring(L, folded);
}

static int take_screenshot(lua_State *L, const void *data) {
    const screenshot_request *request = data;
    const script *self = script_of(L);
    script_screenshot due = request->screenshot;
    due.shot = viewpoint_shot(L, &request->seen);
    due.shot.view = request->screenshot.shot.view;
    rbl_error error;
    if (self->def->screenshot && !self->def->screenshot(self->def->context, self->world, &due, &error))
        raise_error(L, &error);
    return 0;
}

static int call_screenshot(lua_State *L) {
    script *self = script_of(L);
    screenshot_request request = {.seen.size = {self->def->width, self->def->height},
                                  .screenshot.baseline = true};
    binding_read(L, &request);
    viewpoint_keep(L, &request.seen);
    if (request.ignore) read_ignored(L, &request);
    if (self->screenshots.count == MOST_SCREENSHOTS)
        raise_over_limit(L, "the scene passed the limit of %d screenshots", MOST_SCREENSHOTS);
    const char *folded = push_unused_name(L, request.screenshot.name);
    request.screenshot.name = keep_text(L, request.screenshot.name);
    timeline_observe(L, request.time, take_screenshot, &request, sizeof request);
    LIST_PUSH(L, self->screenshots, request.screenshot.name);
    script_place place = place_of_caller(L);
    lua_pushfstring(L, "%s:%d", place.file, (int)place.line);
    store_set(L, STORE_SCREENSHOTS, folded);
    return 0;
}

const binding picture_calls[] = {
    {"camera", call_camera, "Places a camera, or moves the one of that name.", camera_options},
    {"screenshot", call_screenshot, "Takes a picture after the actions of its moment.", screenshot_options},
    {0},
};
