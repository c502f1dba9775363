#include "rubble/pattern.h"

/// Chris Wellons's "lowbias32" mixer.
static uint32_t mix(uint32_t x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

uint32_t rbl_pattern_hash(const rbl_pattern *pattern, rbl_cell cell) {
    return mix(pattern->seed + (uint32_t)cell.x * 0x9e3779b1u + (uint32_t)cell.y * 0x85ebca77u +
               (uint32_t)cell.z * 0xc2b2ae3du);
}

/// The low ten bits, as a fraction in [0, 1) that a float holds exactly.
static float fraction(uint32_t bits) { return (float)(bits & 1023) / 1024; }

rbl_vec3 rbl_pattern_site(const rbl_pattern *pattern, rbl_cell cell) {
    uint32_t hash = rbl_pattern_hash(pattern, cell);
    rbl_vec3 stray = {fraction(hash) - 0.5f, fraction(hash >> 10) - 0.5f, fraction(hash >> 20) - 0.5f};
    rbl_vec3 middle = {(float)cell.x + 0.5f, (float)cell.y + 0.5f, (float)cell.z + 0.5f};
    return rbl_add(middle, rbl_mul(stray, pattern->jitter));
}

rbl_cell rbl_pattern_cell_at(const rbl_pattern *pattern, rbl_vec3 point) {
    rbl_vec3 at = rbl_add(rbl_mat3_apply(pattern->to_lattice, point), pattern->offset);
    rbl_cell home = {(int32_t)floorf(at.x), (int32_t)floorf(at.y), (int32_t)floorf(at.z)};
    rbl_cell nearest = home;
    float least = FLT_MAX;
    for (int32_t i = 0; i < 27; i++) {
        rbl_cell cell = {home.x + i % 3 - 1, home.y + i / 3 % 3 - 1, home.z + i / 9 - 1};
        float distance = rbl_distance(rbl_pattern_site(pattern, cell), at);
        if (distance < least) {
            least = distance;
            nearest = cell;
        }
    }
    return nearest;
}

float rbl_pattern_threshold(const rbl_pattern *pattern, rbl_cell a, rbl_cell b) {
    return fraction(mix(rbl_pattern_hash(pattern, a) + rbl_pattern_hash(pattern, b)));
}
