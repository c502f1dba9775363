/// join and disassemble.
#include "lua/bindings/acting/actions.h"
#include "lua/bindings/acting/replay.h"

static int call_join(lua_State *L) {
    action_request request = action_read(L, rbl_action_default(RBL_ACTION_JOIN));
    return action_submit(L, &request, action_run_shaping);
}

static void push_wrong_tool(lua_State *L, rbl_tool tool, rbl_joint joint) {
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    lua_pushfstring(L, "a %s does not undo a %s joint", rbl_tool_names[tool], rbl_joint_names[joint]);
    luaL_addvalue(&text);
    int found = 0;
    for (rbl_tool other = 0; rbl_tool_names[other]; other++) {
        if (rbl_tool_seconds(other, joint) == 0) continue;
        luaL_addstring(&text, found++ ? " or a " : "; use a ");
        luaL_addstring(&text, rbl_tool_names[other]);
    }
    if (!found) luaL_addstring(&text, "; no tool does");
    luaL_pushresult(&text);
}

static int run_disassemble(lua_State *L, const rbl_action *action) {
    rbl_disassembly result = {0};
    action_perform(L, *action, &result);
    lua_pushboolean(L, !result.refusal);
    if (!result.refusal)
        lua_pushnumber(L, result.seconds);
    else if (result.refusal == RBL_REFUSAL_WRONG_TOOL)
        push_wrong_tool(L, action->disassemble.tool, result.joint);
    else
        lua_pushliteral(L, "the parts are not joined");
    return 2;
}

static int call_disassemble(lua_State *L) {
    action_request request = action_read(L, rbl_action_default(RBL_ACTION_DISASSEMBLE));
    return action_submit(L, &request, run_disassemble);
}

const binding joint_calls[] = {
    {"join", call_join, "Sets the kind of the bond between two parts.", action_options[RBL_ACTION_JOIN]},
    {"disassemble", call_disassemble,
     "Starts to undo a joint. Without a time, returns true and the seconds to go, or false and why not.",
     action_options[RBL_ACTION_DISASSEMBLE], .gives = "boolean?, (number|string)?"},
    {0},
};
