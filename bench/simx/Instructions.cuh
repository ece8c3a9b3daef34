// The device's count of the instructions that it has run.
#pragma once

#include "Timing.cuh"

#include <vortex2.h>

enum class Unit : uint32_t { Warp = 0xB02, Thread = 0xB03 };

inline uint64_t instructionsSoFar(Unit unit) {
  constexpr uint32_t kAllCores = 0xFFFFFFFF;
  static const vx_device_h device = [] {
    vx_device_h opened = nullptr;
    require(vx_device_open(0, &opened), "vx_device_open");
    return opened;
  }();
  uint64_t count = 0;
  require(vx_device_mpm_query(device, 0, static_cast<uint32_t>(unit), kAllCores, &count),
          "vx_device_mpm_query");
  return count;
}
