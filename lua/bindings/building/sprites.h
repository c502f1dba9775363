/// Sprites.
#pragma once

#include "lua/bindings/binding.h"

/// A global function, and a method of objects.
extern const binding sprite_calls[];
