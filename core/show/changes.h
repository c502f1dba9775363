/// Keeps track, for the host, of the parts and chunks that have changed since it last asked.
#pragma once

#include "core/show/debris/queue.h"
#include "rubble/changes.h"

typedef RBL_ARRAY(rbl_part_id) rbl_part_ids;
typedef RBL_ARRAY(rbl_chunk_id) rbl_chunk_ids;

/// A chunk as the host last saw it.
typedef struct {
    rbl_chunk_id id;
    uint64_t motion; ///< A hash of all that its moving changes.
} rbl_known_chunk;

/// All zeros, and the break queue, is ready for use. It is not saved, so a loaded world starts afresh.
typedef struct {
    const rbl_queue *queue;
    bool is_tracking;
    RBL_ARRAY(uint8_t) flags; ///< By part: what the host knows of it, and what has befallen it since.
    rbl_indices touched;      ///< The parts that something has befallen, each once.
    RBL_ARRAY(rbl_known_chunk) chunks; ///< In order of id.
    bool chunks_stirred, chunks_were_moving;
    rbl_indices marked_objects; ///< Scratch.

    // The lists that the host was last given
    struct {
        rbl_part_ids went, appeared, moved, changed;
    } part_lists;
    struct {
        rbl_chunk_ids went, appeared, moved, changed;
    } chunk_lists;
} rbl_tracker;

extern const rbl_module rbl_tracker_module;

rbl_changes rbl_tracker_take(rbl_tracker *tracker);
