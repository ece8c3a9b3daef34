// What the software forms of traps and atomics keep for one launch. It starts as zeros.
#pragma once

#include <stdint.h>

namespace vx::isa {

/// The first thread to trap fills this in, and the host reads it when the launch has ended.
struct TrapRecord {
  uint64_t isTaken;
  uint64_t pc;
  uint32_t block[3];
  uint32_t thread[3];
};

/// Warps get it in the order in which they drew their tickets, so that none starves.
struct TicketLock {
  uint32_t drawn;
  uint32_t served;
};

inline constexpr uint32_t kCoreLocks = 8;

struct SoftwareState {
  alignas(64) TrapRecord trap;
  /// By core. Further cores share them.
  alignas(64) TicketLock locks[kCoreLocks];
};

/// It begins this far in front of the launch's arguments, which leaves the descriptor room to grow.
inline constexpr uint64_t kSoftwareStateDistance = 256;

} // namespace vx::isa
