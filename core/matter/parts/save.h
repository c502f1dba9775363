/// The functions of the parts' modules that save and check them.
#pragma once

#include "core/matter/parts/structure.h"

void rbl_structure_transfer(void *self, rbl_archive *archive);
void rbl_structure_transfer_looks(void *self, rbl_archive *archive);
void rbl_structure_transfer_caches(void *self, rbl_archive *archive);
void rbl_structure_rebuild_caches(void *self, rbl_audit *audit);
void rbl_structure_validate(const void *self, rbl_audit *audit);
