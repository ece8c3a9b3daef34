/* The CUDA runtime. vxcc includes this before the first line of every CUDA source file. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include <channel_descriptor.h>
#include <cuda_runtime_api.h>
#include <driver_functions.h>
#include <vector_functions.h>

#ifdef __cplusplus
#include <vxcc/api_overloads.h>
#endif

#ifdef __CUDACC__
#include <vxcc/device_prelude.h>
#endif

#endif
