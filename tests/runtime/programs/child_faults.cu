// flags: -rdc=true
// A fault in a child is the parent's, and what was to follow does not run. A GPU cannot be reset
// after a fault, so each case has a process of its own.
#include <cassert>
#include <cstdio>

#include <sys/wait.h>
#include <unistd.h>

enum Kind { None, Store, Assertion, Trap, InParent };

__global__ void fail(Kind kind, int *nowhere) {
  if (kind == Store)
    *nowhere = 1;
  assert(kind != Assertion);
  if (kind == Trap)
    __trap();
}

__global__ void mark(int *flag) { *flag = 1; }

__global__ void middle(Kind kind) { fail<<<1, 1>>>(kind, nullptr); }

__global__ void parent(Kind kind, int *flag) {
  middle<<<1, 1>>>(kind);
  mark<<<1, 1, 0, cudaStreamTailLaunch>>>(flag);
  if (kind == InParent)
    __trap();
}

int main() {
  for (const Kind kind : {None, Store, Assertion, Trap, InParent}) {
    if (fork() != 0) {
      wait(nullptr);
      continue;
    }
    int *flag;
    cudaMallocHost(&flag, sizeof(int));
    *flag = 0;
    parent<<<1, 1>>>(kind, flag);
    const cudaError_t error = cudaDeviceSynchronize();
    printf("%s, the tail ran: %d\n", cudaGetErrorName(error), *flag);
    break;
  }
}
