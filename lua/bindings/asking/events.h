/// The world's events, kept as records and turned into tables when a scene asks for them.
#pragma once

#include "lua/sandbox/state.h"

/// Copies the world's new events. The world forgets them, so call it before each step.
void events_collect(lua_State *L);

/// Calls the `on` callbacks for each event so far that they have not had. Events that they cause in turn
/// wait for the next call.
void events_deliver(lua_State *L);
