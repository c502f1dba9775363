/// The `ground` of scene{}: none, a plane, or a height field from numbers or a picture.
#include <stdlib.h>

#include "lua/bindings/options.h"
#include "lua/bindings/scene/setup.h"
#include "lua/sandbox/errors.h"
#include "lua/sandbox/files.h"
#include "render-headless/image/png_file.h"

typedef struct {
    rbl_ground_def def;
    int heights; ///< A stack index.
    bool has_cell, has_height;
    float height;
} ground_request;

const option ground_options[] = {
    {"material", "What the ground is made of. Default \"soil\".", OPTION_MATERIAL,
     .stored_at = IN(ground_request, def.material)},
    {"soft", "Whether objects settle into it. Default false.", OPTION_BOOLEAN,
     .stored_at = IN(ground_request, def.soft)},
    {"heights",
     "A list of rows of heights in metres, or a PNG file, relative to the file that names it. Default flat.",
     OPTION_VALUE, .stored_at = IN(ground_request, heights), .accepts = "number[][]|string"},
    {"cell", "Metres between samples. Default 1.", OPTION_FLOAT, IN(ground_request, def.cell),
     .flagged_at = IN(ground_request, has_cell)},
    {"height", "With a PNG file, the metres that white stands for. Black is 0.", OPTION_FLOAT,
     IN(ground_request, height), .flagged_at = IN(ground_request, has_height)},
    {0},
};

static float *push_heights(lua_State *L, rbl_ground_def *ground, size_t columns, size_t rows) {
    if (columns < 2 || rows < 2)
        raise_bad_input(L, "ground.heights must have at least 2 by 2 samples, got %zu by %zu", columns, rows);
    if (columns > RBL_MAX_GROUND_SAMPLES || rows > RBL_MAX_GROUND_SAMPLES)
        raise_over_limit(L, "ground.heights has %zu by %zu samples, past the limit of %d a side", columns,
                         rows, RBL_MAX_GROUND_SAMPLES);
    float *heights = push_scratch(L, columns * rows, sizeof *heights);
    ground->heights = heights;
    ground->columns = (uint32_t)columns;
    ground->rows = (uint32_t)rows;
    return heights;
}

static size_t push_row(lua_State *L, int list, size_t row) {
    lua_rawgeti(L, list, (lua_Integer)row + 1);
    return read_list(L, -1, "each row of ground.heights", "a list of numbers");
}

static void read_rows(lua_State *L, int list, rbl_ground_def *ground) {
    size_t rows = read_list(L, list, "ground.heights", "a list of rows, or a PNG file's name");
    size_t columns = rows ? push_row(L, list, 0) : 0;
    float *height = push_heights(L, ground, columns, rows);
    const option sample = {.name = "each number in ground.heights", .type = OPTION_FLOAT};
    for (size_t row = 0; row < rows; row++, lua_pop(L, 1)) {
        size_t length = push_row(L, list, row);
        if (length != columns)
            raise_bad_input(L, "row %zu of ground.heights has %zu numbers, but the first has %zu", row + 1,
                            length, columns);
        for (size_t column = 0; column < columns; column++, lua_pop(L, 1)) {
            lua_rawgeti(L, -1, (lua_Integer)column + 1);
            option_read(L, -1, &sample, height++);
        }
    }
}

static int free_picture(lua_State *L) {
    free(((grey_image *)lua_touserdata(L, 1))->samples);
    return 0;
}

static void read_picture(lua_State *L, const char *name, float white, rbl_ground_def *ground) {
    const char *path = files_locate(L, name);
    grey_image *map = push_scratch(L, 1, sizeof *map);
    *map = (grey_image){0};
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, free_picture);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    rbl_error error;
    if (!png_file_read_grey(path, map, &error)) raise_error(L, &error);
    float *heights = push_heights(L, ground, map->width, map->height);
    for (size_t i = 0; i < (size_t)map->width * map->height; i++)
        heights[i] = white * ((float)map->samples[i] / UINT16_MAX);
    free(map->samples);
    map->samples = NULL;
}

void ground_read(lua_State *L, int index, rbl_ground_def *ground) {
    if (lua_isboolean(L, index)) {
        ground->present = lua_toboolean(L, index);
        return;
    }
    if (!lua_istable(L, index)) raise_wrong_value(L, index, "ground", "true, false or {material=, heights=}");
    ground_request request = {.def = *ground};
    options_read(L, index, ground_options, "ground", &request);
    *ground = request.def;
    bool is_picture = request.heights && lua_type(L, request.heights) == LUA_TSTRING;
    if (is_picture && !request.has_height)
        raise_bad_input(L, "ground: missing field 'height', the metres that white stands for");
    if (!is_picture && request.has_height)
        raise_bad_input(L, "ground.height goes with a PNG file's name in ground.heights");
    if (request.has_cell && !request.heights) raise_bad_input(L, "ground.cell goes with ground.heights");
    if (is_picture)
        read_picture(L, read_string(L, request.heights, "ground.heights"), request.height, ground);
    else if (request.heights)
        read_rows(L, request.heights, ground);
}
