// How far outside a shared or a local array a read may go before it faults.
#include "check.h"

#include <sys/wait.h>
#include <unistd.h>

__global__ void readStatic(int index, int *out) {
  __shared__ volatile int cells[40];
  cells[threadIdx.x] = 1;
  *out = cells[index];
}

__global__ void readDynamic(int index, int *out) {
  extern __shared__ volatile int dynamicCells[];
  *out = dynamicCells[index];
}

__device__ __noinline__ int readOwn(int index) {
  volatile int cells[8];
  for (int i = 0; i < 8; ++i)
    cells[i] = i;
  return cells[index];
}

__global__ void readLocal(int index, int *out) { *out = readOwn(index); }

// The optimiser unrolls this, and then sees the read.
__global__ void weighByZero(int first, int *out) {
  int samples[4];
  for (int i = 0; i < 4; ++i)
    samples[i] = first + i;
  for (int i = 0; i < 4; ++i)
    *out += samples[i] + (i + 1 < 4) * samples[i + 1];
}

void run(const char *name, void (*kernel)(int, int *), int index, size_t sharedBytes = 0) {
  fflush(stdout);
  if (fork() == 0) {
    kernel<<<2, 32, sharedBytes>>>(index, zeros<int>(1));
    printf("%s %d: %s\n", name, index, cudaGetErrorName(cudaDeviceSynchronize()));
    exit(0);
  }
  wait(nullptr);
}

int main() {
  for (const int index : {40, 63, 64})
    run("static", readStatic, index);
  for (const int index : {31, 32})
    run("dynamic", readDynamic, index, 16);
  for (const int index : {8, 60, -1, -60})
    run("local", readLocal, index);

  int *sum = zeros<int>(1);
  weighByZero<<<1, 1>>>(10, sum);
  printf("sum %d\n", fetch(sum));
}
