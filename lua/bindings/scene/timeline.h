/// What is due when: actions, callbacks and screenshots.
#pragma once

#include "lua/bindings/options.h"

/// The `time` field of an action.
typedef struct {
    double seconds;
    bool is_given;
} action_time;

/// The option for a request that has an `action_time time`.
#define TIME_OPTION(type)                                                                \
    {                                                                                    \
        "time", "When, in seconds. Default now.", OPTION_DOUBLE, IN(type, time.seconds), \
            IN(type, time.is_given), .max = INFINITY                                     \
    }

/// Carries out a request, and returns how many results it pushed.
typedef int action_function(lua_State *L, const void *request);

/// Runs an action now and returns as it does, or else copies the request for its time. Whatever the request
/// points to must last as long as the script.
int timeline_act(lua_State *L, action_time time, action_function *run, const void *request, size_t size);

/// Copies a request for its time, as timeline_act does. It runs after all the actions of its moment, even
/// when that moment is now.
void timeline_observe(lua_State *L, action_time time, action_function *run, const void *request, size_t size);

/// Gives everything that was declared while loading its step, now that the rate and duration are known.
void timeline_start(lua_State *L);

void timeline_play_moment(lua_State *L);
void timeline_finish(lua_State *L);
