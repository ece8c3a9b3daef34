// The record that a device hands to the host when it stops a kernel.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace vx::isa {

enum class FaultKind : uint32_t {
  None,
  IllegalInstruction, ///< Also an unknown CSR, rounding mode or barrier.
  IllegalFetch,
  IllegalLoad,
  IllegalStore, ///< Also an atomic, and a write to a read-only region.
  MisalignedLoad,
  MisalignedStore,
  StackOverflow,   ///< An access to the stack window, below the thread's own stack.
  Trap,            ///< ecall or ebreak while mtvec is 0.
  DivergentBranch, ///< A plain branch or jump on which the active lanes disagree.
  UnbalancedJoin,  ///< The divergence stack overflowed, or a join did not name its top.
  BarrierDeadlock, ///< Every live warp of a block waits at a barrier that cannot open.
  Interrupted,     ///< The host asked the device to stop.
};

/// Of several lanes that fault in one instruction, the record names the lowest.
struct Fault {
  FaultKind kind = FaultKind::None;
  std::array<uint32_t, 3> block{};
  std::array<uint32_t, 3> thread{};
  uint64_t pc = 0;
  uint64_t address = 0; ///< Of the access; the pc where there is none.
};

/// A phrase such as "misaligned load".
std::string_view describe(FaultKind kind);

} // namespace vx::isa
