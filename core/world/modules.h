/// The world's table of modules, and the walks over it.
#pragma once

#include "core/base/module.h"
#include "rubble/world.h"

/// A module as one world has it.
typedef struct {
    const rbl_module *module;
    void *self;
} rbl_instance;

enum { RBL_MOST_MODULES = 64 };

#define rbl_each_module(world, each) \
    for (const rbl_instance *(each) = (world)->modules; (each)->module; (each)++)

/// Fills in the table of a world whose modules have been made.
void rbl_world_list_modules(rbl_world *world);

/// These two have each module drop what it knows of a part, or of an object.
void rbl_world_forget_part(rbl_world *world, uint32_t part);
void rbl_world_forget_object(rbl_world *world, uint32_t object);

/// Has the modules check their invariants in turn.
void rbl_world_audit(const rbl_world *world, rbl_audit *audit);

/// False, with the first invariant that does not hold, if the world is not as it should be between steps.
bool rbl_world_validate(const rbl_world *world, rbl_error *error);
