// The kernels of an image that launches from kernels, in the form in which device code looks them
// up.
#pragma once

#include "isa/backend/DeviceShape.h"
#include "isa/image/Image.h"
#include "isa/image/LaunchList.h"
#include "runtime/vortex/Buffer.h"

namespace vx {

class KernelTable {
public:
  static bool isNeededBy(const isa::Image &image);

  /// `image` must outlast it.
  KernelTable(GlobalMemory &memory, const isa::DeviceShape &device, const isa::Image &image,
              uint64_t imageAddress);

  uint64_t address() const { return storage->address(); }
  size_t size() const { return kernels.size(); }

  /// The kernel that has been loaded at this address, or null.
  const isa::Kernel *find(uint64_t loadedAddress) const;
  /// The most that a launch from a kernel may ask for.
  void limitDynamicShared(const isa::Kernel &kernel, uint32_t bytes) const;

private:
  /// Where a kernel with this linked address is or would be.
  size_t indexOf(uint64_t linkedAddress) const;
  isa::KernelFacts &factsAt(size_t index) const;

  const uint64_t displacement;
  /// Sorted by address.
  std::vector<const isa::Kernel *> kernels;
  Ref<Buffer> storage;
};

} // namespace vx
