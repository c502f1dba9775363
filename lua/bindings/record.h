/// Filling in the tables that calls return. Each function sets a field of the table on top of the stack.
#pragma once

#include <lua.h>

#include "rubble/build.h"

void set_boolean_field(lua_State *L, const char *name, bool value);
void set_count_field(lua_State *L, const char *name, uint64_t count);
void set_number_field(lua_State *L, const char *name, double number);
void set_text_field(lua_State *L, const char *name, const char *text);
void set_vector_field(lua_State *L, const char *name, rbl_vec3 vector);
void set_part_field(lua_State *L, const char *name, rbl_part_id part);

/// Makes it an error to read a field that the table on top of the stack does not have.
void seal_record(lua_State *L);
