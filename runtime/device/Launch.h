// The descriptor of the running launch.
#pragma once

#include "isa/image/LaunchDescriptor.h"
#include "runtime/device/Library.h"

/// The start-up code's names for ImageHeader::hasDescriptors. An image that uses the second or the
/// third tells the loader that its launches need a print buffer, or the heap.
extern "C" const uint32_t __vx_has_descriptors, __vx_printing_has_descriptors,
    __vx_heap_has_descriptors;

namespace vx::device {

/// Only for a launch that is known to have one.
VX_INLINE isa::LaunchDescriptor &launchDescriptor() {
  return reinterpret_cast<isa::LaunchDescriptor *>(__vx_csr(Csr::Mscratch))[-1];
}

/// All zeros under upstream's rules, where a launch has no descriptor.
VX_INLINE isa::LaunchDescriptor thisLaunch(uint32_t hasDescriptors = __vx_has_descriptors) {
  if (hasDescriptors == 0)
    return {};
  return launchDescriptor();
}

} // namespace vx::device
