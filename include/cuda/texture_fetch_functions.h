/* Part of cuda_runtime.h, which some programs include by this name. */
#include <cuda_runtime.h>
