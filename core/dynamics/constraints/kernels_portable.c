#define RBL_SYSTEM_KERNELS rbl_system_kernels_portable
#include "core/dynamics/constraints/passes.h"
