/// Checking what makes a part a container.
#pragma once

#include "rubble/fluids.h"

/// Takes a wall of 0, whatever the other fields.
bool rbl_hollow_check(const rbl_hollow *hollow, rbl_error *error);

/// Makes a container without contents one that holds no water.
rbl_hollow rbl_hollow_complete(rbl_hollow hollow);
