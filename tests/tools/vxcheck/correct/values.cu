// Accesses that look like faults to a simple checker, and are none.
// options: --leaks
#include "../Memory.h"

#include <cuda_fp16.h>

struct Padded {
  char tag;
  double weight;
  short count;
};

struct alignas(16) Wide {
  float x;
};

struct Flags {
  unsigned low : 3;
  unsigned high : 9;
};

__global__ void makeRecords(Padded *records, Wide *wides, Flags *flags) {
  records[threadIdx.x].tag = 'a';
  records[threadIdx.x].weight = threadIdx.x;
  records[threadIdx.x].count = 2;
  wides[threadIdx.x].x = 1;
  flags[threadIdx.x].low = 5;
}

template <class T> __global__ void reverse(T *records) {
  __shared__ T tile[64];
  tile[threadIdx.x] = records[threadIdx.x];
  __syncthreads();
  records[threadIdx.x] = tile[63 - threadIdx.x];
}

__global__ void useRecords(const Padded *records, const Wide *wides, const Flags *flags, int *out) {
  Padded record = records[threadIdx.x];
  out[threadIdx.x] = record.weight * record.count + wides[threadIdx.x].x + flags[threadIdx.x].low;
}

// The threads beyond the edge compute on whatever the tile holds, and keep nothing.
__global__ void partialTile(const float *in, int *out, int n) {
  __shared__ float tile[64];
  if (threadIdx.x < n)
    tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  float next = tile[(threadIdx.x + 1) % 64];
  float value = tile[threadIdx.x] * 2 + (threadIdx.x + 1 < n ? next : 0);
  __syncthreads();
  if (threadIdx.x < n)
    out[threadIdx.x] = value;
}

// The optimiser has every thread load the total ahead of the loop.
__global__ void oneThreadSums(const int *in, int *out, int n) {
  __shared__ int total;
  if (threadIdx.x == 0)
    total = 0;
  for (int i = 0; i < n; ++i)
    if (threadIdx.x == i / 64)
      total += in[i];
  __syncthreads();
  out[threadIdx.x] = total;
}

// Here too, and each thread even computes with it.
__global__ void oneThreadReads(int *out, int n) {
  __shared__ int scale;
  if (threadIdx.x == 0)
    scale = n;
  int sum = 0;
  for (int i = 0; i < n; ++i)
    sum += threadIdx.x == i / 64 ? scale * i + 1 : i;
  out[threadIdx.x] = sum;
}

// The branch becomes a select.
__global__ void oneThreadSelects(int *out, int writer) {
  __shared__ int pivot;
  if (threadIdx.x == writer)
    pivot = out[writer];
  __syncwarp();
  out[threadIdx.x] = threadIdx.x < 32 ? pivot : 1;
}

__global__ void anyOdd(const int *in, int *found) {
  if (in[blockIdx.x * blockDim.x + threadIdx.x] % 2 != 0)
    *found = 1;
}

// The atomics work on whole words, of which others own the rest, and one reaches past the end.
__global__ void neighbours(__half *halves, char *bytes) {
  bytes[blockIdx.x * blockDim.x + threadIdx.x] = 1;
  if (blockIdx.x == 1 && threadIdx.x == 0)
    halves[1] = 3.0f;
  atomicAdd(&halves[threadIdx.x % 2 * 2], __half(1.0f));
}

__global__ void reuseHeap(int *out) {
  for (int round = 1; round < 4; ++round) {
    int *list = new int[round];
    for (int i = 0; i < round; ++i)
      list[i] = i;
    atomicAdd(out, list[round - 1]);
    delete[] list;
  }
}

__device__ __noinline__ int sumOf(const int *values, int count) {
  return count == 0 ? 0 : values[0] + sumOf(values + 1, count - 1);
}

__global__ void localArray(int *out, int count) {
  int values[16];
  for (int i = 0; i < count; ++i)
    values[i] = i + threadIdx.x;
  out[threadIdx.x] = sumOf(values, count);
}

__global__ void addOne(int *x) { x[threadIdx.x] += 1; }

int main() {
  int *out = zeros(64);
  int *in = counting(256);
  auto *records = uninitialised<Padded>(64);
  auto *wides = uninitialised<Wide>(64);
  auto *flags = uninitialised<Flags>(64);
  makeRecords<<<1, 64>>>(records, wides, flags);
  reverse<<<1, 64>>>(records);
  reverse<<<1, 64>>>(wides);
  reverse<<<1, 64>>>(flags);
  useRecords<<<1, 64>>>(records, wides, flags, out);
  expect(out, 132);

  float *floats = counting<float>(50);
  partialTile<<<1, 64>>>(floats, out, 50);
  expect(out + 49, 98);
  oneThreadSums<<<1, 64>>>(in, out, 10);
  expect(out + 63, 45);
  oneThreadReads<<<1, 64>>>(out, 10);
  expect(out, 460);
  oneThreadSelects<<<1, 64>>>(out, 0);
  expect(out + 31, 460);
  anyOdd<<<4, 64>>>(in, out);
  expect(out, 1);

  auto *halves = zeros<__half>(3);
  char *bytes = uninitialised<char>(66);
  neighbours<<<2, 33>>>(halves, bytes);
  reuseHeap<<<2, 40>>>(out);
  expect(out, 241);
  localArray<<<1, 64>>>(out, 10);
  expect(out + 1, 55);

  int *managed, *pinned;
  cudaMallocManaged(&managed, 1 << 20);
  cudaMallocHost(&pinned, 32 * sizeof(int));
  for (int i = 0; i < 32; ++i)
    managed[5000 + i] = pinned[i] = 0;
  addOne<<<1, 32>>>(managed + 5000);
  addOne<<<1, 32>>>(pinned);
  expect(managed + 5000, 1);

  cudaFreeHost(pinned);
  for (void *memory :
       std::vector<void *>{out, in, records, wides, flags, floats, halves, bytes, managed})
    cudaFree(memory);
}
