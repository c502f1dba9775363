#include "core/matter/sprites/sprite.h"

/// The part of a ray that is still in question, and the face by which it began.
typedef struct {
    float enter, leave;
    rbl_vec3 normal;
} stretch;

/// Narrows a stretch to where the ray is between two planes across a unit axis. False if nothing is left.
static bool narrow(stretch *ray, float from, float rate, float low, float high, rbl_vec3 axis) {
    if (rate == 0) return from >= low && from <= high;
    float enter = ((rate > 0 ? low : high) - from) / rate, leave = ((rate > 0 ? high : low) - from) / rate;
    if (enter > ray->enter) *ray = (stretch){enter, ray->leave, rate > 0 ? rbl_negate(axis) : axis};
    ray->leave = rbl_min(ray->leave, leave);
    return ray->enter <= ray->leave;
}

/// A ray's way across the columns, or the rows.
typedef struct {
    int32_t at, step;
    float start, rate; ///< In texels.
} crossing;

static crossing begin_crossing(float from, float rate, float texel, int32_t count, float distance) {
    crossing way = {
        .step = rate > 0 ? 1 : -1, .start = from / texel + (float)count / 2, .rate = rate / texel};
    way.at = (int32_t)rbl_clamp(floorf(way.start + way.rate * distance), 0, (float)(count - 1));
    return way;
}

static float next_border(const crossing *way) {
    return way->rate == 0 ? FLT_MAX : ((float)(way->at + (way->step > 0)) - way->start) / way->rate;
}

/// The normal that is drawn where a ray enters a prism, unless that faces away from the ray.
static rbl_vec3 surface_normal(const rbl_sprite *sprite, const rbl_prism *prism, float z, rbl_vec3 direction,
                               rbl_vec3 of_face) {
    bool is_front = prism->front - z < z - prism->back;
    rbl_vec3 drawn = is_front ? prism->front_normal : prism->back_normal;
    bool is_near_end = (is_front ? prism->front - z : z - prism->back) <= RBL_SPRITE_STEP * sprite->texel;
    bool leans_to_face = rbl_dot(drawn, of_face) > 0.1f;
    return is_near_end && leans_to_face && rbl_dot(drawn, direction) < 0 ? drawn : of_face;
}

bool rbl_sprite_raycast(const rbl_sprite *sprite, rbl_vec3 from, rbl_vec3 direction, float *distance,
                        rbl_vec3 *normal) {
    const rbl_vec3 x = {1, 0, 0}, y = {0, 1, 0}, z = {0, 0, 1};
    rbl_bounds box = sprite->bounds;
    stretch ray = {0, FLT_MAX / 2, rbl_negate(direction)};
    if (!narrow(&ray, from.x, direction.x, box.min.x, box.max.x, x) ||
        !narrow(&ray, from.y, direction.y, box.min.y, box.max.y, y) ||
        !narrow(&ray, from.z, direction.z, box.min.z, box.max.z, z))
        return false;

    crossing across = begin_crossing(from.x, direction.x, sprite->texel, sprite->columns, ray.enter);
    crossing up = begin_crossing(from.y, direction.y, sprite->texel, sprite->rows, ray.enter);
    for (int32_t left = sprite->columns + sprite->rows; left > 0 && ray.enter <= ray.leave; left--) {
        float to_column = next_border(&across), to_row = next_border(&up),
              border = rbl_min(to_column, to_row);
        uint32_t index = rbl_sprite_prism_at(sprite, across.at, up.at);
        const rbl_prism *prism = index == RBL_NONE ? NULL : &sprite->prisms.items[index];
        stretch inside = {ray.enter, border, ray.normal};
        if (prism && narrow(&inside, from.z, direction.z, prism->back, prism->front, z)) {
            *distance = inside.enter;
            *normal = inside.enter > 0 ? surface_normal(sprite, prism, from.z + direction.z * inside.enter,
                                                        direction, inside.normal)
                                       : inside.normal;
            return true;
        }
        crossing *way = to_column < to_row ? &across : &up;
        way->at += way->step;
        ray.enter = rbl_max(ray.enter, border);
        ray.normal = rbl_scale(way == &across ? x : y, (float)-way->step);
    }
    return false;
}

rbl_vec3 rbl_sprite_nearest(const rbl_sprite *sprite, rbl_vec3 point) {
    rbl_vec3 nearest = point;
    float least = FLT_MAX;
    for (uint32_t i = 0; i < sprite->prisms.count && least > 0; i++) {
        rbl_bounds box = rbl_prism_bounds(sprite, &sprite->prisms.items[i]);
        rbl_vec3 held = rbl_bounds_nearest(box, point), gap = rbl_sub(held, point);
        if (rbl_dot(gap, gap) >= least) continue;
        least = rbl_dot(gap, gap);
        nearest = held;
    }
    return nearest;
}

static bool axis_enters(const rbl_sprite *sprite, const rbl_prism *prism, const rbl_plane *planes,
                        uint32_t count) {
    // Metres. What only touches a prism's end does not enter it.
    const float slack = sprite->texel / 16;
    float low = prism->back + slack, high = prism->front - slack;
    for (const rbl_plane *plane = planes; plane < planes + count && low < high; plane++) {
        float room = -rbl_plane_distance(*plane, rbl_prism_point(sprite, prism, 0)), rate = plane->normal.z;
        if (rate > 0) high = rbl_min(high, room / rate);
        if (rate < 0) low = rbl_max(low, room / rate);
        if (rate == 0 && room < 0) return false;
    }
    return low < high;
}

bool rbl_sprite_enters(const rbl_sprite *sprite, const rbl_plane *planes, uint32_t count) {
    for (uint32_t i = 0; i < sprite->prisms.count; i++)
        if (axis_enters(sprite, &sprite->prisms.items[i], planes, count)) return true;
    return false;
}
