/// xxHash, inlined, so that the library brings no link-time dependency with it.
#pragma once

#include <stdlib.h>

// The core allocates only through its heap, so it never asks xxHash for a state. Without optimisation, gcc
// would still emit the functions that allocate one.
#define malloc(bytes) ((void)(bytes), NULL)
#define free(block) ((void)(block))
#define XXH_INLINE_ALL
#include <xxhash.h>
#undef malloc
#undef free
