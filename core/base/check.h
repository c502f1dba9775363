/// Checks of the values that callers give. Each refuses NaN, and its message names the field.
#pragma once

#include <stdint.h>

#include "rubble/error.h"
#include "rubble/vector.h"

/// The largest magnitude taken where nothing else bounds a value. Its square still fits a float.
#define RBL_HUGE 1e15f

/// `unit` is empty or starts with a space: " m".
bool rbl_check_range(const char *field, float value, float low, float high, const char *unit,
                     rbl_error *error);
bool rbl_check_positive(const char *field, float value, const char *unit, rbl_error *error);

bool rbl_check_count(const char *field, uint32_t value, uint32_t low, uint32_t high, rbl_error *error);

/// Each component must be within `limit` of zero.
bool rbl_check_vector(const char *field, rbl_vec3 value, float limit, const char *unit, rbl_error *error);

/// Whether each component is within RBL_HUGE of zero.
static inline bool rbl_is_bounded(rbl_vec3 value) { return rbl_check_vector("", value, RBL_HUGE, "", NULL); }

/// A point within the world's reach.
bool rbl_check_point(const char *field, rbl_vec3 value, rbl_error *error);
bool rbl_check_pose(rbl_pose pose, rbl_error *error);

/// 1 to RBL_MAX_NAME bytes.
bool rbl_check_name(const char *field, const char *name, rbl_error *error);

/// An index into a list of names that ends with NULL.
bool rbl_check_choice(const char *field, unsigned value, const char *const *names, rbl_error *error);
