// A signal handler may call exit() wherever the signal finds the runtime.
// RUN: vxcc %s -o %t
// RUN: bash -c 'for delay in $(seq 500 97 4000); do timeout 60 "$0" $delay || exit 1; done' %t

#include <csignal>
#include <cstdlib>
#include <unistd.h>

__global__ void touch(int *cell) { *cell = 1; }

struct Cell {
  Cell() { cudaMalloc(&pointer, sizeof *pointer); }
  ~Cell() { cudaFree(pointer); }
  int *pointer = nullptr;
};

int main(int, char **arguments) {
  static const Cell cell;
  const auto work = [] {
    touch<<<1, 1>>>(cell.pointer);
    cudaDeviceSynchronize();
  };
  work();
  signal(SIGALRM, [](int) { exit(0); });
  ualarm(atoi(arguments[1]), 0);
  for (;;)
    work();
}
