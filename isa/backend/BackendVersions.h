// For backends: how to serve programs whose libvortex is older than they are.
#pragma once

#include "isa/backend/Backend.h"

#include <cstdlib>
#include <cstring>

namespace vx::isa {

/// Why a libvortex of this version cannot be served, or null.
inline const char *refuseVersion(uint32_t version) {
  if (version > kBackendVersion)
    return "it is older than this program; run the program with the vxcc that built it";
  const char *tool = std::getenv("VORTEX_TOOL");
  if (version == 1 && tool != nullptr && *tool != '\0')
    return "this program was linked by vxcc 0.1, whose runtime cannot attach a tool such as "
           "vxcheck or vxprof; build it again";
  return nullptr;
}

/// The value for Backend::run, given a function that takes the present Launch.
template <auto kRun> decltype(Backend::run) runForVersion(uint32_t version) {
  if (version > 1)
    return kRun;
  // A launch of version 1 ends before its observer.
  return [](void *device, const Launch *launch, LaunchResult *result) {
    Launch whole;
    std::memcpy(static_cast<void *>(&whole), launch, offsetof(Launch, observer));
    kRun(device, &whole, result);
  };
}

} // namespace vx::isa
