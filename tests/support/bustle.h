/// A small world in which everything that the show and the systems do is going on at once.
#pragma once

#include "tests/support/worlds.h"

enum { BUSTLE_STEPS = 150 };

/// A hut and a sprite to break, wood to burn, ice to melt, tanks to shoot, a barrel with a fuse, and a joint.
void bustle_build(rbl_world *world);

/// Does whatever falls on the step that the world is about to take.
void bustle_act(rbl_world *world);

/// Acts and steps until the world has taken so many steps.
void bustle_run(rbl_world *world, uint32_t until);
