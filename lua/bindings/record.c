#include "lua/bindings/record.h"

#include "lua/bindings/handles.h"
#include "lua/bindings/vector.h"

void set_boolean_field(lua_State *L, const char *name, bool value) {
    lua_pushboolean(L, value);
    lua_setfield(L, -2, name);
}

void set_count_field(lua_State *L, const char *name, uint64_t count) {
    lua_pushinteger(L, (lua_Integer)count);
    lua_setfield(L, -2, name);
}

void set_number_field(lua_State *L, const char *name, double number) {
    lua_pushnumber(L, number);
    lua_setfield(L, -2, name);
}

void set_text_field(lua_State *L, const char *name, const char *text) {
    lua_pushstring(L, text);
    lua_setfield(L, -2, name);
}

void set_vector_field(lua_State *L, const char *name, rbl_vec3 vector) {
    vector_push(L, vector);
    lua_setfield(L, -2, name);
}

void set_part_field(lua_State *L, const char *name, rbl_part_id part) {
    part_push(L, part);
    lua_setfield(L, -2, name);
}

void seal_record(lua_State *L) {
    store_push(L, STORE_RECORD);
    lua_setmetatable(L, -2);
}
