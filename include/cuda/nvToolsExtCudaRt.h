/* The name that this had before NVTX 3. */
#include <nvtx3/nvToolsExtCudaRt.h>
