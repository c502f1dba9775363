#include <stdio.h>

#include "lua/editor/definitions.h"
#include "tests/lua/stage.h"

static const char *print_definitions(void) {
    FILE *stream = fopen("rubble.lua", "we");
    assert_true(definitions_print(stream, NULL));
    fclose(stream);
    return read_text("rubble.lua");
}

static void fields_arguments_and_events_have_their_types(void **state) {
    (void)state;
    const char *text = print_definitions();
    assert_contains(text, "---@field name string # A name that is not yet in use.\n");
    assert_contains(text, "---@field openings? rubble.fields.wall.openings[] # ");
    assert_contains(text, "---@param fields? rubble.fields.house\n---@return rubble.Part[]\nfunction "
                          "Object:house(fields) end\n");
    assert_contains(text,
                    "---@param time number\n---@param callback fun()\nfunction at(time, callback) end\n");
    assert_contains(text, "---@overload fun(type: \"snap\", callback: fun(event: rubble.events.snap))\n");
    assert_contains(text, "---@field lattice rubble.Lattice\n");
}

static void every_field_has_a_type_and_every_type_a_definition(void **state) {
    (void)state;
    print_definitions();
    assert_string_equal(shell("grep -E '^---@field [^ ]+ any' rubble.lua").out, "");
    shell_expect(0, "grep -E '^---@(class|alias)' rubble.lua | grep -oP '^\\S+ (\\(exact\\) "
                    ")?\\Krubble[\\w.]+' | sort >defined");
    assert_string_equal(shell("uniq -d defined").out, "");
    assert_string_equal(
        shell("grep '^---[@|]' rubble.lua | grep -oE 'rubble\\.[A-Za-z_.]+' | grep -vxFf defined").out, "");
}

/// The file is Lua, so running it in a table of its own shows what it defines.
static void they_define_the_globals_and_methods_that_a_scene_has(void **state) {
    (void)state;
    const char *scene = pool_format(
        &scratch_memory,
        "local defined = {}\n"
        "local part_methods = assert(load([====[%s return Part]====], 'definitions', 't', defined))()\n"
        "local of_lua = ' _G _VERSION assert collectgarbage coroutine error getmetatable ipairs load math "
        "next pairs '\n"
        "  .. 'pcall print rawequal rawget rawlen rawset select setmetatable string table tonumber tostring "
        "type utf8 xpcall '\n"
        "for name in pairs(_G) do expect(defined[name] ~= nil or of_lua:find(' ' .. name .. ' ') ~= nil, "
        "name) end\n"
        "for name in pairs(defined) do expect(rawget(_G, name) ~= nil, name) end\n"
        "local part = box { size = {1, 1, 1} }\n"
        "for name in pairs(part_methods) do expect.equal(type(part[name]), 'function', name) end\n"
        "expect.equal(type(defined.expect.near), 'function')\n",
        print_definitions());
    stage_assert_passed(stage_play(scene));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(fields_arguments_and_events_have_their_types),
        stage_test(every_field_has_a_type_and_every_type_a_definition),
        stage_test(they_define_the_globals_and_methods_that_a_scene_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
