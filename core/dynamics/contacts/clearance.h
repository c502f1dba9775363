/// A quick test that a piece will stay clear of a height field, against the planes of all the triangles that
/// it passes over at once. Most pieces that are near the ground are only passing.
#pragma once

#include "core/dynamics/contacts/round_terrain.h"

enum { MOST_PLANES = 8, FIELD_PLANE_NS = 6 };

/// Upward normals have these x and z, and 1 for y.
typedef struct {
    float x[MOST_PLANES + WIDTH], z[MOST_PLANES + WIDTH], offsets[MOST_PLANES + WIDTH];
    uint32_t count;
} ground_planes;

/// Lists the planes under a box about the piece's centre. False if there are too many.
INLINE bool list_planes(survey *s, rbl_bounds box, ground_planes *planes) {
    locate_survey(s, box);
    if (s->stride > 1 || 2 * (s->last[0] - s->first[0]) * (s->last[1] - s->first[1]) > MOST_PLANES)
        return false;
    float per_metre = (float)s->per_metre;
    uint32_t count = 0;
    for (int32_t row = s->first[1]; row < s->last[1]; row++) {
        for (int32_t column = s->first[0]; column < s->last[0]; column++, count += 2) {
            rbl_vec3 corner = sample_at(s, column, row);
            float first = rbl_ground_sample(s->ground, column, row),
                  last = rbl_ground_sample(s->ground, column + 1, row + 1);
            float ahead = rbl_ground_sample(s->ground, column + 1, row),
                  aside = rbl_ground_sample(s->ground, column, row + 1);
            const float x[2] = {first - ahead, aside - last}, z[2] = {ahead - last, first - aside};
            for (uint32_t k = 0; k < 2; k++) {
                planes->x[count + k] = x[k] * per_metre;
                planes->z[count + k] = z[k] * per_metre;
                planes->offsets[count + k] = (x[k] * corner.x + z[k] * corner.z) * per_metre + corner.y;
            }
        }
    }
    planes->count = count;
    for (uint32_t i = count; i % WIDTH; i++)
        planes->x[i] = planes->x[0], planes->z[i] = planes->z[0], planes->offsets[i] = planes->offsets[0];
    return count > 0;
}

INLINE lanes gaps_over_planes(const placement *piece, lanes4 planes) {
    const rbl_collider *c = piece->collider;
    if (rbl_is_round(c->round)) {
        solid round = solid_at(piece, rbl_vec(0, 0, 0));
        return face_gaps(&round, planes);
    }
    lanes3 normals = unapply3(&piece->basis, planes.v);
    lanes lowest = splat(FLT_MAX);
    for (uint32_t i = 0; i < c->vertex_count; i++)
        lowest = lesser(lowest, dot3(normals, splat3(c->vertices[i])));
    return lowest - planes.w;
}

/// Returns the piece's distance from the ground, or less, if it stays more than `margin` away throughout its
/// travel. Otherwise, or if that cannot be told quickly, returns 0. `box` is about its centre.
static float clearance_in_passing(const rbl_ground_def *ground, const placement *piece, rbl_bounds box,
                                  rbl_vec3 travel, float margin, contact_result *out) {
    survey s;
    s.ground = ground, s.piece = piece;
    float lookout = margin + 0.5f * rbl_length(travel);
    ground_planes all;
    if (!list_planes(&s, rbl_bounds_grow(rbl_bounds_sweep(box, travel), lookout), &all)) return 0;
    out->work_ns += all.count * FIELD_PLANE_NS;
    lanes now = splat(lookout), later = splat(FLT_MAX);
    for (uint32_t i = 0; i < all.count; i += WIDTH) {
        lanes3 up = {load(all.x + i), splat(1), load(all.z + i)};
        lanes scale = 1 / root(dot3(up, up));
        lanes4 planes = {scale3(up, scale), load(all.offsets + i) * scale};
        lanes gaps = gaps_over_planes(piece, planes);
        now = lesser(now, gaps);
        later = lesser(later, gaps + lesser(dot3(planes.v, splat3(travel)), splat(0)));
    }
    return least(later) > margin ? least(now) : 0;
}
