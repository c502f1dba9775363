/// Vectors, rotations, poses and boxes. Everything is passed by value, and space is right-handed.
#pragma once

#include <float.h>
#include <math.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    float x, y, z;
} rbl_vec3;

/// A rotation, as a unit quaternion.
typedef struct {
    float x, y, z, w;
} rbl_quat;

/// A matrix, by its columns.
typedef struct {
    rbl_vec3 x, y, z;
} rbl_mat3;

/// Takes a frame's points into its parent's: rotates them, then adds `position`.
typedef struct {
    rbl_vec3 position;
    rbl_quat rotation;
} rbl_pose;

/// The points p with dot(normal, p) = offset. The normal has unit length and points outside.
typedef struct {
    rbl_vec3 normal;
    float offset;
} rbl_plane;

/// An axis-aligned box.
typedef struct {
    rbl_vec3 min, max;
} rbl_bounds;

/// `RBL_LITERAL(rbl_vec3){x, y, z}` is a value of that type in both C and C++.
#ifdef __cplusplus
#define RBL_LITERAL(type) type
#else
#define RBL_LITERAL(type) (type)
#endif

#define RBL_QUAT_IDENTITY (RBL_LITERAL(rbl_quat){0, 0, 0, 1})
#define RBL_POSE_IDENTITY (RBL_LITERAL(rbl_pose){{0, 0, 0}, {0, 0, 0, 1}})
#define RBL_BOUNDS_EMPTY \
    (RBL_LITERAL(rbl_bounds){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}})

// Unlike fminf and fmaxf, these are one instruction, and settle -0 against +0 the same way everywhere.
static inline float rbl_min(float a, float b) { return a < b ? a : b; }
static inline float rbl_max(float a, float b) { return a > b ? a : b; }
static inline float rbl_clamp(float x, float low, float high) { return rbl_min(rbl_max(x, low), high); }

