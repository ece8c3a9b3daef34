// What devices keep apart and what they share, also as the tools see it.
// RUN: vxcc %s -lcuda -o %t
// RUN: env VORTEX_DEVICES=3 %t | FileCheck %s
// RUN: env VORTEX_DEVICES=3 VORTEX_DRIVER=rtlsim %t | FileCheck %s
// RUN: env VORTEX_DEVICES=3 vxcheck --leaks %t | FileCheck %s
// RUN: env VORTEX_DEVICES=3 vxprof %t 2>&1 | FileCheck %s --check-prefix=PROFILE
// PROFILE: passBall

#include "../programs/check.h"

#include <cuda.h>
#include <thread>

__device__ int counter;

__global__ void count(int *total) { *total = ++counter; }

__global__ void add(int *cell, int value) { atomicAdd_system(cell, value); }

__global__ void passBall(volatile int *ball, int first) {
  for (int turn = first; turn < 10; turn += 2) {
    while (*ball != turn)
      continue;
    *ball = turn + 1;
  }
}

size_t freeBytes(int device) {
  size_t bytes, total;
  CHECK(cudaSetDevice(device));
  CHECK(cudaMemGetInfo(&bytes, &total));
  return bytes;
}

void keepApart(int *(&cells)[3]) {
  for (int device : {0, 1, 2, 1, 2, 2}) {
    CHECK(cudaSetDevice(device));
    count<<<1, 1>>>(cells[device]);
  }
  // Each copy waits for the device that has the memory.
  CHECK(cudaSetDevice(0));
  printf("counters %d %d %d\n", fetch(cells[0]), fetch(cells[1]), fetch(cells[2]));
  // CHECK: counters 1 2 3

  const size_t before[] = {freeBytes(0), freeBytes(1)};
  void *large;
  CHECK(cudaMalloc(&large, 1 << 20));
  printf("used %zu %zu\n", before[0] - freeBytes(0), before[1] - freeBytes(1));
  // CHECK-NEXT: used 0 1048576
  CHECK(cudaSetDevice(2));
  cudaPointerAttributes attributes;
  CHECK(cudaPointerGetAttributes(&attributes, large));
  CHECK(cudaFree(large));
  printf("it was on %d, which has it back: %d\n", attributes.device, freeBytes(1) == before[1]);
  // CHECK-NEXT: it was on 1, which has it back: 1

  std::thread([] {
    int device;
    CHECK(cudaGetDevice(&device));
    printf("a new thread starts on %d\n", device);
  }).join();
  // CHECK-NEXT: a new thread starts on 0
}

void refuseForeignStream(int *cell) {
  cudaStream_t stream;
  int device;
  CHECK(cudaSetDevice(1));
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaSetDevice(0));
  add<<<1, 1, 0, stream>>>(cell, 1);
  SHOW(cudaGetLastError());
  // CHECK-NEXT: cudaErrorInvalidResourceHandle
  CHECK(cudaStreamGetDevice(stream, &device));
  CHECK(cudaStreamDestroy(stream));
  printf("the stream was on %d\n", device);
  // CHECK-NEXT: the stream was on 1
}

void shareHostMemory() {
  int *managed, *pinned;
  static int registered;
  CHECK(cudaSetDevice(2));
  CHECK(cudaMallocManaged(&managed, sizeof(int)));
  CHECK(cudaMallocHost(&pinned, sizeof(int)));
  CHECK(cudaHostRegister(&registered, sizeof(int), 0));
  *managed = *pinned = 0;
  for (int device : {0, 1, 2}) {
    CHECK(cudaSetDevice(device));
    for (int *cell : {managed, pinned, &registered})
      add<<<1, 32>>>(cell, 1);
    CHECK(cudaDeviceSynchronize());
  }
  printf("host memory %d %d %d\n", *managed, *pinned, registered);
  // CHECK-NEXT: host memory 96 96 96

  // This waits for every device.
  CHECK(cudaSetDevice(0));
  add<<<1, 1>>>(&registered, 4);
  CHECK(cudaHostUnregister(&registered));
  printf("after unregistering %d\n", registered);
  // CHECK-NEXT: after unregistering 100
  CHECK(cudaFree(managed));
  CHECK(cudaFreeHost(pinned));
}

