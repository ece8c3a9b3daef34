// flags: --default-stream per-thread
// Work goes on while the host does something else, and streams do not wait for each other.
#include "check.h"

#include <thread>

__global__ void waitFor(volatile int *flag, volatile int *started) {
  *started = 1;
  __threadfence_system();
  while (*flag == 0) {
  }
}
__global__ void add(int *sum, long long amount) { atomicAdd(sum, (int)amount); }

int main() {
  int *flags, *cells = zeros<int>(2);
  CHECK(cudaMallocHost(&flags, 3 * sizeof(int)));
  volatile int *flag = flags, *started = flags + 1;
  *flag = *started = 0;
  add<<<1, 1>>>(cells, 0);
  cudaEvent_t event;
  CHECK(cudaEventCreate(&event));
  CHECK(cudaDeviceSynchronize());

  waitFor<<<1, 1>>>(flag, started);
  CHECK(cudaEventRecord(event));
  while (*started == 0)
    std::this_thread::yield();
  SHOW(cudaStreamQuery(0));
  SHOW(cudaEventQuery(event));
  SHOW(cudaGetLastError());

  int pageable = 5;
  CHECK(cudaMemcpyAsync(cells, &pageable, sizeof(int), cudaMemcpyHostToDevice));
  pageable = -1;
  std::thread([&] {
    // Neither call would return if this thread's default stream were the main thread's.
    CHECK(cudaMemcpyAsync(flags + 2, cells + 1, sizeof(int), cudaMemcpyDeviceToHost));
    SHOW(cudaStreamSynchronize(0));
    *flag = 1;
  }).join();
  printf("the source was read during the call: %d\n", fetch(cells));

  cudaLaunchConfig_t config = {};
  config.gridDim = 3;
  config.blockDim = 2;
  CHECK(cudaLaunchKernelEx(&config, add, cells, 'a'));
  printf("converted argument: %d\n", fetch(cells));

  cudaMemPool_t pool;
  unsigned long long used;
  void *block;
  CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
  CHECK(cudaMallocAsync(&block, 4096, 0));
  CHECK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
  printf("pool holds %llu\n", used);
  CHECK(cudaFreeAsync(block, 0));
  CHECK(cudaStreamSynchronize(0));
  CHECK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
  printf("pool holds %llu\n", used);
}
