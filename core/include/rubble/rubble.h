/// Rubble's simulation core. Units are metres, kilograms, seconds, joules, pascals and radians; y is up.
#pragma once

#include "rubble/actions.h"
#include "rubble/blasts.h"
#include "rubble/blows.h"
#include "rubble/build.h"
#include "rubble/camera.h"
#include "rubble/changes.h"
#include "rubble/constraint.h"
#include "rubble/error.h"
#include "rubble/events.h"
#include "rubble/fluids.h"
#include "rubble/heat.h"
#include "rubble/host.h"
#include "rubble/lattice.h"
#include "rubble/material.h"
#include "rubble/maths.h"
#include "rubble/model.h"
#include "rubble/objects.h"
#include "rubble/pattern.h"
#include "rubble/polytope.h"
#include "rubble/profile.h"
#include "rubble/query.h"
#include "rubble/random.h"
#include "rubble/replay.h"
#include "rubble/save.h"
#include "rubble/settings.h"
#include "rubble/skin.h"
#include "rubble/soil.h"
#include "rubble/sounds.h"
#include "rubble/sprite.h"
#include "rubble/vector.h"
#include "rubble/view.h"
#include "rubble/voxels.h"
#include "rubble/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The version of these headers.
#define RBL_VERSION "0.1.0"

/// The version of the library that the program is running with.
const char *rbl_version(void);

#ifdef __cplusplus
}
#endif
