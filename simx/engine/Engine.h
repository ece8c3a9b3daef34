// The part of the simulator that works on vectors. simx/interpreter is its one source, which is
// compiled once for each kind of host.
#pragma once

#include "simx/engine/Code.h"

#include <span>
#include <string_view>

namespace vx::simx {

struct Engine {
  std::string_view name;
  std::array<Handler, std::size(isa::kOpcodes)> handlers;

  /// Brings back the active lanes of `reads`, and parks the inactive lanes of `writes`.
  void (*settle)(Warp &warp, RegSet reads, RegSet writes);
  /// Makes `mask`, which is not 0, the warp's mask.
  void (*setMask)(Warp &warp, LaneMask mask);
};

/// The engines that this host can run, slowest first.
std::span<const Engine *const> availableEngines();

extern const Engine kPortableEngine;
extern const Engine kAvx2Engine;
extern const Engine kAvx512Engine;

} // namespace vx::simx
