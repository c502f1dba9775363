/// The patterns of materials, as pixel art: bricks and planks are whole numbers of texels, and joints are
/// one.
#pragma once

#include "render-headless/looks.h"
#include "rubble/view.h"

/// The colour of a solid's surface at a point of its own space. Colours have channels from 0 to 255.
rbl_vec3 bake_surface(const rbl_solid *solid, rbl_vec3 color, rbl_vec3 point, rbl_vec3 normal, float texel);

/// The reverse of color_channels, which clamps.
rbl_color color_of_channels(rbl_vec3 channels);
