// Barriers for hardware that waits for ever for a warp that has retired, and traps for hardware
// that tells the host of none. A warp that ends, whether it returns or traps, must first take its
// leave of the block's barriers. How it does so depends on the form that the compiler has chosen
// for them, so there is a set of functions for each form.

#include "isa/backend/DeviceShape.h"
#include "runtime/device/software/Software.h"

using namespace vx;
using namespace vx::device;

/// Ends the warp, from any depth of calls and splits; see Start.s.
extern "C" [[noreturn]] void __vx_retire();

namespace {

constexpr uint32_t kMaxBlockWarps = 32;
constexpr uint32_t kBarriers = isa::DeviceShape{}.barriersPerBlock;

VX_INLINE uint32_t ownRank() { return __vx_csr(Csr::WarpRank); }
VX_INLINE void meetInHardware() { __vx_bar(__vx_csr(Csr::BlockSlot), __vx_csr(Csr::BlockWarps)); }

/// For a kernel without barriers.
struct NoBarriers {
  static void leave() {}
};

/// For a kernel whose barriers are all for the whole block, so that one in hardware serves for all.
/// A warp that has ended keeps coming to it, until no other has come from the kernel's code.
struct WholeBarriers {
  /// How often each warp has come from the kernel's code, and the most that any has.
  [[clang::loader_uninitialized]] static inline volatile Shared<uint32_t> visits[kMaxBlockWarps];
  [[clang::loader_uninitialized]] static inline volatile Shared<uint32_t> mostVisits;

  VX_INLINE static void enter() {
    visits[ownRank()] = 0;
    mostVisits = 0;
    meetInHardware();
  }

  VX_INLINE static void meet() {
    const uint32_t visit = visits[ownRank()] + 1;
    visits[ownRank()] = visit;
    mostVisits = visit;
    meetInHardware();
  }

  // Others may already be on their way to the next meeting, so the count can be one ahead.
  static void leave() {
    uint32_t visit = visits[ownRank()];
    do
      meetInHardware();
    while (static_cast<int32_t>(mostVisits - ++visit) >= 0);
  }
};

/// For any other kernel: all 16 barriers, by the rules of docs/isa.md.
struct NamedBarriers {
  struct Barrier {
    uint32_t count;
    uint32_t arrivals;
    uint32_t arrivedWarps;
    uint32_t openings;
  };
  [[clang::loader_uninitialized]] static inline volatile Shared<Barrier> barriers[kBarriers];
  [[clang::loader_uninitialized]] static inline volatile Shared<uint32_t> liveWarps;

  static uint32_t allWarps() { return (uint64_t{1} << __vx_csr(Csr::BlockWarps)) - 1; }

  static void enter() {
    if (ownRank() == 0) {
      liveWarps = allWarps();
      for (auto &barrier : barriers)
        open(barrier);
    }
    meetInHardware();
  }

  /// Gives the number of openings before this arrival. `id` is an operand of the instruction.
  static uint32_t arrive(uint64_t id, uint32_t count) {
    auto &barrier = barrierOf(id);
    fence();
    __vx_lock();
    const uint32_t openings = barrier.openings;
    barrier.count = count;
    barrier.arrivals = barrier.arrivals + 1;
    barrier.arrivedWarps = barrier.arrivedWarps | 1U << ownRank();
    openIfComplete(barrier);
    __vx_unlock();
    return openings;
  }

  static void meet(uint64_t id, uint32_t count) {
    const uint32_t openings = arrive(id, count);
    while (barrierOf(id).openings == openings && !hasAnyThreadTrapped())
      pause();
    fence();
  }

  static void leave() {
    __vx_lock();
    liveWarps = liveWarps & ~(1U << ownRank());
    for (auto &barrier : barriers)
      if (barrier.arrivals != 0)
        openIfComplete(barrier);
    __vx_unlock();
  }

  static volatile Shared<Barrier> &barrierOf(uint64_t id) {
    return barriers[(id >> 8) % kBarriers];
  }

  static void open(volatile Shared<Barrier> &barrier) {
    barrier.arrivals = 0;
    barrier.arrivedWarps = 0;
    barrier.openings = barrier.openings + 1;
  }

  static void openIfComplete(volatile Shared<Barrier> &barrier) {
    const uint32_t absent = allWarps() & ~barrier.arrivedWarps;
    const uint32_t excused = (absent & liveWarps) == 0 ? __builtin_popcount(absent) : 0;
    if (barrier.arrivals + excused >= barrier.count)
      open(barrier);
  }
};

void recordTrap(const void *returnAddress) {
  constexpr uint64_t kCallBytes = 4;
  volatile isa::SoftwareState *state = softwareState();
  if (!state || !isFirstLane() || __atomic_exchange_n(&state->trap.isTaken, 1, __ATOMIC_RELAXED))
    return;
  volatile isa::TrapRecord &record = state->trap;
  record.pc = reinterpret_cast<uint64_t>(returnAddress) - kCallBytes;
  record.block[0] = __vx_csr(Csr::BlockIdX);
  record.block[1] = __vx_csr(Csr::BlockIdY);
  record.block[2] = __vx_csr(Csr::BlockIdZ);
  record.thread[0] = __vx_csr(Csr::ThreadIdX);
  record.thread[1] = __vx_csr(Csr::ThreadIdY);
  record.thread[2] = __vx_csr(Csr::ThreadIdZ);
}

/// The vote keeps the lanes that had nothing to record from ending the warp ahead of the first.
template <class Barriers> VX_INLINE void endIfTrapped(bool isCertain) {
  if (hasAnyThreadTrapped() || isCertain) {
    Barriers::leave();
    __vx_retire();
  }
}

} // namespace

#define VX_TRAPS(form, Barriers)                                                                   \
  [[gnu::noinline, gnu::cold]] void __vx_trap_##form() {                                           \
    recordTrap(__builtin_return_address(0));                                                       \
    endIfTrapped<Barriers>(true);                                                                  \
  }                                                                                                \
  [[gnu::noinline]] void __vx_heed_traps_##form() { endIfTrapped<Barriers>(false); }

extern "C" {

VX_TRAPS(none, NoBarriers)
VX_TRAPS(whole, WholeBarriers)
VX_TRAPS(named, NamedBarriers)

void __vx_enter_whole() { WholeBarriers::enter(); }
[[gnu::always_inline]] void __vx_bar_whole(uint64_t, uint64_t) { WholeBarriers::meet(); }
[[gnu::noinline]] void __vx_leave_whole() { WholeBarriers::leave(); }

[[gnu::noinline]] void __vx_enter_named() { NamedBarriers::enter(); }
[[gnu::noinline]] void __vx_bar_named(uint64_t id, uint64_t warps) {
  NamedBarriers::meet(id, warps);
}
[[gnu::noinline]] uint64_t __vx_bar_arrive_named(uint64_t id, uint64_t warps) {
  return NamedBarriers::arrive(id, warps) & 1;
}
[[gnu::noinline]] void __vx_leave_named() { NamedBarriers::leave(); }
}
