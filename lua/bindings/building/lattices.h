/// lattice{}, and the methods of what it returns.
#pragma once

#include "lua/bindings/binding.h"

extern const binding lattice_calls[], lattice_methods[];
