/// What emitters add to the exposures of nodes, and the climate that a node's exposure makes.
#pragma once

#include "core/systems/heat/state.h"

/// W/m2. Weights stay within the squares of these, so that taking a heavy one back leaves the light ones.
#define RBL_LIGHTEST_FLUX 300.0f
#define RBL_HEAVIEST_FLUX 200e3f

void rbl_exposure_add(rbl_exposure *exposure, rbl_emission emission, rbl_reach reach, double times);
rbl_exposure rbl_exposure_at_spot(const rbl_heat_node *node);

/// Emitters take the place of the air, and where they overlap they share the view. So no temperature in the
/// result lies outside those of the emitters and the air.
rbl_climate rbl_exposure_climate(rbl_exposure exposure, float air);

/// Adds what a link brings to a node's sums, and to its counts of links.
void rbl_link_bring(rbl_heat_node *node, const rbl_heat_link *link, rbl_emission emission);

/// Adds a link to an emitter, and what it brings to its node.
void rbl_emitter_link(rbl_thermal *thermal, rbl_emitter *emitter, rbl_heat_link link);

/// Changes what all its links bring.
void rbl_emitter_publish(rbl_thermal *thermal, rbl_emitter *emitter, rbl_emission emission);

/// Takes back every link, and keeps their memory.
void rbl_emitter_unlink(rbl_thermal *thermal, rbl_emitter *emitter);

/// Takes back every link, and makes it all zeros.
void rbl_emitter_stop(rbl_thermal *thermal, rbl_emitter *emitter);

/// Whether it links to a node that has been taken from its part.
bool rbl_emitter_has_orphans(const rbl_thermal *thermal, const rbl_emitter *emitter);
