#include "lua/sandbox/order.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "lua/bindings/binding.h"
#include "lua/sandbox/errors.h"

/// Lua seeds its string hash from the clock and some addresses, through its only call of luaS_hash from
/// another file, and the linker sends that call here (--wrap=luaS_hash). The seed decides when a table is
/// resized, and so which length `#` finds for a list with holes.
// NOLINTBEGIN(clang-diagnostic-reserved-identifier): the linker's name
unsigned __wrap_luaS_hash(const char *bytes, size_t length, unsigned seed);
unsigned __wrap_luaS_hash(const char *bytes, size_t length, unsigned seed) {
    (void)bytes, (void)length, (void)seed;
    return 0;
}
// NOLINTEND(clang-diagnostic-reserved-identifier)

/// Keys go by rank, and then by value: numbers ascend, strings go by their bytes, false comes before true,
/// and handles go in order of creation.
typedef enum { RANK_NUMBER, RANK_STRING, RANK_BOOLEAN, RANK_HANDLE } key_rank;

typedef struct {
    key_rank rank;
    double number;     ///< Rounded, for a large integer.
    lua_Integer whole; ///< An integer, a boolean or a handle; the length of a string.
    const char *text;
    lua_Integer found; ///< Its place in Lua's own order.
} sort_key;

static sort_key key_at(lua_State *L, int index) {
    switch (lua_type(L, index)) {
    case LUA_TNUMBER: {
        double number = lua_tonumber(L, index);
        // A float key that rounds like an integer key lies just past the integers.
        lua_Integer whole = lua_isinteger(L, index) ? lua_tointeger(L, index) : LUA_MAXINTEGER;
        return (sort_key){RANK_NUMBER, .number = number, .whole = whole};
    }
    case LUA_TSTRING:
        return (sort_key){RANK_STRING, .whole = (lua_Integer)lua_rawlen(L, index),
                          .text = lua_tostring(L, index)};
    case LUA_TBOOLEAN: return (sort_key){RANK_BOOLEAN, .whole = lua_toboolean(L, index)};
    case LUA_TLIGHTUSERDATA: return (sort_key){RANK_HANDLE, .whole = (intptr_t)lua_touserdata(L, index)};
    default:
        raise_bad_input(L, "cannot go through a table that has a table, function or coroutine as a key, as "
                           "the order would change from run to run (keep such keys in a list too)");
    }
}

static int compare_keys(const void *first, const void *second) {
    const sort_key *a = first, *b = second;
    if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
    if (a->number != b->number) return a->number < b->number ? -1 : 1;
    int order = a->text ? memcmp(a->text, b->text, (size_t)(a->whole < b->whole ? a->whole : b->whole)) : 0;
    return order ? order : (a->whole > b->whole) - (a->whole < b->whole);
}

/// Pushes a list of a table's keys, in order.
static void push_sorted_keys(lua_State *L, int table) {
    lua_newtable(L);
    int found = lua_gettop(L);
    lua_Integer count = 0;
    bool is_sorted = true;
    sort_key previous = {0};
    for (lua_pushnil(L); lua_next(L, table);) {
        sort_key key = key_at(L, -2);
        is_sorted = is_sorted && (count == 0 || compare_keys(&previous, &key) < 0);
        previous = key;
        lua_copy(L, -2, -1);
        lua_rawseti(L, found, ++count);
    }
    if (is_sorted) return;

    sort_key *keys = push_scratch(L, (size_t)count, sizeof *keys);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(L, found, i + 1);
        keys[i] = key_at(L, -1);
        keys[i].found = i + 1;
        lua_pop(L, 1);
    }
    qsort(keys, (size_t)count, sizeof *keys, compare_keys);
    lua_createtable(L, (int)count, 0);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(L, found, keys[i].found);
        lua_rawseti(L, -2, i + 1);
    }
    lua_replace(L, found);
    lua_pop(L, 1);
}

/// Pushes the first key after `position` that is still in the table, and its value. Returns its position,
/// or 0 with nil on top of the stack.
static lua_Integer push_entry_after(lua_State *L, int table, int keys, lua_Integer position) {
    while (lua_rawgeti(L, keys, ++position) != LUA_TNIL) {
        lua_pushvalue(L, -1);
        if (lua_rawget(L, table) != LUA_TNIL) return position;
        lua_pop(L, 2);
    }
    return 0;
}

/// Its upvalues are the sorted keys, the table and the position reached.
static int pairs_step(lua_State *L) {
    lua_Integer position = lua_tointeger(L, lua_upvalueindex(3));
    position = push_entry_after(L, lua_upvalueindex(2), lua_upvalueindex(1), position);
    if (!position) return 1;
    lua_pushinteger(L, position);
    lua_replace(L, lua_upvalueindex(3));
    return 2;
}

static int ordered_pairs(lua_State *L) {
    luaL_checkany(L, 1);
    if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) return call_original(L);
    luaL_checktype(L, 1, LUA_TTABLE);
    push_sorted_keys(L, 1);
    lua_pushvalue(L, 1);
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, pairs_step, 3);
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}

