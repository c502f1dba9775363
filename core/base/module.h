/// The contract between the world and its modules.
///
/// A module owns its state, with its own table of whatever it keeps for each part, and gives the world these
/// few functions. The world walks one table of modules to step, to tell of changes, to forget, to save, to
/// load, to hash and to validate. A function that a module has no use for is NULL. `self` is its state.
#pragma once

#include "core/base/archive.h"
#include "core/base/context.h"

/// Which hashes cover a module's lasting state. All of it is saved.
typedef enum {
    RBL_TIER_OUTCOME, ///< Both hashes. No setting, thread count or query may change it.
    RBL_TIER_SHOW,    ///< The `state` hash only. It reads the outcome, and never changes it.
    RBL_TIER_HOST,    ///< Neither. It is what the host gave and no step changes, or what waits to be read.
} rbl_tier;

typedef struct {
    const char *name; ///< In messages.
    rbl_tier tier;

    void (*step)(void *self);
    rbl_phase phase; ///< That the step is charged to.

    /// Is told of each change whose kind has its bit in `heeds`. The change is still being made, so this may
    /// only take note of it.
    void (*notice)(void *self, const rbl_change *change);
    uint32_t heeds;

    /// Drop what the module knows of a part, or of an object, that has been removed or is to be restored.
    void (*forget_part)(void *self, uint32_t part);
    void (*forget_object)(void *self, uint32_t object);

    /// The lasting state, which every later release must be able to load: what there is, and not how it is
    /// found or solved. Its bytes are the same with any compiler, instruction set and thread count. Scratch
    /// is left out. It is loaded into a module that is as new, after the modules before it in the table.
    rbl_transfer_function *transfer;

    /// Whatever else the next step's bits depend on: contacts, factors, trees, work in progress. Only the
    /// same revision of the simulation loads it, after the lasting state of all the modules.
    rbl_transfer_function *transfer_caches;

    /// Takes the place of `transfer_caches` for a world that another revision saved, so that it goes on as
    /// it plausibly would have. It runs on data that `validate` has not seen yet.
    void (*rebuild_caches)(void *self, rbl_audit *audit);

    /// Checks the invariants, between steps. It judges loaded worlds too, so it must be safe on anything that
    /// the transfers let through, and it may rely only on the modules before it in the table.
    void (*validate)(const void *self, rbl_audit *audit);
} rbl_module;
