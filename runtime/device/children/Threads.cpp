// Threads have no storage of their own that outlasts a call. So what the runtime keeps for each
// lies in a table of the launch, which costs nothing until it is written.

#include "runtime/device/children/Children.h"

using namespace vx;
using namespace vx::device;

namespace {

/// In a vast grid, a thread inherits the slot of one that is long gone. `round` tells them apart.
struct Slot {
  ThreadState state;
  uint16_t round;
};
static_assert(sizeof(Slot) == sizeof(uint32_t));

uint64_t threadNumber() {
  uint64_t number = __vx_csr(Csr::BlockIdZ);
  number = number * __vx_csr(Csr::GridDimY) + __vx_csr(Csr::BlockIdY);
  number = number * __vx_csr(Csr::GridDimX) + __vx_csr(Csr::BlockIdX);
  number = number * __vx_csr(Csr::BlockDimZ) + __vx_csr(Csr::ThreadIdZ);
  number = number * __vx_csr(Csr::BlockDimY) + __vx_csr(Csr::ThreadIdY);
  return number * __vx_csr(Csr::BlockDimX) + __vx_csr(Csr::ThreadIdX);
}

} // namespace

[[gnu::noinline]] ThreadState vx::device::readThreadState(const isa::LaunchList &list) {
  const uint64_t thread = threadNumber();
  const Slot slot = reinterpret_cast<const Slot *>(list.errors)[thread % isa::kErrorSlots];
  return slot.round == static_cast<uint16_t>(thread / isa::kErrorSlots) ? slot.state
                                                                        : ThreadState{};
}

[[gnu::noinline]] void vx::device::writeThreadState(isa::LaunchList &list, ThreadState state) {
  const uint64_t thread = threadNumber();
  const uint64_t index = thread % isa::kErrorSlots;
  __atomic_fetch_max(&list.errorsEnd, index + 1, __ATOMIC_RELAXED);
  reinterpret_cast<Slot *>(list.errors)[index] = {state,
                                                  static_cast<uint16_t>(thread / isa::kErrorSlots)};
}
