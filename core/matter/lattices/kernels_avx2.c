#define RBL_LATTICE_KERNELS rbl_lattice_kernels_avx2
#include "core/matter/lattices/kernel_table.h"