void usePeer(int *(&cells)[3]) {
  CHECK(cudaSetDevice(0));
  SHOW(cudaDeviceDisablePeerAccess(1));
  SHOW(cudaDeviceEnablePeerAccess(1, 0));
  SHOW(cudaDeviceEnablePeerAccess(1, 0));
  SHOW(cudaDeviceEnablePeerAccess(3, 0));
  // CHECK-NEXT: cudaErrorPeerAccessNotEnabled
  // CHECK-NEXT: cudaSuccess
  // CHECK-NEXT: cudaErrorPeerAccessAlreadyEnabled
  // CHECK-NEXT: cudaErrorInvalidDevice

  // Two kernels wait for each other.
  CHECK(cudaMemset(cells[1], 0, sizeof(int)));
  CHECK(cudaDeviceSynchronize());
  for (int device : {0, 1}) {
    CHECK(cudaSetDevice(device));
    passBall<<<1, 1>>>(cells[1], device);
  }
  CHECK(cudaSetDevice(0));
  CHECK(cudaMemcpyPeer(cells[2], 2, cells[1], 1, sizeof(int)));
  CHECK(cudaSetDevice(2));
  printf("passes %d\n", fetch(cells[2]));
  // CHECK-NEXT: passes 10

  cudaMemcpy3DPeerParms box{};
  box.srcPtr = make_cudaPitchedPtr(cells[2], sizeof(int), 1, 1);
  box.srcDevice = 2;
  box.dstPtr = make_cudaPitchedPtr(cells[0], sizeof(int), 1, 1);
  box.extent = make_cudaExtent(sizeof(int), 1, 1);
  CHECK(cudaMemcpy3DPeer(&box));
  printf("copied %d\n", fetch(cells[0]));
  // CHECK-NEXT: copied 10
}

void mapForAnother() {
  constexpr size_t kBytes = 2 << 20;
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, 1};
  properties.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_GENERIC;
  const CUmemAccessDesc access{{CU_MEM_LOCATION_TYPE_DEVICE, 2},
                               CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemGenericAllocationHandle memory;
  CUdeviceptr address;
  CHECK(cudaError_t(cuMemCreate(&memory, kBytes, &properties, 0)));
  CHECK(cudaError_t(cuMemAddressReserve(&address, kBytes, 0, 0, 0)));
  CHECK(cudaError_t(cuMemMap(address, kBytes, 0, memory, 0)));
  CHECK(cudaError_t(cuMemSetAccess(address, kBytes, &access, 1)));

  int *cell = reinterpret_cast<int *>(address);
  cudaPointerAttributes attributes;
  CHECK(cudaSetDevice(2));
  CHECK(cudaPointerGetAttributes(&attributes, cell));
  count<<<1, 1>>>(cell);
  printf("mapped from %d: %d\n", attributes.device, fetch(cell));
  // CHECK-NEXT: mapped from 1: 4
  CUmemAllocationProp granted{};
  CHECK(cudaError_t(cuMemGetAllocationPropertiesFromHandle(&granted, memory)));
  printf("compression %d\n", granted.allocFlags.compressionType);
  // CHECK-NEXT: compression 1
  CHECK(cudaError_t(cuMemUnmap(address, kBytes)));
  CHECK(cudaError_t(cuMemRelease(memory)));
}

int main() {
  int *cells[3];
  for (int device : {0, 1, 2}) {
    CHECK(cudaSetDevice(device));
    cells[device] = zeros<int>(1);
  }
  keepApart(cells);
  refuseForeignStream(cells[1]);
  shareHostMemory();
  usePeer(cells);
  mapForAnother();
  // The memory that the later devices still have is no leak.
  for (int device : {0, 1, 2}) {
    CHECK(cudaSetDevice(device));
    CHECK(cudaFree(cells[device]));
    CHECK(cudaDeviceReset());
  }
}
