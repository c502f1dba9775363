/// shoot{}, and what a part says of its scars.
#pragma once

#include "lua/bindings/binding.h"

extern const binding blow_calls[], scar_methods[];
