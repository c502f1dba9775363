#include "core/base/hash.h"

#include "core/base/inline_xxhash.h"

uint64_t rbl_hash_bytes(uint64_t hash, const void *bytes, size_t count) { return XXH64(bytes, count, hash); }
