/* The types and constants of the CUDA runtime API. */
#ifndef __DRIVER_TYPES_H__
#define __DRIVER_TYPES_H__

#include <limits.h>

#include <device_types.h>
#include <host_defines.h>
#include <vector_types.h>
#include <vxcc/api_defines.h>

enum cudaError {
  cudaSuccess = 0,
#define VX_ERROR(number, name, driverName, message) cudaError##name = number,
#define VX_RUNTIME_ERROR(number, name, message) cudaError##name = number,
#include <vxcc/errors.def>
};
typedef enum cudaError cudaError_t;

typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct CUfunc_st *cudaFunction_t;
typedef struct CUuuid_st cudaUUID_t;

#include <vxcc/api_device_types.h>
#include <vxcc/api_memory_types.h>

#include <vxcc/api_launch_types.h>

#include <vxcc/api_unsupported_types.h>

#include <vxcc/api_graph_types.h>

#endif
