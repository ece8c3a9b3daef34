// flags: -lcuda
// What two contexts on one device can do with each other's objects, and what goes with a context.
#include "check.h"

#include <cuda.h>
#include <thread>

#define DRIVER(call) showDriver(#call, call)

void showDriver(const char *text, CUresult result) {
  const char *name = nullptr;
  cuGetErrorName(result, &name);
  printf("%s: %s\n", text, name);
}

__device__ int variable;

__global__ void store(int *cell, int value) { *cell = value; }

bool isPrimaryActive() {
  unsigned flags;
  int isActive;
  cuDevicePrimaryCtxGetState(0, &flags, &isActive);
  return isActive;
}

void usePrimary() {
  int count;
  cudaDeviceProp properties;
  CHECK(cudaGetDeviceCount(&count));
  CHECK(cudaGetDeviceProperties(&properties, 0));
  printf("active after queries: %d\n", isPrimaryActive());
  CUcontext primary;
  DRIVER(cuDevicePrimaryCtxRetain(&primary, 0));
  printf("active when retained: %d\n", isPrimaryActive());
  DRIVER(cuCtxDestroy(primary));
  DRIVER(cuDevicePrimaryCtxRelease(0));
  printf("active when released: %d\n", isPrimaryActive());
  DRIVER(cuDevicePrimaryCtxRelease(0));
  CHECK(cudaFree(nullptr));
  DRIVER(cuDevicePrimaryCtxRetain(&primary, 0));
  DRIVER(cuDevicePrimaryCtxRelease(0));
  printf("active while the runtime uses it: %d\n", isPrimaryActive());
}

int main() {
  usePrimary();

  CUcontext other, own, answer;
  cudaStream_t otherStream;
  cudaEvent_t otherEvent, ownEvent;
  cuCtxCreate(&other, nullptr, 0, 0);
  int *otherCell = zeros<int>(1);
  int *freedCell = zeros<int>(1);
  CHECK(cudaStreamCreate(&otherStream));
  CHECK(cudaEventCreate(&otherEvent));
  store<<<1, 1, 0, otherStream>>>(otherCell, 7);

  cuCtxCreate(&own, nullptr, 0, 0);
  int *ownCell = zeros<int>(1);
  CHECK(cudaEventCreate(&ownEvent));
  CHECK(cudaDeviceSynchronize());
  SHOW(cudaEventRecord(otherEvent, otherStream));
  SHOW(cudaEventRecord(ownEvent, otherStream));
  SHOW(cudaEventRecord(otherEvent));
  SHOW(cudaEventRecord(ownEvent));
  SHOW(cudaStreamWaitEvent(0, otherEvent));
  SHOW(cudaStreamWaitEvent(otherStream, ownEvent));
  SHOW(cudaEventSynchronize(otherEvent));
  SHOW(cudaMemcpyAsync(ownCell, otherCell, sizeof(int), cudaMemcpyDefault, otherStream));
  SHOW(cudaStreamSynchronize(otherStream));
  printf("copied: %d\n", fetch(ownCell));
  float ms;
  SHOW(cudaEventElapsedTime(&ms, otherEvent, ownEvent));
  SHOW(cudaEventElapsedTime(&ms, otherEvent, otherEvent));
  cudaGetLastError();
  store<<<1, 1, 0, otherStream>>>(otherCell, 8);
  SHOW(cudaGetLastError());

  const int five = 5;
  int value = -1;
  SHOW(cudaMemcpyToSymbolAsync(variable, &five, sizeof five, 0, cudaMemcpyHostToDevice,
                               otherStream));
  CHECK(cudaStreamSynchronize(otherStream));
  CHECK(cudaMemcpyFromSymbol(&value, variable, sizeof value));
  printf("the current context's variable: %d\n", value);

  cuStreamGetCtx(otherStream, &answer);
  printf("the stream is the other's: %d\n", answer == other);
  cuPointerGetAttribute(&answer, CU_POINTER_ATTRIBUTE_CONTEXT, CUdeviceptr(otherCell));
  printf("the memory is the other's: %d\n", answer == other);
  DRIVER(cuMemcpyPeer(CUdeviceptr(otherCell), other, CUdeviceptr(ownCell), own, sizeof(int)));
  DRIVER(cuCtxEnablePeerAccess(own, 0));
  DRIVER(cuCtxDisablePeerAccess(other));
  SHOW(cudaFree(freedCell));
  SHOW(cudaEventDestroy(otherEvent));
  SHOW(cudaStreamDestroy(otherStream));

  DRIVER(cuCtxDestroy(other));
  cudaPointerAttributes attributes;
  CHECK(cudaPointerGetAttributes(&attributes, otherCell));
  printf("its memory is gone: %d\n", attributes.type == cudaMemoryTypeUnregistered);
  printf("ours is not: %d\n", fetch(ownCell));
  CHECK(cudaDeviceReset());
  printf("nor after the primary context's reset: %d\n", fetch(ownCell));

  std::thread([&] { DRIVER(cuCtxDestroy(own)); }).join();
  CUdeviceptr memory;
  DRIVER(cuMemAlloc(&memory, 4));
  DRIVER(cuCtxPushCurrent(nullptr));
  DRIVER(cuCtxDestroy(nullptr));

  int device = -1;
  char busId[16];
  CHECK(cudaSetDevice(0));
  CHECK(cudaDeviceGetPCIBusId(busId, sizeof busId, 0));
  SHOW(cudaDeviceGetByPCIBusId(&device, busId));
  printf("device %d\n", device);
  SHOW(cudaDeviceGetByPCIBusId(&device, "0007:fe:1f.0"));
  SHOW(cudaDeviceGetByPCIBusId(&device, "nonsense"));
}
