#define RBL_KERNELS rbl_kernels_avx2
#include "core/dynamics/kernels/table.h"
