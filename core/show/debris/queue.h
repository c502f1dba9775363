/// The break queue. A broken part has left the outcome, and waits here, still drawn, until there is time to
/// cut it. Time is counted work, so the step on which a break shows is the same on every machine.
#pragma once

#include "core/base/sparse.h"
#include "core/damage/cutting/slicing.h"
#include "core/show/debris/debris.h"
#include "core/show/particles/particles.h"

/// All zeros, a stage, debris and particles is ready for use.
typedef struct {
    rbl_stage stage;
    rbl_debris *debris;
    rbl_particles *particles;

    RBL_ARRAY(rbl_strike) breaks;
    uint32_t head;          ///< The first of `breaks` that still waits.
    uint32_t shown;         ///< In the world's life.
    rbl_indices is_waiting; ///< Sparse, by part: whether it is among those that still wait.

    bool is_cutting; ///< Whether the next four are at work on the head.
    rbl_fracturing fracturing;
    uint32_t next_cell;
    rbl_slicing slicing; ///< In place of those two, for a sprite.
    RBL_ARRAY(rbl_ready_chunk) chunks;

    rbl_cell_cut *cuts;                     ///< One for each cell of a batch.
    rbl_clipper *clippers[RBL_MAX_THREADS]; ///< One for each worker.
    RBL_ARRAY(uint64_t) keys;
} rbl_queue;

void rbl_queue_add(rbl_queue *queue, const rbl_strike *breaks, uint32_t count);

/// Drops an object's breaks, which count as shown.
void rbl_queue_drop_object(rbl_queue *queue, uint32_t object);

/// Works until this step's budget is spent. However small that is, it makes some progress.
void rbl_queue_step(rbl_queue *queue);

static inline uint32_t rbl_queue_length(const rbl_queue *queue) { return queue->breaks.count - queue->head; }

static inline bool rbl_queue_holds(const rbl_queue *queue, uint32_t part) {
    return rbl_sparse_get(&queue->is_waiting, part);
}
