/* For programs that include it: every .cu file has these functions already. */
#include "cuda_runtime.h"
