// Warp functions under masks that differ from lane to lane, reducing barriers, and cooperative
// groups.
#include "Digest.h"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;

__global__ void warps(DigestRow *rows) {
  Digest digest(rows);
  const int v = digest.random(0), few = digest.random(1) % (1 + threadIdx.x / 32),
            lane = digest.random(2) % 64;
  const unsigned u = v, width = 1 << blockIdx.x % 6;
  DIGEST(__shfl_sync(~0U, v, lane, width)), DIGEST(__shfl_up_sync(~0U, v, lane / 8, width));
  DIGEST(__shfl_down_sync(~0U, v, lane / 8, width)),
      DIGEST(__shfl_xor_sync(~0U, v * 0.1, lane / 2, width));
  const unsigned mask = __match_any_sync(~0U, few);
  DIGEST(mask), DIGEST(__ballot_sync(mask, v & 4)), DIGEST(!!__any_sync(mask, v % 7 == 0));
  DIGEST(!!__all_sync(mask, v % 7)), DIGEST(!!__uni_sync(mask, v % 9 == 0));
  DIGEST(__match_any_sync(mask, v % 3 * 1e100));
  int agree;
  DIGEST(__match_all_sync(mask, v % 9 == 0, &agree)), DIGEST(!!agree);
  DIGEST(__reduce_add_sync(mask, v)), DIGEST(__reduce_min_sync(mask, v)),
      DIGEST(__reduce_max_sync(mask, v));
  DIGEST(__reduce_min_sync(mask, u)), DIGEST(__reduce_max_sync(mask, u)),
      DIGEST(__reduce_xor_sync(mask, u));
  DIGEST(__reduce_and_sync(mask, u | u * 3)), DIGEST(__reduce_or_sync(mask, u & u * 3));
}

__global__ void barriersAfterExits(DigestRow *rows) {
  Digest digest(rows);
  if (threadIdx.x / 32 % 4 == blockIdx.x % 4 && blockIdx.x > 0)
    return;
  const unsigned v = digest.random(0);
  const int first = __syncthreads_count(v % 2), second = __syncthreads_count(v % 5);
  DIGEST(first), DIGEST(second), DIGEST(!!__syncthreads_or(v % 300 == 0)),
      DIGEST(!!__syncthreads_and(v % 300));
}

template <class Group> __device__ void anyPartition(Digest &digest, const Group &group) {
  const int v = digest.random(0) % 1000;
  DIGEST(unsigned(group.size())), DIGEST(unsigned(group.thread_rank())),
      DIGEST(group.shfl(v, group.size() / 2));
  DIGEST(!!group.any(v < 20)), DIGEST(!!group.all(v > 20));
  DIGEST(cg::reduce(group, v, cg::plus<int>())),
      DIGEST(cg::reduce(group, v * 0.5, cg::less<double>()));
  DIGEST(cg::reduce(group, v, [](int a, int b) { return a ^ b; }));
  DIGEST(cg::inclusive_scan(group, v)), DIGEST(cg::exclusive_scan(group, v));
  DIGEST(cg::inclusive_scan(group, v, cg::greater<int>()));
  DIGEST(cg::invoke_one_broadcast(group, [](int x) { return x + 1; }, 41));
}

template <class Group> __device__ void withinWarp(Digest &digest, const Group &group) {
  const int v = digest.random(0) % 1000;
  anyPartition(digest, group);
  DIGEST(group.shfl(make_float3(1, 2, v), digest.random(1) % group.size()).z);
  DIGEST(group.shfl_up(v, 2)), DIGEST(group.shfl_down(v, 3)), DIGEST(group.ballot(v % 2)),
      DIGEST(group.match_any(v % 3));
}

__device__ __noinline__ int rotate(cg::thread_group group, int *slots, int value) {
  slots[group.thread_rank()] = value;
  group.sync();
  value = slots[(group.thread_rank() + 1) % group.size()];
  cg::sync(group);
  return value;
}

