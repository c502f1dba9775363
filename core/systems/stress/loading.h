/// What acts on the nodes of a network from outside it.
#pragma once

#include "core/systems/stress/network.h"

/// Reads afresh what touches a node. False if that is too little changed to matter, and so is left as it was.
bool rbl_loading_update(rbl_network *network, uint32_t node);

/// Writes the whole load on each node. A standing structure bears its weight and what rests on it. A body
/// bears its contacts, and the inertia with which its parts resist them, so one in free fall bears nothing.
void rbl_loading_sum(const rbl_network *network, rbl_six *loads);
