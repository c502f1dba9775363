#define RBL_LATTICE_KERNELS rbl_lattice_kernels_portable
#include "core/matter/lattices/kernel_table.h"
