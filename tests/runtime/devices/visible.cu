// Which devices a process has. Each line lists their bus ids.
// RUN: vxcc %s -o %t
// RUN: %t | grep -x 'cudaSuccess: 0'
// RUN: env CUDA_VISIBLE_DEVICES=3 %t | grep -x 'cudaSuccess: 0'
// RUN: env VORTEX_DEVICES=8 %t | grep -x 'cudaSuccess: 0 1 2 3 4 5 6 7'
// RUN: env VORTEX_DEVICES=4 CUDA_VISIBLE_DEVICES=3,1 %t | grep -x 'cudaSuccess: 3 1'
// RUN: env VORTEX_DEVICES=4 CUDA_VISIBLE_DEVICES=2,-1,0 %t | grep -x 'cudaSuccess: 2'
// RUN: env VORTEX_DEVICES=4 CUDA_VISIBLE_DEVICES=4,0 %t 2>&1 | FileCheck %s --check-prefix=HIDDEN
// RUN: env VORTEX_DEVICES=4 CUDA_VISIBLE_DEVICES=1,1 %t 2>&1 | FileCheck %s --check-prefix=HIDDEN
// RUN: env VORTEX_DEVICES=9 %t 2>&1 | FileCheck %s --check-prefix=BAD
// HIDDEN: vortex: error: CUDA_VISIBLE_DEVICES hides all the devices
// HIDDEN-NEXT: cudaErrorNoDevice:{{$}}
// BAD: vortex: error: VORTEX_DEVICES is '9', but must be a number from 1 to 8
// BAD-NEXT: cudaErrorNoDevice:{{$}}

#include <vortex2.h>

int main() {
  int count = 0;
  printf("%s:", cudaGetErrorName(cudaGetDeviceCount(&count)));
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp properties;
    vx_device_h handle;
    cudaGetDeviceProperties(&properties, device);
    printf(" %d", vx_device_open(device, &handle) == VX_SUCCESS ? properties.pciBusID : -1);
  }
  printf("%s\n", cudaSetDevice(count) == cudaSuccess ? " and more" : "");
}
