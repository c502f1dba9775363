/// Layered parts. A blow that has a radius wears them only where it lands: the coat spalls there, and where
/// the wear passes the part's health the core is carved open.
#pragma once

#include "core/damage/cutting/carve.h"
#include "core/damage/walls/opening.h"

/// The plate that the part was as built, in its own space.
rbl_plate rbl_wall_of(const rbl_structure *structure, const rbl_scar_record *record, uint32_t part);

/// Whether there is coat at a point of a part's surface. The point and normal are in world space.
bool rbl_coat_is_on(const rbl_structure *structure, const rbl_scar_record *record, uint32_t part,
                    rbl_vec3 point, rbl_vec3 normal);

/// Takes the coat off the side that faces a strike, as widely as the strike is able to.
void rbl_coat_spall(rbl_damage *damage, const rbl_strike *strike);

/// Takes the coat off within `radius` of a point in the part's own space.
void rbl_coat_strip(rbl_damage *damage, const rbl_strike *strike, rbl_vec3 center, float radius);

/// Before strikes are dealt: turns those that wear layered parts into strikes on what they break out.
/// Returns whether any part was cut.
bool rbl_layers_wear(rbl_carver *carver);
