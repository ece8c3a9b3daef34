/* The name that NVTX had before version 3. */
#include <nvtx3/nvToolsExt.h>
