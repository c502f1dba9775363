/// Random streams. Draw once a statement: compilers evaluate arguments in different orders.
#pragma once

#include <stdint.h>

#include "rubble/vector.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    uint64_t state;
} rbl_random;

/// The stream of `seed` that is set aside for `purpose`, which is any text. Streams are independent.
rbl_random rbl_random_stream(uint64_t seed, const char *purpose);

uint64_t rbl_random_bits(rbl_random *random);

/// Uniform in [low, high].
float rbl_random_range(rbl_random *random, float low, float high);

/// Uniform in a box.
rbl_vec3 rbl_random_point(rbl_random *random, rbl_bounds bounds);

/// A unit vector, uniform over the sphere.
rbl_vec3 rbl_random_direction(rbl_random *random);

#ifdef __cplusplus
}
#endif
