// The descriptor of the running launch.
#pragma once

#include "isa/image/LaunchDescriptor.h"
#include "runtime/device/Library.h"

/// The start-up code's names for ImageHeader::hasDescriptors. An image that uses the second or the
/// third tells the loader that its launches need a print buffer, or the heap.
extern "C" const uint32_t __vx_has_descriptors, __vx_printing_has_descriptors,
    __vx_heap_has_descriptors;

namespace vx::device {

/// Under upstream's rules a launch has none, and is alone on the device.
inline isa::LaunchDescriptor blankDescriptor;

VX_INLINE isa::LaunchDescriptor &thisLaunch(uint32_t hasDescriptors = __vx_has_descriptors) {
  auto *arguments = reinterpret_cast<isa::LaunchDescriptor *>(__vx_csr(Csr::Mscratch));
  return hasDescriptors != 0 ? arguments[-1] : blankDescriptor;
}

} // namespace vx::device
