/// Tiny scenes for tests of the commands.
#pragma once

/// A foot, a neck and a head. Unless --param says otherwise, the neck breaks at 0.6 s and the head falls.
#define TOWER                                                                                  \
    "local tower = object { name = 'tower' }\n"                                                \
    "tower:box { name = 'foot', size = {1, 1, 1}, position = {0, 0.5, 0}, grounded = true }\n" \
    "local neck = tower:box { name = 'neck', size = {0.5, 1, 0.5}, position = {0, 1.5, 0} }\n" \
    "local head = tower:box { name = 'head', size = {1, 1, 1}, position = {0, 2.5, 0},\n"      \
    "                         color = {param('red', 0.5), 0.5, 0.5} }\n"                       \
    "hit { time = 0.6, target = neck, damage = param('damage', 100) }\n"

#define ONE_SECOND(more) "scene { duration = 1, " more " }\n"
#define SCREENSHOT(name, more) "screenshot { name = '" name "', time = 0.1, size = {48, 32}, " more " }\n"

/// Breaks the rule that the outcome does not depend on the preset: the head breaks only if there is debris.
#define ACTS_ON_DEBRIS "at(0.8, function() if stats().debris > 0 then destroy { target = head } end end)\n"

/// A shell command that edits the default of one of the tower's params in s/a.lua.
#define SET_DEFAULT(name, value) \
    "sed -i \"s/param('" name "', [0-9.]*)/param('" name "', " value ")/\" s/a.lua"
