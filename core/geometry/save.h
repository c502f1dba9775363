/// Shapes and skins in saved worlds. Loading makes each as one block of the heap, as a copy is.
#pragma once

#include "core/base/archive.h"
#include "rubble/polytope.h"
#include "rubble/skin.h"

/// Loading refuses one that is not closed.
void rbl_transfer_polytope(rbl_archive *archive, const rbl_polytope **shape);

/// The skin may be NULL.
void rbl_transfer_skin(rbl_archive *archive, const rbl_skin **skin);