static inline rbl_vec3 rbl_vec(float x, float y, float z) { return RBL_LITERAL(rbl_vec3){x, y, z}; }
static inline rbl_vec3 rbl_add(rbl_vec3 a, rbl_vec3 b) { return rbl_vec(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline rbl_vec3 rbl_sub(rbl_vec3 a, rbl_vec3 b) { return rbl_vec(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline rbl_vec3 rbl_mul(rbl_vec3 a, rbl_vec3 b) { return rbl_vec(a.x * b.x, a.y * b.y, a.z * b.z); }
static inline rbl_vec3 rbl_scale(rbl_vec3 v, float s) { return rbl_vec(v.x * s, v.y * s, v.z * s); }
static inline rbl_vec3 rbl_negate(rbl_vec3 v) { return rbl_vec(-v.x, -v.y, -v.z); }
static inline float rbl_dot(rbl_vec3 a, rbl_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline float rbl_length(rbl_vec3 v) { return sqrtf(rbl_dot(v, v)); }
static inline float rbl_distance(rbl_vec3 a, rbl_vec3 b) { return rbl_length(rbl_sub(a, b)); }

/// a + b s
static inline rbl_vec3 rbl_add_scaled(rbl_vec3 a, rbl_vec3 b, float s) { return rbl_add(a, rbl_scale(b, s)); }
static inline rbl_vec3 rbl_lerp(rbl_vec3 a, rbl_vec3 b, float t) {
    return rbl_add_scaled(a, rbl_sub(b, a), t);
}

static inline rbl_vec3 rbl_cross(rbl_vec3 a, rbl_vec3 b) {
    return rbl_vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/// The unit vector along `v`, or zero if `v` is too short to have a direction.
static inline rbl_vec3 rbl_normalize(rbl_vec3 v) {
    float squared = rbl_dot(v, v);
    return squared > FLT_MIN ? rbl_scale(v, 1 / sqrtf(squared)) : rbl_vec(0, 0, 0);
}

/// Some unit vector at right angles to the unit vector `v`.
static inline rbl_vec3 rbl_perpendicular(rbl_vec3 v) {
    return rbl_normalize(fabsf(v.x) > 0.5f ? rbl_vec(v.y, -v.x, 0) : rbl_vec(0, v.z, -v.y));
}

static inline rbl_vec3 rbl_vec_min(rbl_vec3 a, rbl_vec3 b) {
    return rbl_vec(rbl_min(a.x, b.x), rbl_min(a.y, b.y), rbl_min(a.z, b.z));
}

static inline rbl_vec3 rbl_vec_max(rbl_vec3 a, rbl_vec3 b) {
    return rbl_vec(rbl_max(a.x, b.x), rbl_max(a.y, b.y), rbl_max(a.z, b.z));
}

static inline rbl_vec3 rbl_vec_abs(rbl_vec3 v) { return rbl_vec(fabsf(v.x), fabsf(v.y), fabsf(v.z)); }

static inline rbl_quat rbl_quat_inverse(rbl_quat q) { return RBL_LITERAL(rbl_quat){-q.x, -q.y, -q.z, q.w}; }

/// The rotation `b`, then `a`.
static inline rbl_quat rbl_quat_mul(rbl_quat a, rbl_quat b) {
    return RBL_LITERAL(rbl_quat){
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
        a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
        a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
    };
}

static inline rbl_quat rbl_quat_normalize(rbl_quat q) {
    float s = 1 / sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return RBL_LITERAL(rbl_quat){q.x * s, q.y * s, q.z * s, q.w * s};
}

static inline rbl_vec3 rbl_rotate(rbl_quat q, rbl_vec3 v) {
    rbl_vec3 axis = {q.x, q.y, q.z};
    return rbl_add_scaled(v, rbl_cross(axis, rbl_add_scaled(rbl_cross(axis, v), v, q.w)), 2);
}

static inline rbl_vec3 rbl_unrotate(rbl_quat q, rbl_vec3 v) { return rbl_rotate(rbl_quat_inverse(q), v); }

/// A turn about a unit axis.
rbl_quat rbl_quat_from_axis(rbl_vec3 axis, float radians);

/// Degrees about x, then y, then z, on fixed axes.
rbl_quat rbl_quat_from_degrees(rbl_vec3 degrees);

/// Undoes that. The turn about y is from -90 to 90 degrees, and the others are from -180 to 180.
rbl_vec3 rbl_quat_to_degrees(rbl_quat q);

static inline rbl_mat3 rbl_mat3_from_quat(rbl_quat q) {
    float xx = q.x * q.x, yy = q.y * q.y, zz = q.z * q.z;
    float xy = q.x * q.y, xz = q.x * q.z, yz = q.y * q.z;
    float wx = q.w * q.x, wy = q.w * q.y, wz = q.w * q.z;
    return RBL_LITERAL(rbl_mat3){
        {1 - 2 * (yy + zz), 2 * (xy + wz), 2 * (xz - wy)},
        {2 * (xy - wz), 1 - 2 * (xx + zz), 2 * (yz + wx)},
        {2 * (xz + wy), 2 * (yz - wx), 1 - 2 * (xx + yy)},
    };
}

static inline rbl_vec3 rbl_mat3_apply(rbl_mat3 m, rbl_vec3 v) {
    return rbl_add_scaled(rbl_add_scaled(rbl_scale(m.x, v.x), m.y, v.y), m.z, v.z);
}

static inline rbl_mat3 rbl_mat3_mul(rbl_mat3 a, rbl_mat3 b) {
    return RBL_LITERAL(rbl_mat3){rbl_mat3_apply(a, b.x), rbl_mat3_apply(a, b.y), rbl_mat3_apply(a, b.z)};
}

static inline rbl_mat3 rbl_mat3_scale(rbl_mat3 m, float s) {
    return RBL_LITERAL(rbl_mat3){rbl_scale(m.x, s), rbl_scale(m.y, s), rbl_scale(m.z, s)};
}

static inline rbl_mat3 rbl_mat3_transpose(rbl_mat3 m) {
    return RBL_LITERAL(rbl_mat3){{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

/// `m` must not be singular.
static inline rbl_mat3 rbl_mat3_inverse(rbl_mat3 m) {
    rbl_mat3 cofactors = {rbl_cross(m.y, m.z), rbl_cross(m.z, m.x), rbl_cross(m.x, m.y)};
    return rbl_mat3_scale(rbl_mat3_transpose(cofactors), 1 / rbl_dot(m.x, cofactors.x));
}

static inline rbl_vec3 rbl_pose_apply(rbl_pose pose, rbl_vec3 point) {
    return rbl_add(rbl_rotate(pose.rotation, point), pose.position);
}

static inline rbl_vec3 rbl_pose_unapply(rbl_pose pose, rbl_vec3 point) {
    return rbl_unrotate(pose.rotation, rbl_sub(point, pose.position));
}

/// The pose of `child` in the parent of `frame`.
static inline rbl_pose rbl_pose_mul(rbl_pose frame, rbl_pose child) {
    return RBL_LITERAL(rbl_pose){rbl_pose_apply(frame, child.position),
                                 rbl_quat_mul(frame.rotation, child.rotation)};
}

/// The pose of `other` as seen from `frame`, given both in one parent.
static inline rbl_pose rbl_pose_relative(rbl_pose frame, rbl_pose other) {
    return RBL_LITERAL(rbl_pose){rbl_pose_unapply(frame, other.position),
                                 rbl_quat_mul(rbl_quat_inverse(frame.rotation), other.rotation)};
}

/// Positive outside.
static inline float rbl_plane_distance(rbl_plane plane, rbl_vec3 point) {
    return rbl_dot(plane.normal, point) - plane.offset;
}

static inline rbl_vec3 rbl_bounds_center(rbl_bounds b) { return rbl_scale(rbl_add(b.min, b.max), 0.5f); }
static inline rbl_vec3 rbl_bounds_size(rbl_bounds b) { return rbl_sub(b.max, b.min); }

static inline rbl_bounds rbl_bounds_union(rbl_bounds a, rbl_bounds b) {
    return RBL_LITERAL(rbl_bounds){rbl_vec_min(a.min, b.min), rbl_vec_max(a.max, b.max)};
}

static inline rbl_bounds rbl_bounds_include(rbl_bounds b, rbl_vec3 point) {
    return rbl_bounds_union(b, RBL_LITERAL(rbl_bounds){point, point});
}

static inline rbl_bounds rbl_bounds_grow(rbl_bounds b, float margin) {
    rbl_vec3 m = {margin, margin, margin};
    return RBL_LITERAL(rbl_bounds){rbl_sub(b.min, m), rbl_add(b.max, m)};
}

/// The box that holds a ball.
static inline rbl_bounds rbl_bounds_around(rbl_vec3 center, float radius) {
    return rbl_bounds_grow(RBL_LITERAL(rbl_bounds){center, center}, radius);
}

/// The point of a box nearest to `point`, which is `point` itself from inside.
static inline rbl_vec3 rbl_bounds_nearest(rbl_bounds b, rbl_vec3 point) {
    return rbl_vec_min(rbl_vec_max(point, b.min), b.max);
}

/// Boxes that only touch overlap too.
static inline bool rbl_bounds_overlap(rbl_bounds a, rbl_bounds b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

static inline bool rbl_bounds_contain(rbl_bounds outer, rbl_bounds inner) {
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           inner.max.x <= outer.max.x && inner.max.y <= outer.max.y && inner.max.z <= outer.max.z;
}

#ifdef __cplusplus
}
#endif
