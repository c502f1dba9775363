/// The field `explode`, of parts and of materials.
#pragma once

#include "lua/bindings/options.h"

extern const option explode_options[];

/// The row of an options table for it. `where` takes the value's stack index.
#define EXPLODE_OPTION(summary, where)                                                     \
    {                                                                                      \
        "explode", summary, OPTION_VALUE, .stored_at = (where), .accepts = "false|Fields", \
                                          .fields = explode_options                        \
    }

/// Lays the table at `index` over `explosive`, or makes that inert if the value is false.
void read_explosive(lua_State *L, int index, rbl_explosive *explosive);
