// Sums over instructions, and the figures that reports derive from them.
#pragma once

#include "tools/vxprof/Messages.h"

#include <string_view>

namespace vx::prof {

enum class InstructionClass : uint8_t {
  Integer,
  Float,
  Tensor,
  Load,
  Store,
  Atomic,
  Branch,
  Mask,
  Sync,
  Warp,
  System,
};
inline constexpr std::array<std::string_view, 11> kClassNames = {
    "integer", "float", "tensor", "load", "store", "atomic",
    "branch",  "mask",  "sync",   "warp", "system"};

enum class AccessKind : uint8_t { Load, Store, Atomic };
inline constexpr std::array<std::string_view, 3> kAccessNames = {"load", "store", "atomic"};

inline constexpr std::array<std::string_view, kSpaceCount> kSpaceNames = {"global", "shared",
                                                                          "stack", "constant"};

/// 0 if the denominator is.
inline double ratio(uint64_t numerator, uint64_t denominator) {
  return denominator == 0 ? 0 : static_cast<double>(numerator) / static_cast<double>(denominator);
}

struct Totals {
  uint64_t instructions = 0;
  uint64_t threadInstructions = 0;
  /// Of all threads. A fused multiply-add is two, and a warp product counts its whole tile.
  uint64_t flops = 0;
  uint64_t cycles = 0;
  std::array<uint64_t, kClassNames.size()> mix{};
  std::array<std::array<Traffic, kAccessNames.size()>, kSpaceCount> memory;
  /// The accesses to the stack that are to a variable, and all those that are part of a vector.
  uint64_t localAccesses = 0;
  uint64_t vectorParts = 0;

  void add(const Site &site);

  const Traffic &traffic(Space space, AccessKind kind) const {
    return memory[static_cast<size_t>(space)][static_cast<size_t>(kind)];
  }
  Traffic traffic(Space space) const;

  double activeLanes() const { return ratio(threadInstructions, instructions); }
  double transactionsPerAccess() const;
  uint64_t bankConflicts() const { return traffic(Space::Shared).excess(); }
  uint64_t spills() const { return traffic(Space::Stack).accesses; }
};

} // namespace vx::prof
