// Variables that only the host pass knows to be wanted, and the spaces that variables lie in.
#include <cuda/barrier>

#include <cstdio>

struct Entry {
  const char *name;
  short weight;
};

__device__ const Entry kEntries[] = {{"first", 1}, {"second", 2}};
__device__ const int kUnusedByKernels[] = {5, 6};
extern __device__ const int kExported[] = {7, 8};
static __device__ int unusedCounter = 9;
namespace {
__device__ int hidden = 1;
}
__constant__ char flags[3];
__constant__ double scales[2];

__host__ __device__ int weightOf(int index) { return kEntries[index].weight; }

__device__ void classify(const char *name, const void *pointer) {
  printf("%s: global %u, constant %u, shared %u, local %u\n", name, __isGlobal(pointer),
         __isConstant(pointer), __isShared(pointer), __isLocal(pointer));
}

__global__ void show(int index, const __grid_constant__ int2 pair) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  init(&barrier, 1);
  barrier.arrive_and_wait();
  printf("device: %s %d %d %d\n", kEntries[index].name, weightOf(index), kExported[index], hidden);

  const void *pointers[] = {&flags[2], scales, kEntries, &hidden, &barrier, &index};
  const char *names[] = {"flags", "scales", "const", "hidden", "barrier", "index"};
  for (int i = index - 1; i < 6; ++i)
    classify(names[i], pointers[i]);

  printf("grid constant: %u %u\n", __isGridConstant(&pair.y), __isGridConstant(scales));

  unsigned address;
  asm("cvt.u32.u64 %0, %1;" : "=r"(address) : "l"(__cvta_generic_to_constant(scales)));
  double second;
  asm("ld.const.f64 %0, [%1 + 8];" : "=d"(second) : "l"(size_t(address)));
  printf("ld.const: %g\n", second);
}

template <class T> void showFirstWord(const char *name, const T &symbol) {
  int word = 0;
  const cudaError_t error = cudaMemcpyFromSymbol(&word, symbol, sizeof word);
  printf("%s: %s, %d\n", name, cudaGetErrorName(error), word);
}

int main(int count, char **) {
  printf("host: %d\n", weightOf(count));
  showFirstWord("unused by kernels", kUnusedByKernels);
  showFirstWord("exported", kExported);
#ifndef __CUDA_ARCH__
  showFirstWord("unused counter", unusedCounter);
  const int two = 2;
  cudaMemcpyToSymbol(hidden, &two, sizeof two);
#endif
  const double values[] = {0.5, 0.25};
  cudaMemcpyToSymbol(scales, values, sizeof values);
  show<<<1, 1>>>(count, {});
  return cudaDeviceSynchronize();
}
