// Where blocks of global memory get their addresses. Each is reserved in the host process, so that
// no pointer of the program's is mistaken for one, and managed memory can have the same on both
// sides. A discrete device has only low addresses.
#pragma once

#include "runtime/vortex/HostMapping.h"

namespace vx {

struct AddressWindow {
  uint64_t begin;
  uint64_t end;

  uint64_t size() const { return end - begin; }
};

/// The part of a discrete device's memory that libvortex hands out. What is left is for the
/// addresses that programs choose.
AddressWindow discreteWindow();

/// Inaccessible. It is empty if there is no room.
HostMapping reserveDeviceAddresses(uint64_t size, uint64_t alignment = 1);

} // namespace vx