__global__ void groups(DigestRow *rows) {
  Digest digest(rows);
  __shared__ int slots[kDigestBlockThreads];
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  const auto four = cg::tiled_partition<4>(warp);
  const int v = digest.random(0) % 1000;
  withinWarp(digest, warp), withinWarp(digest, four);
  DIGEST(four.shfl_xor(v, 3)), DIGEST(four.meta_group_rank()), DIGEST(four.meta_group_size());
  DIGEST(cg::reduce(warp, v / 7.0F, cg::plus<float>()));

  const cg::coalesced_group labelled = cg::labeled_partition(warp, int(digest.random(2) % 3));
  withinWarp(digest, labelled);
  DIGEST(labelled.meta_group_rank()), DIGEST(labelled.meta_group_size());
  const cg::coalesced_group side = cg::binary_partition(four, v % 3 == 0);
  DIGEST(side.size()), DIGEST(side.meta_group_rank()), DIGEST(side.meta_group_size());
  const cg::coalesced_group part = cg::tiled_partition(labelled, 4);
  DIGEST(part.size()), DIGEST(part.thread_rank()), DIGEST(part.meta_group_rank()),
      DIGEST(part.meta_group_size());

  const auto wide = cg::tiled_partition<128>(block);
  anyPartition(digest, wide), anyPartition(digest, cg::tiled_partition<64>(wide));
  DIGEST(wide.meta_group_rank()), DIGEST(wide.meta_group_size());

  DIGEST(rotate(block, slots, v));
  DIGEST(rotate(cg::tiled_partition(block, 16), slots + threadIdx.x / 16 * 16, v));
  const cg::grid_group grid = cg::this_grid();
  DIGEST(grid.thread_rank()), DIGEST(grid.size()), DIGEST(grid.block_rank()),
      DIGEST(grid.is_valid());
}

__global__ void copies(DigestRow *rows) {
  Digest digest(rows);
  __shared__ __align__(16) char staged[16 * kDigestBlockThreads];
  __shared__ int total;
  const cg::thread_block block = cg::this_thread_block();
  DIGEST(digest.random(0));
  const uint64_t *own = rows->results + blockIdx.x * blockDim.x;
  block.sync();
  cg::memcpy_async(block, staged + 1, (const char *)own, 1001);
  cg::wait(block);
  DIGEST(staged[1 + threadIdx.x * 3]);
  block.sync();
  cg::memcpy_async(block, (uint64_t *)staged, 300, own, blockDim.x);
  cg::wait_prior<0>(block);
  DIGEST(((uint64_t *)staged)[threadIdx.x ^ 77]);
  block.sync();
  __pipeline_memcpy_async(staged + 8 * threadIdx.x, own + (threadIdx.x ^ 5), 8, 3);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  DIGEST(((uint64_t *)staged)[threadIdx.x]);
  const auto whole = cg::tiled_partition<kDigestBlockThreads>(block);
  cg::reduce_store_async(whole, &total, int(digest.random(1) % 100), cg::plus<int>());
  block.sync();
  DIGEST(total);

  __shared__ __mbarrier_t barrier;
  if (threadIdx.x == 0)
    __mbarrier_init(&barrier, blockDim.x);
  block.sync();
  __pipeline_memcpy_async(staged + 8 * threadIdx.x, own + (threadIdx.x ^ 99), 8);
  __pipeline_arrive_on(&barrier);
  const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  while (!__mbarrier_test_wait(&barrier, token)) {
  }
  DIGEST(((uint64_t *)staged)[blockDim.x - 1 - threadIdx.x]);
}

int main(int argc, char **) {
  printDigest("warps", runDigest(warps), argc > 1);
  printDigest("barriers", runDigest(barriersAfterExits), argc > 1);
  printDigest("groups", runDigest(groups), argc > 1);
  printDigest("copies", runDigest(copies), argc > 1);
}
