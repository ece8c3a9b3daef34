// flags: -rdc=true
// Recursion through launches, in two of the host's streams at once.
#include <algorithm>
#include <cstdio>
#include <vector>

constexpr int kLeaf = 32;
__device__ int launches, deepest, failures;

__global__ void rankSort(unsigned *keys, int count) {
  const unsigned key = keys[threadIdx.x];
  int rank = 0;
  for (int other = 0; other < count; ++other)
    rank += keys[other] < key || (keys[other] == key && other < threadIdx.x);
  __syncthreads();
  keys[rank] = key;
}

__global__ void quicksort(unsigned *keys, int count, int depth);

__device__ void sortPart(unsigned *keys, int count, int depth) {
  if (count < 2)
    return;
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  if (count <= kLeaf)
    rankSort<<<1, count, 0, stream>>>(keys, count);
  else
    quicksort<<<1, 1, 0, stream>>>(keys, count, depth + 1);
  cudaStreamDestroy(stream);
  atomicAdd(&launches, 1);
  atomicAdd(&failures, cudaGetLastError() != cudaSuccess);
}

__global__ void quicksort(unsigned *keys, int count, int depth) {
  atomicMax(&deepest, depth);
  const unsigned pivot = keys[count / 2];
  int left = 0, right = count - 1;
  while (left <= right) {
    while (keys[left] < pivot)
      ++left;
    while (keys[right] > pivot)
      --right;
    if (left <= right) {
      const unsigned key = keys[left];
      keys[left++] = keys[right];
      keys[right--] = key;
    }
  }
  sortPart(keys, right + 1, depth);
  sortPart(keys + left, count - left, depth);
}

int main() {
  constexpr int kCount = 1500;
  std::vector<unsigned> keys(2 * kCount), sorted(keys.size());
  unsigned state = 1;
  for (unsigned &key : keys)
    key = (state = state * 1664525 + 1013904223) >> 20;

  unsigned *onDevice;
  cudaMalloc(&onDevice, keys.size() * sizeof(unsigned));
  cudaMemcpy(onDevice, keys.data(), keys.size() * sizeof(unsigned), cudaMemcpyHostToDevice);
  for (int half = 0; half < 2; ++half) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    quicksort<<<1, 1, 0, stream>>>(onDevice + half * kCount, kCount, 0);
    cudaStreamDestroy(stream);
    std::sort(keys.begin() + half * kCount, keys.begin() + (half + 1) * kCount);
  }
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  cudaMemcpy(sorted.data(), onDevice, keys.size() * sizeof(unsigned), cudaMemcpyDeviceToHost);
  cudaFree(onDevice);

  int counts[3];
  cudaMemcpyFromSymbol(&counts[0], launches, sizeof(int));
  cudaMemcpyFromSymbol(&counts[1], deepest, sizeof(int));
  cudaMemcpyFromSymbol(&counts[2], failures, sizeof(int));
  printf("sorted %d, launches %d, depth %d, failures %d\n", keys == sorted, counts[0], counts[1],
         counts[2]);
}
