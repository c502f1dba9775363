/// What the parts of the scene language share: a script's state, and memory that lasts as long as it does.
///
/// A Lua error skips C clean-up. So whatever is allocated belongs at once to the script or to Lua.
#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <signal.h>
#include <time.h>

#include "lua/script.h"

/// A line of a user's file, and the call made there.
typedef struct {
    const char *file;
    uint32_t line;    ///< 0 if unknown.
    const char *call; ///< NULL if none of ours.
} script_place;

/// A growing array that counts toward the memory limit. script_free frees its items.
#define LIST(type)                                                    \
    struct {                                                          \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */ \
        size_t count, capacity;                                       \
    }

/// Evaluating `value` must not raise.
#define LIST_PUSH(L, list, value)                                                                     \
    ((list).items = grow_list(L, (list).items, (list).count, &(list).capacity, sizeof *(list).items), \
     (list).items[(list).count++] = (value))

void *grow_list(lua_State *L, void *items, size_t count, size_t *capacity, size_t item_size);

/// An event, and the generations that its parts had, whose ids may have passed on since.
typedef struct {
    rbl_event event;
    uint32_t of_part, of_other;
    rbl_part_id original; ///< Of its part. Its material gives the sounds once that id has passed on.
} kept_event;

/// Fields of scene{} that a call can use at once, while the scene loads.
typedef enum { RULE_SEED, RULE_RATE, RULE_GROUND, RULE_AMBIENT, RULE_HEAT_SPEED, RULE_COUNT } early_rule;

typedef struct timeline_entry timeline_entry;
typedef struct camera_request camera_request;

struct script {
    const script_def *def;
    lua_State *lua;
    rbl_world *world;
    bool loading, finishing;
    bool is_scene;        ///< It has called scene{}, or scheduled or checked something.
    script_place running; ///< Where what now runs was declared. Blamed when no user's line is on the stack.

    struct {
        rbl_error fatal; ///< Once set, it ends the scene whatever tries to catch it.
        size_t lua_bytes, world_bytes;
        size_t live_bytes;    ///< Lua's, when its garbage was last collected for the world.
        size_t refused_bytes; ///< Of a failed allocation that Lua may retry. SIZE_MAX once it is final.
    } limits;

    struct {
        timer_t timer;
        bool is_set;
        volatile sig_atomic_t has_passed;
    } deadline;

    script_place declared;               ///< Of scene{}. Its file is NULL until then.
    script_place first_uses[RULE_COUNT]; ///< Before that. The file is NULL for a rule that was not used.
    double duration;
    uint32_t steps; ///< Known once loading ends.
    script_pin pin;
    script_strings presets;
    LIST(const char *) own_presets;
    LIST(const char *) files;
    LIST(const char *) screenshots;
    LIST(script_expectation) expectations;
    LIST(script_measure) measures;
    LIST(script_budget) budgets;

    rbl_object_id shared_object;
    uint32_t paths_indexed;
    camera_request *default_camera; ///< NULL until there is one.
    rbl_random random;
    bool has_own_random_seed;
    lua_Integer values_numbered;

    LIST(timeline_entry) timeline; ///< A binary heap once loading ends.
    uint64_t entries_declared;
    LIST(timeline_entry) finishers;
    LIST(kept_event) events;
    uint64_t events_seen;
    size_t events_delivered;
    size_t actions_replayed;
};

static inline script *script_of(lua_State *L) { return *(script **)lua_getextraspace(L); }

/// Our tables in Lua's registry. Their keys are negative, which luaL_ref's never are.
typedef enum {
    STORE_KEPT = -100,   ///< value -> the same value, to keep it alive
    STORE_VECTOR,        ///< The metatable of vectors.
    STORE_RECORD,        ///< The metatable of tables that refuse unknown fields.
    STORE_MODULES,       ///< name -> what `require` gave
    STORE_PARAMS,        ///< name -> true, once read
    STORE_PRESETS,       ///< name -> rbl_settings
    STORE_CAMERAS,       ///< name -> camera_request
    STORE_SCREENSHOTS,   ///< lower-case name -> where it was declared
    STORE_LISTENERS,     ///< event type -> list of functions
    STORE_PRELUDE,       ///< name -> what a file of the prelude gave
    STORE_PREFAB_COUNTS, ///< "object/prefab" -> how many have been built
    STORE_PATHS,         ///< path -> part
    STORE_LAST_VALUES,   ///< discarded piece -> rbl_part_info
    STORE_KEY_ORDERS,    ///< table -> its sorted keys, during a traversal by `next`. Weak.
    STORE_NUMBERS,       ///< table or function -> its number in text. Weak.
    STORE_END,
} store;

void stores_create(lua_State *L);

/// Returns the stack index at which it pushed the table.
static inline int store_push(lua_State *L, store which) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, which);
    return lua_gettop(L);
}

/// Pushes `store[key]` and returns its type.
int store_get(lua_State *L, store which, const char *key);

/// Pops a value into `store[key]`.
void store_set(lua_State *L, store which, const char *key);

/// A copy that lasts as long as the script. Equal texts share one. NULL stays NULL.
const char *keep_text(lua_State *L, const char *text);

/// A copy that lasts as long as the script.
void *keep_bytes(lua_State *L, const void *bytes, size_t size);

/// Pushes a block of memory, which lasts for as long as it stays on the stack.
static inline void *push_scratch(lua_State *L, size_t count, size_t item_size) {
    return lua_newuserdatauv(L, count * item_size, 0);
}
