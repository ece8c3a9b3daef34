// What stands out on a line, and whether it would on an NVIDIA GPU too.
#pragma once

#include "tools/vxprof/Totals.h"

namespace vx::prof {

enum class Reach : uint8_t { AnyGpu, VortexAlone, NvidiaAlone };
inline constexpr std::array<std::string_view, 3> kReachNames = {"any GPU", "Vortex alone",
                                                                "NVIDIA alone"};

struct Finding {
  std::string_view cause;
  Reach reach;
  /// Roughly, the transactions or issue slots that a cure would save.
  uint64_t weight;
  /// The figures behind it, as a phrase.
  std::string detail;

  std::string_view reachName() const { return kReachNames[static_cast<size_t>(reach)]; }
};

std::vector<Finding> findingsOn(const Totals &line);

} // namespace vx::prof
