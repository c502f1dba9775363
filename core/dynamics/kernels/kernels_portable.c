#define RBL_KERNELS rbl_kernels_portable
#include "core/dynamics/kernels/table.h"
