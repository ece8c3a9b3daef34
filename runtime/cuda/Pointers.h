// What an address is, for the calls that take any pointer.
#pragma once

#include "runtime/cuda/Runtime.h"

namespace vx::cuda {

cudaPointerAttributes describePointer(Call &call, const void *pointer);

/// Virtual memory belongs to no context, so it is no Allocation, and only libvortex knows it.
inline vx_address_info_t describeAddress(vx_device_h device, const void *pointer) {
  vx_address_info_t info{};
  info.struct_size = sizeof info;
  check(vx_address_get_info(device, reinterpret_cast<uint64_t>(pointer), &info));
  return info;
}

/// The ordinal of the device whose memory is mapped there.
int deviceOfMapping(const void *pointer);

inline bool isMapped(vx_device_h device, const void *pointer) {
  return describeAddress(device, pointer).mapped_size != 0;
}

} // namespace vx::cuda
