// The barriers of cooperative groups that Vortex has no instruction for: across the grid, and
// across a tile of several warps. One lane stands for its block or warp; it waits only for other
// warps, which the devices schedule fairly. The waits are never inlined: in a kernel's own code,
// they would be loops that may wait for a lane of the same warp.
//
// Each barrier is a word whose top bit flips when the last member arrives: the first member adds
// what the others' ones leave short of that bit. The other bits are then zero again.

#include "runtime/device/Launch.h"
#include "runtime/device/Library.h"

using namespace vx::device;

namespace {

constexpr uint32_t kFlip = 1U << 31;
constexpr uint32_t kMaxBlockWarps = 32;

/// A binary tree in an array: the whole block at 1, its halves at 2 and 3, and so on.
[[clang::loader_uninitialized]] Shared<uint32_t> tileBarriers[kMaxBlockWarps];
/// Where each warp of a tile leaves a value for the others.
[[clang::loader_uninitialized, gnu::aligned(16)]] Shared<uint64_t> tileMailboxes[kMaxBlockWarps][4];

template <class Word> VX_INLINE uint32_t arrive(Word *barrier, uint32_t members, bool isFirst) {
  return __atomic_fetch_add(barrier, isFirst ? kFlip - (members - 1) : 1, __ATOMIC_ACQ_REL);
}

template <class Word> VX_INLINE void wait(Word *barrier, uint32_t token) {
  while (((__atomic_load_n(barrier, __ATOMIC_ACQUIRE) ^ token) & kFlip) == 0) {
  }
}

VX_INLINE auto *tileBarrier(uint32_t warps) {
  return &tileBarriers[(kMaxBlockWarps + __vx_csr(Csr::WarpRank)) / warps];
}

/// The PTX that nvcc writes for a grid's barrier finds the word 4 bytes after this address.
VX_INLINE uint64_t gridWorkspace() {
  const auto barrier = reinterpret_cast<uint64_t>(&launchDescriptor().gridBarrier);
  return thisLaunch().isCooperative ? barrier - sizeof(uint32_t) : 0;
}

} // namespace

extern "C" {

uint32_t VX_NVVM(read_ptx_sreg_envreg1)() { return gridWorkspace() >> 32; }
uint32_t VX_NVVM(read_ptx_sreg_envreg2)() { return gridWorkspace(); }

bool __vx_grid_is_cooperative() { return thisLaunch().isCooperative != 0; }

uint32_t __vx_grid_arrive() {
  const uint32_t blocks =
      __vx_csr(Csr::GridDimX) * __vx_csr(Csr::GridDimY) * __vx_csr(Csr::GridDimZ);
  const bool isFirst =
      (__vx_csr(Csr::BlockIdX) | __vx_csr(Csr::BlockIdY) | __vx_csr(Csr::BlockIdZ)) == 0;
  return arrive(&launchDescriptor().gridBarrier, blocks, isFirst);
}

[[gnu::noinline]] void __vx_grid_wait(uint32_t token) {
  wait(&launchDescriptor().gridBarrier, token);
}

void __vx_tile_reset(uint32_t warps) { *tileBarrier(warps) = 0; }

[[gnu::noinline]] void __vx_tile_sync(uint32_t warps) {
  auto *barrier = tileBarrier(warps);
  wait(barrier, arrive(barrier, warps, __vx_csr(Csr::WarpRank) % warps == 0));
}

void *__vx_tile_mailbox(uint32_t warp) { return (void *)tileMailboxes[warp]; }
}
