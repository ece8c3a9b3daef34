// A seed changes the order of warps and blocks, and gives the same one again.
//
// RUN: vxcc -lineinfo %s -o %t
// RUN: vxcheck %t 2>&1 | FileCheck --check-prefix=PLAIN %s
// RUN: vxcheck --seed=1 %t > %t.1 2> %t.err
// RUN: FileCheck --check-prefix=SEED %s < %t.err
// RUN: vxcheck --seed 1 %t | diff - %t.1
// RUN: vxcheck --seed=2 %t > %t.2
// RUN: not diff %t.1 %t.2
// RUN: FileCheck --check-prefix=SHUFFLED %s < %t.1
// RUN: vxcheck --shuffle %t 2>&1 | FileCheck --check-prefix=ANY %s
//
// PLAIN:    blocks in order: 1, warps in order: 1
// SEED:     vxcheck: no findings in 1 launch; --seed=1 repeats this order
// SHUFFLED: blocks in order: 0, warps in order: 0
// ANY:      --seed={{[0-9]+}} repeats this order
#include "../Memory.h"

#include <algorithm>

constexpr int kBlocks = 16, kWarps = 8;

__global__ void enrol(int *next, int *tickets) {
  if (threadIdx.x % 32 == 0)
    tickets[blockIdx.x * kWarps + threadIdx.x / 32] = atomicAdd(next, 1);
}

int main() {
  int *tickets = zeros(kBlocks * kWarps);
  enrol<<<kBlocks, 32 * kWarps>>>(zeros(1), tickets);
  int host[kBlocks][kWarps];
  cudaMemcpy(host, tickets, sizeof host, cudaMemcpyDefault);
  const auto byFirst = [](const auto &a, const auto &b) { return a[0] < b[0]; };
  std::printf("blocks in order: %d, warps in order: %d\n",
              std::is_sorted(host, host + kBlocks, byFirst),
              std::is_sorted(host[0], host[0] + kWarps));
  for (const auto &block : host)
    std::printf("%d\n", block[0]);
}
