// Part of cooperative_groups.h: thread_group, which can stand for any group, the block and the
// grid.
#pragma once

#include "../cuda_runtime.h"

#include <type_traits>

// The barriers that are software, from the device library.
extern "C" {
__device__ bool __vx_grid_is_cooperative();
__device__ unsigned __vx_grid_arrive();
__device__ void __vx_grid_wait(unsigned __token);
__device__ void __vx_tile_reset(unsigned __warps);
__device__ void __vx_tile_sync(unsigned __warps);
__device__ void *__vx_tile_mailbox(unsigned __warp);
}

#define __VX_MEMBER __device__ __forceinline__

namespace cooperative_groups {
namespace details {

template <class _Type> using __plain = typename std::decay<_Type>::type;

// What it takes for a group's threads to meet.
enum class __reach : unsigned char { __lanes, __warps, __block, __grid };

__VX_DEVICE unsigned __lane() { return __nvvm_read_ptx_sreg_laneid(); }
__VX_DEVICE unsigned __rank_among(unsigned __lanes) {
  return __popc(__lanes & __nvvm_read_ptx_sreg_lanemask_lt());
}

template <class _Count> __VX_DEVICE _Count __volume(dim3 __size) {
  return _Count(__size.x) * __size.y * __size.z;
}
template <class _Count> __VX_DEVICE _Count __linear(dim3 __index, dim3 __size) {
  return (_Count(__index.z) * __size.y + __index.y) * __size.x + __index.x;
}

__VX_DEVICE unsigned __rank_in_block() { return __linear<unsigned>(threadIdx, blockDim); }

__VX_DEVICE unsigned __arrive_at_grid() {
  if (!__vx_grid_is_cooperative())
    __assertfail("a kernel that synchronises its grid is launched cooperatively", __FILE__,
                 __LINE__, "grid_group::sync", 1);
  __syncthreads();
  return __rank_in_block() == 0 ? __vx_grid_arrive() : 0;
}

__VX_DEVICE void __wait_for_grid(unsigned __token) {
  if (__rank_in_block() == 0)
    __vx_grid_wait(__token);
  __syncthreads();
}

__VX_DEVICE void __sync_warps(unsigned __warps) {
  __syncwarp();
  if (__lane() == 0)
    __vx_tile_sync(__warps);
  __syncwarp();
}

} // namespace details

class thread_group {
public:
  __VX_MEMBER unsigned long long num_threads() const { return __size; }
  __VX_MEMBER unsigned long long size() const { return __size; }
  __VX_MEMBER unsigned long long thread_rank() const { return __rank; }

  __VX_MEMBER void sync() const {
    if (__kind == details::__reach::__lanes)
      __syncwarp(__lanes);
    else if (__kind == details::__reach::__block)
      __syncthreads();
    else if (__kind == details::__reach::__warps)
      details::__sync_warps(unsigned(__size) / warpSize);
    else
      details::__wait_for_grid(details::__arrive_at_grid());
  }

  __VX_MEMBER thread_group(details::__reach __kind, unsigned long long __size,
                           unsigned long long __rank, unsigned __lanes = ~0U)
      : __size(__size), __rank(__rank), __lanes(__lanes), __kind(__kind) {}

  unsigned long long __size;
  unsigned long long __rank;
  // The members in this thread's warp.
  unsigned __lanes;
  details::__reach __kind;
};

// CCCL declares this class and thread_block_tile ahead, in a namespace of this name.
namespace __v1 {

class thread_block : public thread_group {
public:
  struct arrival_token {};

  __VX_MEMBER thread_block() : thread_group(details::__reach::__block, size(), thread_rank()) {}

  __VX_DEVICE unsigned num_threads() { return details::__volume<unsigned>(blockDim); }
  __VX_DEVICE unsigned size() { return num_threads(); }
  __VX_DEVICE unsigned thread_rank() { return details::__rank_in_block(); }
  __VX_DEVICE dim3 group_index() { return blockIdx; }
  __VX_DEVICE dim3 thread_index() { return threadIdx; }
  __VX_DEVICE dim3 dim_threads() { return blockDim; }
  __VX_DEVICE dim3 group_dim() { return blockDim; }

  __VX_DEVICE void sync() { __syncthreads(); }
  __VX_MEMBER arrival_token barrier_arrive() const { return {}; }
  __VX_MEMBER void barrier_wait(arrival_token &&) const { sync(); }
};

} // namespace __v1
using namespace __v1;

class grid_group : public thread_group {
  typedef unsigned long long _Count;

public:
  typedef unsigned arrival_token;

  __VX_MEMBER grid_group() : thread_group(details::__reach::__grid, size(), thread_rank()) {}

  __VX_DEVICE _Count num_blocks() { return details::__volume<_Count>(gridDim); }
  __VX_DEVICE _Count block_rank() { return details::__linear<_Count>(blockIdx, gridDim); }
  __VX_DEVICE _Count num_threads() { return num_blocks() * thread_block::size(); }
  __VX_DEVICE _Count size() { return num_threads(); }
  __VX_DEVICE _Count thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  __VX_DEVICE dim3 block_index() { return blockIdx; }
  __VX_DEVICE dim3 dim_blocks() { return gridDim; }
  __VX_DEVICE dim3 group_dim() { return gridDim; }
  __VX_DEVICE dim3 dim_threads() {
    return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
  }
  __VX_DEVICE dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }

  __VX_MEMBER bool is_valid() const { return __vx_grid_is_cooperative(); }
  __VX_MEMBER void sync() const { barrier_wait(barrier_arrive()); }
  __VX_MEMBER arrival_token barrier_arrive() const { return details::__arrive_at_grid(); }
  __VX_MEMBER void barrier_wait(arrival_token &&__token) const {
    details::__wait_for_grid(__token);
  }
};

// Older GPUs need this memory for tiles of several warps. Here the device library has its own.
template <unsigned _MaxBlockSize = 1024> struct block_tile_memory {};

__VX_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned _MaxBlockSize>
__VX_DEVICE thread_block this_thread_block(block_tile_memory<_MaxBlockSize> &) {
  return {};
}
__VX_DEVICE grid_group this_grid() { return {}; }

} // namespace cooperative_groups
