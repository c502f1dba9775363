#define RBL_SYSTEM_KERNELS rbl_system_kernels_avx2
#include "core/dynamics/constraints/passes.h"
