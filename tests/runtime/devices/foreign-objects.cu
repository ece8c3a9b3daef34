// A stream of one device, in calls that also name a pool, memory, an array or a graph of another.
// RUN: vxcc %s -o %t
// RUN: env VORTEX_DEVICES=2 %t | FileCheck %s
// RUN: env VORTEX_DEVICES=2 vxcheck %t | FileCheck %s

#include "../programs/check.h"

#include <cstdint>

__device__ int counter;

__global__ void count(int *total) { *total = 10 * *total + ++counter; }

uint64_t usedBytes(cudaMemPool_t pool) {
  uint64_t bytes;
  CHECK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
  return bytes;
}

void usePool(cudaStream_t stream) {
  cudaMemPool_t pool;
  void *memory;
  cudaPointerAttributes attributes;
  CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
  CHECK(cudaMallocFromPoolAsync(&memory, 512, pool, stream));
  CHECK(cudaPointerGetAttributes(&attributes, memory));
  printf("on device %d, with %d used\n", attributes.device, int(usedBytes(pool)));
  CHECK(cudaFreeAsync(memory, stream));
  CHECK(cudaStreamSynchronize(stream));
  printf("then %d\n", int(usedBytes(pool)));
  SHOW(cudaFreeAsync(memory, stream));
  cudaGetLastError();
}

void copyArrays(cudaStream_t stream) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaArray_t arrays[2];
  for (int device : {1, 0}) {
    CHECK(cudaSetDevice(device));
    CHECK(cudaMallocArray(&arrays[device], &format, 1, 1));
  }
  int value = 42;
  CHECK(cudaMemcpy2DToArrayAsync(arrays[0], 0, 0, &value, 4, 4, 1, cudaMemcpyDefault, stream));
  cudaMemcpy3DPeerParms box{};
  box.srcArray = arrays[0];
  box.dstArray = arrays[1];
  box.dstDevice = 1;
  box.extent = make_cudaExtent(1, 1, 1);
  CHECK(cudaMemcpy3DPeerAsync(&box, stream));
  CHECK(cudaStreamSynchronize(stream));
  value = 0;
  CHECK(cudaMemcpy2DFromArray(&value, 4, arrays[1], 0, 0, 4, 1, cudaMemcpyDefault));
  printf("copied %d\n", value);
}

void launchGraph(cudaStream_t stream) {
  int *total;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  CHECK(cudaMallocManaged(&total, sizeof(int)));
  *total = 0;
  CHECK(cudaSetDevice(0));
  CHECK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  count<<<1, 1, 0, cudaStreamPerThread>>>(total);
  CHECK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  CHECK(cudaGraphInstantiate(&exec, graph));

  // Each device counts by itself.
  CHECK(cudaSetDevice(1));
  for (int round = 0; round < 2; ++round) {
    count<<<1, 1, 0, stream>>>(total);
    CHECK(cudaGraphLaunch(exec, stream));
  }
  CHECK(cudaStreamSynchronize(stream));
  printf("counts %d\n", *total);
}

int main() {
  cudaStream_t stream;
  CHECK(cudaSetDevice(1));
  CHECK(cudaStreamCreate(&stream));
  usePool(stream);
  // CHECK: on device 0, with 512 used
  // CHECK-NEXT: then 0
  // CHECK-NEXT: cudaErrorInvalidValue
  copyArrays(stream);
  // CHECK-NEXT: copied 42
  launchGraph(stream);
  // CHECK-NEXT: counts 1122
}
