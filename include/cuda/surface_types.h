/* Surface objects, through which kernels read and write arrays. */
#ifndef __SURFACE_TYPES_H__
#define __SURFACE_TYPES_H__

#include <driver_types.h>

typedef unsigned long long cudaSurfaceObject_t;

enum cudaSurfaceBoundaryMode {
  cudaBoundaryModeZero = 0,
  cudaBoundaryModeClamp = 1,
  cudaBoundaryModeTrap = 2
};

#endif
