// The grid's barrier, its misuse, and the group operations that end in an atomic.
// The program checks itself.
#include "Support.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

/// As much of cuda::atomic_ref as the groups use.
struct AtomicRef {
  int *cell;

  __device__ int load() const { return atomicAdd(cell, 0); }
  __device__ int fetch_add(int value) const { return atomicAdd(cell, value); }
  __device__ bool compare_exchange_weak(int &expected, int value) const {
    const int wanted = expected;
    expected = atomicCAS(cell, wanted, value);
    return expected == wanted;
  }
};

struct Totals {
  int sum, parity, handedOut, stale;
  int slots[512];
};

__global__ void cooperate(Totals *totals) {
  const cg::grid_group grid = cg::this_grid();
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  const int rank = grid.thread_rank();
  for (int round = 1; round <= 5; ++round) {
    cg::reduce_update_async(tile, AtomicRef{&totals->sum}, 1, cg::plus<int>());
    grid.barrier_wait(grid.barrier_arrive());
    if (totals->sum != round * int(grid.size()))
      atomicAdd(&totals->stale, 1);
    cg::sync(cg::thread_group(grid));
  }
  cg::reduce_update_async(tile, AtomicRef{&totals->parity}, rank * rank,
                          [](int a, int b) { return a ^ b; });
  const int count = rank % 3;
  const int first = cg::exclusive_scan_update(tile, AtomicRef{&totals->handedOut}, count);
  for (int i = 0; i < count; ++i)
    atomicAdd(&totals->slots[first + i], 1);
}

int main() {
  const dim3 blocks(2, 2), threads(16, 4);
  DeviceArray<Totals> onDevice(1);
  Totals *argument = onDevice.data();
  void *arguments[] = {&argument};
  check(cudaLaunchCooperativeKernel((void *)cooperate, blocks, threads, arguments));
  const Totals totals = onDevice.fetch()[0];

  int parity = 0, takenOnce = 0;
  for (int rank = 0; rank < 256; ++rank)
    parity ^= rank * rank;
  for (const int slot : totals.slots)
    takenOnce += slot == 1;
  printf("sum %d, seen too early %d times, parity %s\n", totals.sum, totals.stale,
         totals.parity == parity ? "right" : "wrong");
  printf("%d slots handed out, %d taken once\n", totals.handedOut, takenOnce);

  cooperate<<<blocks, threads>>>(argument);
  printf("plain launch: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
