// Streams and a host that are ordered in every way that CUDA has, and errors that are looked at.
#include "../Memory.h"

#include <cuda.h>

#include <atomic>
#include <thread>

#include <unistd.h>

__global__ void increment(int *x) { ++x[threadIdx.x]; }
__global__ void fill(int *x, int value) { x[threadIdx.x] = value; }
__global__ void count(int *total) { atomicAdd(total, 1); }
__global__ void countWithHost(int *total) { atomicAdd_system(total, 1); }

__global__ void produce(int *x, volatile int *flag) {
  *x = 7;
  __threadfence_system();
  *flag = 1;
}

__global__ void consume(int *x, volatile int *flag) {
  while (*flag == 0) {
  }
  *x += 1;
}

__managed__ int result;
__managed__ int hostsOwn;
__global__ void setResult() { result = 5; }

int *managed(size_t count) {
  int *memory = nullptr;
  cudaMallocManaged(&memory, count * sizeof(int));
  std::fill_n(memory, count, 0);
  return memory;
}

void orderByWaiting(cudaStream_t a, cudaStream_t b) {
  int *x = managed(32);
  cudaEvent_t event = nullptr;
  cudaEventCreate(&event);
  increment<<<1, 32, 0, a>>>(x);
  cudaEventRecord(event, a);
  cudaStreamWaitEvent(b, event);
  increment<<<1, 32, 0, b>>>(x);
  increment<<<1, 32>>>(x);
  increment<<<1, 32, 0, a>>>(x);
  while (cudaStreamQuery(a) == cudaErrorNotReady) {
  }
  ++x[0];
  increment<<<1, 32, 0, b>>>(x);
  cudaEventRecord(event, b);
  std::thread([&] { cudaEventSynchronize(event); }).join();
  ++x[0];

  static std::atomic<bool> isDone;
  increment<<<1, 32, 0, a>>>(x);
  cudaLaunchHostFunc(a, [](void *) { isDone = true; }, nullptr);
  while (!isDone) {
  }
  ++x[0];
  expect(x, 9);
}

void orderByFlags(cudaStream_t a, cudaStream_t b) {
  int *x = zeros(1), *flag = zeros(1);
  consume<<<1, 1, 0, b>>>(x, flag);
  produce<<<1, 1, 0, a>>>(x, flag);
  expect(x, 8);

  cudaMemset(flag, 0, sizeof(int));
  consume<<<1, 1, 0, b>>>(x, flag);
  cudaMemsetAsync(flag, 1, sizeof(int), a);
  expect(x, 9);

  int *shared = managed(1);
  volatile int *sharedFlag = managed(1);
  produce<<<1, 1, 0, a>>>(shared, sharedFlag);
  while (*sharedFlag == 0) {
  }
  ++*shared;
  expect(shared, 8);

  const auto word = reinterpret_cast<CUdeviceptr>(flag);
  cuStreamWaitValue32(b, word, 5, CU_STREAM_WAIT_VALUE_EQ);
  increment<<<1, 1, 0, b>>>(x);
  increment<<<1, 1, 0, a>>>(x);
  cuStreamWriteValue32(a, word, 5, 0);
  expect(x, 11);
}

void needNoOrder(cudaStream_t a, cudaStream_t b) {
  int *x = managed(64), *total = managed(1);
  increment<<<1, 31, 0, a>>>(x);
  increment<<<1, 31, 0, b>>>(x + 32);
  x[31] = 1;
  // A system call would fail on a page that is protected.
  int ends[2];
  if (pipe(ends) != 0 || write(ends[1], x + 63, sizeof(int)) != sizeof(int))
    std::exit(4);

  countWithHost<<<1, 32, 0, a>>>(total);
  __atomic_fetch_add(total, 1, __ATOMIC_RELAXED);
  count<<<1, 32, 0, b>>>(total);
  int *same = zeros(32);
  fill<<<1, 32, 0, a>>>(same, 3);
  fill<<<1, 32, 0, b>>>(same, 3);
  setResult<<<1, 1>>>();
  hostsOwn = 1;
  expect(total, 65);
}

void copyPartlyWritten() {
  int *x = uninitialised(64), copy[64];
  fill<<<1, 8>>>(x, 1);
  cudaMemcpy(copy, x, sizeof copy, cudaMemcpyDeviceToHost);
  cudaMemcpy(uninitialised(64), uninitialised(64), sizeof copy, cudaMemcpyDeviceToDevice);
}

[[gnu::noinline]] cudaError_t allocateTooMuch() {
  void *memory = nullptr;
  return cudaMalloc(&memory, size_t{1} << 50);
}

void lookAtErrors() {
  fill<<<1, 2048>>>(nullptr, 0);
  if (cudaGetLastError() != cudaErrorInvalidValue && cudaPeekAtLastError() != cudaSuccess)
    std::exit(5);
  cudaSetDevice(9);
  cudaGetLastError();
  if (allocateTooMuch() == cudaSuccess || cuMemFree(8) == CUDA_SUCCESS)
    std::exit(6);
  std::puts(cudaGetErrorName(cudaSetDevice(9)));
}

int main() {
  cudaStream_t a = newStream(), b = newStream();
  orderByWaiting(a, b);
  orderByFlags(a, b);
  needNoOrder(a, b);
  copyPartlyWritten();
  lookAtErrors();
}
