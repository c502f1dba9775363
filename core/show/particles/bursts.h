/// Particles that come all at once: from an event, or a blast.
#pragma once

#include "core/show/particles/particles.h"

/// Throws whatever the event throws.
void rbl_burst_event(rbl_particles *particles, const rbl_event *event);

/// The flash, fire, sparks, dust and smoke of a blast whose fireball has this radius, in metres.
void rbl_burst_blast(rbl_particles *particles, rbl_vec3 position, float radius);