/// Pushes the least key and its value, or nil twice. It sorts nothing, as `next(t)` often only asks whether
/// the table is empty.
static void push_first_entry(lua_State *L, int table) {
    lua_pushnil(L);
    int least = lua_gettop(L);
    sort_key least_key = {0};
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        sort_key key = key_at(L, -2);
        if (!lua_isnil(L, least) && compare_keys(&key, &least_key) > 0) continue;
        least_key = key;
        lua_copy(L, -2, least);
    }
    lua_pushvalue(L, least);
    lua_rawget(L, table);
}

/// How many of the sorted keys are not after `key`. `is_there` says whether the last of those is `key`.
static lua_Integer count_up_to(lua_State *L, int keys, const sort_key *key, bool *is_there) {
    lua_Integer low = 0, high = (lua_Integer)lua_rawlen(L, keys);
    *is_there = false;
    while (low < high && !*is_there) {
        lua_Integer middle = (low + high + 1) / 2;
        lua_rawgeti(L, keys, middle);
        sort_key other = key_at(L, -1);
        lua_pop(L, 1);
        int order = compare_keys(&other, key);
        *is_there = order == 0;
        if (order <= 0)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/// The sorted keys are kept from a traversal's second call until it ends or another starts.
static int ordered_next(lua_State *L) {
    enum { TABLE = 1, KEY, ORDERS, KEYS };
    luaL_checktype(L, TABLE, LUA_TTABLE);
    lua_settop(L, KEY);
    store_push(L, STORE_KEY_ORDERS);
    lua_Integer position = 0;
    if (lua_isnil(L, KEY)) {
        push_first_entry(L, TABLE);
    } else {
        sort_key key = key_at(L, KEY);
        bool is_there = false;
        lua_pushvalue(L, TABLE);
        if (lua_rawget(L, ORDERS) != LUA_TNIL) position = count_up_to(L, KEYS, &key, &is_there);
        if (!is_there) {
            push_sorted_keys(L, TABLE);
            lua_replace(L, KEYS);
            position = count_up_to(L, KEYS, &key, &is_there);
        }
        position = push_entry_after(L, TABLE, KEYS, position);
        if (!position) lua_pushnil(L);
    }
    lua_pushvalue(L, TABLE);
    position ? lua_pushvalue(L, KEYS) : lua_pushnil(L);
    lua_rawset(L, ORDERS);
    return lua_isnil(L, -1) ? 1 : 2;
}

enum { SORTED_LIST = 1, SORT_COMPARATOR };

/// Whether the value on top of the stack goes strictly before the one under it.
static bool top_goes_first(lua_State *L) {
    if (lua_isnil(L, SORT_COMPARATOR)) return lua_compare(L, -1, -2, LUA_OPLT);
    lua_pushvalue(L, SORT_COMPARATOR);
    lua_pushvalue(L, -2);
    lua_pushvalue(L, -4);
    lua_call(L, 2, 1);
    bool goes_first = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return goes_first;
}

/// Merges the runs [start, middle) and [middle, end) of one list into the same places of another.
static void merge_runs(lua_State *L, int from, int to, lua_Integer start, lua_Integer middle,
                       lua_Integer end) {
    for (lua_Integer left = start, right = middle, out = start; out < end; out++) {
        bool take_right = left == middle;
        if (left < middle && right < end) {
            lua_rawgeti(L, from, left);
            lua_rawgeti(L, from, right);
            take_right = top_goes_first(L);
            lua_pop(L, 2);
        }
        lua_rawgeti(L, from, take_right ? right++ : left++);
        lua_rawseti(L, to, out);
    }
}

static int stable_sort(lua_State *L) {
    luaL_checktype(L, SORTED_LIST, LUA_TTABLE);
    if (!lua_isnoneornil(L, SORT_COMPARATOR)) luaL_checktype(L, SORT_COMPARATOR, LUA_TFUNCTION);
    lua_settop(L, SORT_COMPARATOR);
    lua_Integer count = luaL_len(L, SORTED_LIST);
    luaL_argcheck(L, count < INT_MAX, SORTED_LIST, "array too big");
    if (count < 2) return 0;
    lua_createtable(L, (int)count, 0);
    lua_createtable(L, (int)count, 0);
    int from = lua_gettop(L) - 1, to = from + 1;
    for (lua_Integer i = 1; i <= count; i++) {
        lua_geti(L, SORTED_LIST, i);
        lua_rawseti(L, from, i);
    }
    for (lua_Integer run = 1, end = count + 1; run < count; run *= 2) {
        for (lua_Integer start = 1; start < end; start += 2 * run)
            merge_runs(L, from, to, start, start + run < end ? start + run : end,
                       start + 2 * run < end ? start + 2 * run : end);
        lua_rotate(L, from, 1);
    }
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(L, from, i);
        lua_seti(L, SORTED_LIST, i);
    }
    return 0;
}

void order_open(lua_State *L) {
    replace_original(L, LUA_GNAME, "pairs", ordered_pairs);
    replace_original(L, LUA_GNAME, "next", ordered_next);
    replace_original(L, "table", "sort", stable_sort);
}
