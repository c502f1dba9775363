/// The parts of the models that a scene has used, so that a roomful of one chair is worked out once.
#pragma once

#include "lua/sandbox/state.h"

/// `def` is of the file at `path`, whose paints must be the same each time. The result lasts as long as the
/// script.
const rbl_model *model_cache_get(lua_State *L, const char *path, const rbl_model_def *def);
