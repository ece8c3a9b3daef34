// Every kind of atomic that has a software form, with lanes, warps and blocks in each other's way.
#include <cstdio>
#include <cuda_fp16.h>

constexpr int kThreads = 72;

struct Cells {
  float single;
  int counted;
  double twice;
  unsigned long long wide;
  unsigned wrapped;
  int mixed;
  __half half;
  unsigned short neighbour;
  int lock;
  int guarded;
};

__device__ __noinline__ void update(Cells *cells) {
  atomicAdd(&cells->single, 0.5f);
  atomicAdd(&cells->twice, 0.25);
  atomicMax(&cells->wide, 1ULL << 40 | threadIdx.x);
  atomicInc(&cells->wrapped, 9);
  if (threadIdx.x % 8 == 0)
    atomicAdd(&cells->half, __float2half(1));
  if (threadIdx.x % 16 == 0)
    atomicCAS(&cells->neighbour, 0, 7);

  // A swap must be atomic with the hardware's own additions to the same word.
  if (threadIdx.x % 8 != 0) {
    atomicAdd(&cells->mixed, 1);
  } else {
    for (int seen = 0, expected = -1; seen != expected;) {
      expected = seen;
      seen = atomicCAS(&cells->mixed, expected, expected + 1000);
    }
  }

  if (threadIdx.x % 24 == 0) {
    while (atomicExch(&cells->lock, 1) != 0) {
    }
    __threadfence();
    *(volatile int *)&cells->guarded = *(volatile int *)&cells->guarded + 1;
    __threadfence();
    *(volatile int *)&cells->lock = 0;
  }
}

/// The same function gets a pointer to shared memory from some lanes, and to global from others.
__global__ void everywhere(Cells *global, Cells *copies) {
  __shared__ Cells shared;
  if (threadIdx.x == 0)
    shared = {};
  __syncthreads();
  update(threadIdx.x % 2 ? global : &shared);
  update(threadIdx.x % 2 ? &shared : global);
  const int ticket = atomicAdd(&shared.counted, 1);
  atomicAdd(&global->counted, ticket);
  __syncthreads();
  if (threadIdx.x == 0)
    copies[blockIdx.x] = shared;
}

void print(const char *name, const Cells &cells) {
  printf("%s: %g %d %g %llx %u %d %g %u %d\n", name, cells.single, cells.counted, cells.twice,
         cells.wide, cells.wrapped, cells.mixed, __half2float(cells.half), cells.neighbour,
         cells.guarded);
}

int main() {
  Cells *cells;
  cudaMallocManaged(&cells, 3 * sizeof(Cells));
  cudaMemset(cells, 0, 3 * sizeof(Cells));
  everywhere<<<2, kThreads>>>(cells, cells + 1);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
  print("global", cells[0]);
  print("shared", cells[1]);
  print("shared", cells[2]);
}
