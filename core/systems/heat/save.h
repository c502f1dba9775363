/// The thermal module's functions for saving, loading and checking it.
#pragma once

#include "core/systems/heat/state.h"

rbl_transfer_function rbl_thermal_transfer, rbl_thermal_transfer_caches;
void rbl_thermal_rebuild_caches(void *self, rbl_audit *audit);
void rbl_thermal_validate(const void *self, rbl_audit *audit);
