// The result of calls that are wrong, or only look it.
#include "check.h"

__device__ int table[4];
__global__ void __launch_bounds__(64) bounded() {}
__global__ void holdsShared(int *out) {
  __shared__ int cells[8192];
  cells[threadIdx.x] = 1;
  __syncthreads();
  *out = cells[*out];
}

static void memory() {
  int host[8] = {}, other[8];
  int *device = zeros<int>(8), *second = zeros<int>(8), *pinned;
  void *pointer = host;
  CHECK(cudaMallocHost(&pinned, 32));
  SHOW(cudaMalloc(&pointer, 0));
  printf("gives null: %d\n", !pointer);
  SHOW(cudaMallocManaged(&pointer, 0));
  SHOW(cudaMallocManaged(&pointer, 8, 0));
  SHOW(cudaHostAlloc(&pointer, 8, 64));
  SHOW(cudaMalloc(nullptr, 8));
  SHOW(cudaFree(device + 1));
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFreeHost(host));
  SHOW(cudaMemcpy(device, host, 36, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, device + 4, 20, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, device, 32, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 32, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, host, 32, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(host, device, 32, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device, second, 32, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, second, 32, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, host, 32, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(other, host, 32, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(other, host, 32, cudaMemcpyDefault));
  SHOW(cudaMemcpy(pinned, host, 32, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(host, 4, device, 4, 8, 1, cudaMemcpyDeviceToHost));
  SHOW(cudaMemset(host, 0, 4));
  SHOW(cudaMemset(pinned, 0, 4));
  SHOW(cudaMemset(device, 0, 33));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaMemset2D(device, 4, 0, 8, 2));
  SHOW(cudaMemcpyToSymbol(host, host, 4));
  SHOW(cudaMemcpyToSymbol("table", host, 4));
  SHOW(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyToSymbol(table, device, 4));
  SHOW(cudaHostGetDevicePointer(&pointer, host, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostRegister(host, sizeof host, 0));
  SHOW(cudaHostRegister(host + 1, 4, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostRegister(pinned, 4, 0));
  SHOW(cudaMemset(device, 0, 32));
  SHOW(cudaFreeAsync(device, 0));
  SHOW(cudaFreeAsync(host, 0));
}

static void streamsAndEvents() {
  cudaStream_t stream;
  cudaEvent_t never;
  float ms;
  int priority;
  SHOW(cudaStreamCreateWithFlags(&stream, 2));
  SHOW(cudaStreamDestroy(0));
  CHECK(cudaStreamCreateWithPriority(&stream, 0, -100));
  CHECK(cudaStreamGetPriority(stream, &priority));
  printf("priority %d\n", priority);
  SHOW(cudaEventCreateWithFlags(&never, 8));
  CHECK(cudaEventCreate(&never));
  SHOW(cudaEventQuery(never));
  SHOW(cudaEventSynchronize(never));
  SHOW(cudaStreamWaitEvent(stream, never));
  SHOW(cudaEventElapsedTime(&ms, never, never));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaEventDestroy(nullptr));
}

static void kernels() {
  cudaGetLastError();
  bounded<<<1, 65>>>();
  SHOW(cudaGetLastError());
  holdsShared<<<1, 32, 16385>>>(nullptr);
  SHOW(cudaGetLastError());
  SHOW(cudaFuncSetAttribute(holdsShared, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  SHOW(cudaLaunchKernel((void *)kernels, 1, 1, nullptr));
  SHOW(cudaLaunchCooperativeKernel(bounded, 1 << 20, 64, nullptr));
  cudaFuncAttributes attributes;
  CHECK(cudaFuncGetAttributes(&attributes, holdsShared));
  printf("static %zu, dynamic up to %d\n", attributes.sharedSizeBytes,
         attributes.maxDynamicSharedSizeBytes);
  CHECK(cudaFuncGetAttributes(&attributes, bounded));
  printf("at most %d threads\n", attributes.maxThreadsPerBlock);
}

static void device() {
  size_t size;
  int value;
  for (cudaLimit limit : {cudaLimitStackSize, cudaLimitMallocHeapSize}) {
    CHECK(cudaDeviceGetLimit(&size, limit));
    printf("limit %d is %zu\n", limit, size);
  }
  SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 30));
  SHOW(cudaDeviceGetAttribute(&value, cudaDeviceAttr(0), 0));
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
  SHOW(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
  SHOW(cudaSetDeviceFlags(cudaDeviceMapHost));
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  cudaPointerAttributes attributes;
  CHECK(cudaPointerGetAttributes(&attributes, &value));
  printf("unregistered: device %d, pointers %d %d\n", attributes.device, !!attributes.devicePointer,
         !!attributes.hostPointer);
}

int main() {
  memory();
  streamsAndEvents();
  kernels();
  device();
}
