/* The CUDA runtime. vxcc includes this before the first line of every CUDA source file. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include <channel_descriptor.h>
#include <cuda_device_runtime_api.h>
#include <cuda_runtime_api.h>
#include <driver_functions.h>
#include <library_types.h>
#include <vector_functions.h>

#ifdef __cplusplus
#include <vxcc/api_overloads.h>
#endif

#ifdef __CUDACC__
#include <vxcc/device_prelude.h>

#include <vxcc/device_graphs.h>
#include <vxcc/device_textures.h>

/* Programs rely on nvcc's headers to bring these in. */
#ifndef __CUDACC_RTC__
#include <utility>
#endif
#if __cplusplus >= 201103L
#include <initializer_list>
#endif
#endif

#endif
