// Comes before every CUDA source file, as with nvcc. vxcc keeps it precompiled.
#include <cuda_runtime.h>
