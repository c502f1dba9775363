// Cracks are the borders between the cells of a part's pattern. The first four functions repeat
// core/damage/cutting/pattern.c exactly, so that the part breaks along the lines that it showed.

uint mix_bits(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

uint pattern_hash(vec3 cell) { return mix_bits(seed + cell_key(cell)); }

vec3 pattern_stray(uint hash) { return vec3(ivec3(uvec3(hash, hash >> 10, hash >> 20) & 1023u)) / 1024.0 - 0.5; }

float pattern_threshold(uint a, uint b) { return float(mix_bits(a + b) & 1023u) / 1024.0; }

const float GROOVE_SHADE = 0.2;
const float RIM_DAMAGE = 0.5;  // Past this, a groove has a chipped rim.
const float TILT_DAMAGE = 0.4; // From this, each cell leans its own way.
const float MAX_WANDER = 1.5;  // Line widths by which a crack strays from its border.

struct site {
    uint hash;
    vec3 offset; // From this sample, in the lattice.
};

// Of the 27 cells around this sample. Each two bits of `index` are a step along one axis.
site site_around(int index) {
    vec3 home = floor(lattice), move = vec3(index & 3, (index >> 2) & 3, (index >> 4) & 3) - 1.0;
    uint hash = pattern_hash(home + move);
    return site(hash, home - lattice + 0.5 + move + pattern_stray(hash) * jitter);
}

// The three nearest sites, in order. A site's index rides in the low bits of its squared distance.
ivec3 nearest_sites() {
    ivec3 least = ivec3(0x7fffffff);
    for (int z = 0; z < 3; z++)
        for (int y = 0; y < 3; y++)
            for (int x = 0; x < 3; x++) {
                int index = x + 4 * y + 16 * z;
                vec3 offset = site_around(index).offset;
                int key = (floatBitsToInt(dot(offset, offset)) & ~63) | index;
                least = min(least, ivec3(key, max(least.xy, key)));
            }
    return least & 63;
}

// The border with another cell, as seen on the screen: the way to it, and its distance in samples.
vec3 border_with(site own, site other, vec3 right, vec3 down) {
    vec3 across = other.offset - own.offset;
    vec2 rate = vec2(dot(across, right), dot(across, down));
    return vec3(rate, 0.5 * dot(other.offset + own.offset, across)) / max(length(rate), 1e-12);
}

// The same for the crack along a border, which lies `wander` samples off it, toward the cell with the lower
// hash. There is none if another border comes in between.
vec3 crack_along(vec3 border, vec3 rival, uint own, uint other, float wander) {
    bool shows = damage > pattern_threshold(own, other) && border.z * dot(border.xy, rival.xy) <= rival.z;
    float away = border.z + (own < other ? -wander : wander);
    return vec3(away < 0.0 ? -border.xy : border.xy, shows ? abs(away) : 1e6);
}

// Darkens the colour in a groove, and bends the normal so that the groove has a lit and a shaded side.
// Returns how much of this sample is groove.
float crack(inout vec3 color, inout vec3 facing) {
    vec3 right = dFdx(lattice), down = dFdy(lattice);
    float line = atmosphere.z * eye.w; // Samples.
    float cell = 2.0 / (line * max(length(right) + length(down), 1e-9)); // Line widths across.
    float jag = random(cell_key(floor(lattice * 23.0 + 0.37)));
    float wander = (1.7 * noise(lattice * 8.0) + 0.3 * jag) * min(MAX_WANDER, 0.035 * cell) * line;

    ivec3 nearest = nearest_sites();
    site own = site_around(nearest.x), second = site_around(nearest.y), third = site_around(nearest.z);
    vec3 to_second = border_with(own, second, right, down), to_third = border_with(own, third, right, down);
    vec3 one = crack_along(to_second, to_third, own.hash, second.hash, wander);
    vec3 other = crack_along(to_third, to_second, own.hash, third.hash, wander);
    vec3 border = one.z <= other.z ? one : other;

    // Distances are now in line widths. Far away, lines get fainter rather than cover the part.
    float strength = clamp(cell / 17.0, 0.12, 1.0);
    float away = border.z / line, half_width = (0.5 + 0.2 * damage) * (1.0 + 0.7 * jag);
    float groove = (1.0 - ramp(half_width, 0.6 / line, away)) * strength;
    float rim = damage > RIM_DAMAGE ? (1.0 - ramp(half_width + 1.1 + 1.6 * jag, 0.6 / line, away)) * strength : 0.0;

    vec3 inward = normalize(dFdx(position) * border.x + dFdy(position) * border.y + 1e-12);
    vec3 lean = damage >= TILT_DAMAGE ? pattern_stray(mix_bits(own.hash)) * (0.3 * damage) : vec3(0.0);
    vec3 bend = inward * max(groove, 0.6 * rim) + lean;
    // The sun's bands are too coarse to show a small bend, so it also shades the colour directly.
    color *= mix(1.0, GROOVE_SHADE, groove) * (1.0 + 0.55 * dot(bend, sun.xyz));
    facing = normalize(facing + inward * max(groove, 0.4 * rim));
    return groove;
}
