// Each kind of fault gives its error, and what calls return afterwards. A fault spoils the process,
// so each has a child of its own.
#include "check.h"

#include <sys/wait.h>
#include <unistd.h>

__global__ void store(int *at) { *at = 1; }
__global__ void trap() { __trap(); }
__global__ void printThenStore(int *at) {
  printf("printed before the fault\n");
  *at = 1;
}
__device__ __noinline__ int descend(volatile int *parent, int depth) {
  volatile int frame[64];
  frame[depth % 64] = *parent;
  return depth == 0 ? 0 : descend(frame, depth - 1) + frame[1];
}
__global__ void recurse(int *out, int depth) { *out = descend(out, depth); }

template <class Body> void inChild(const char *what, Body body) {
  printf("-- %s\n", what);
  fflush(stdout);
  if (fork() == 0) {
    body();
    SHOW(cudaDeviceSynchronize());
    exit(0);
  }
  int status = 0;
  wait(&status);
  printf("exit status %d\n", status);
}

static void afterFault() {
  int *cell = zeros<int>(1), value;
  void *pointer;
  cudaStream_t stream;
  cudaDeviceProp properties;
  store<<<1, 1>>>(nullptr);
  SHOW(cudaGetLastError());
  CHECK(cudaLaunchHostFunc(0, [](void *) { printf("host function ran\n"); }, nullptr));
  SHOW(cudaMemcpy(&value, cell, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaMalloc(&pointer, 4));
  SHOW(cudaFree(cell));
  SHOW(cudaStreamCreate(&stream));
  SHOW(cudaGetDeviceCount(&value));
  SHOW(cudaGetDeviceProperties(&properties, 0));
  SHOW(cudaSetDevice(0));
  cudaGetLastError();
  store<<<1, 1>>>(cell);
  SHOW(cudaGetLastError());
}

int main() {
  inChild("null", afterFault);
  inChild("wild", [] { store<<<1, 1>>>(zeros<int>(1) + (1LL << 32)); });
  inChild("slight overrun", [] { store<<<1, 1>>>(zeros<int>(100) + 200); });
  inChild("host pointer", [] { store<<<1, 1>>>(new int); });
  inChild("misaligned", [] { store<<<1, 1>>>((int *)(zeros<char>(8) + 1)); });
  inChild("trap", [] { trap<<<1, 1>>>(); });
  inChild("printf", [] { printThenStore<<<1, 1>>>(nullptr); });
  inChild("stack overflow", [] { recurse<<<1, 1>>>(zeros<int>(1), 100000); });
  inChild("raised stack limit", [] {
    CHECK(cudaDeviceSetLimit(cudaLimitStackSize, 40000));
    recurse<<<1, 1>>>(zeros<int>(1), 100);
  });
  CHECK(cudaFree(nullptr));
  inChild("fork after first use", [] {});
}
