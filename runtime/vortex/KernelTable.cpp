#include "runtime/vortex/KernelTable.h"

#include <algorithm>

namespace vx {
namespace {

// CUDA's limits for a block.
constexpr uint32_t kMaxBlockThreads = 1024;
constexpr uint32_t kDefaultSharedBytes = 48 << 10;

} // namespace

bool KernelTable::isNeededBy(const isa::Image &image) {
  return !image.kernels.empty() && std::ranges::any_of(image.functions, [](const isa::Symbol &one) {
    return one.name == isa::kLaunchListFunction;
  });
}

KernelTable::KernelTable(GlobalMemory &memory, const isa::DeviceShape &device,
                         const isa::Image &image, uint64_t imageAddress)
    : displacement(imageAddress - image.begin) {
  for (const isa::Kernel &kernel : image.kernels)
    kernels.push_back(&kernel);
  std::ranges::sort(kernels, {}, &isa::Kernel::address);
  const Block block = memory.allocateApart(
      {.size = kernels.size() * sizeof(isa::KernelFacts), .countsAgainstQuota = false});
  storage = makeRef<Buffer>(memory, block, isa::MemoryUse::Descriptor);

  const uint32_t mostThreads = std::min(kMaxBlockThreads, device.warpsPerCore * isa::kWarpLanes);
  for (size_t index = 0; index < kernels.size(); ++index) {
    const isa::Kernel &kernel = *kernels[index];
    const uint32_t bound = kernel.maxBlockThreads != 0 ? kernel.maxBlockThreads : mostThreads;
    factsAt(index) = {.address = kernel.address + displacement,
                      .maxBlockThreads = std::min(bound, mostThreads),
                      .maxDynamicSharedBytes =
                          kDefaultSharedBytes -
                          std::min(kernel.declaredSharedBytes, kDefaultSharedBytes),
                      .argumentBytes = kernel.argumentBytes,
                      .staticSharedBytes = kernel.staticSharedBytes,
                      .declaredSharedBytes = kernel.declaredSharedBytes,
                      .stackBytes = kernel.stackBytes,
                      .constantBytes = kernel.constantBytes,
                      .architecture = kernel.architecture};
  }
  storage->publish(0, storage->size());
}

const isa::Kernel *KernelTable::find(uint64_t loadedAddress) const {
  const uint64_t linked = loadedAddress - displacement;
  const size_t index = indexOf(linked);
  return index < kernels.size() && kernels[index]->address == linked ? kernels[index] : nullptr;
}

void KernelTable::limitDynamicShared(const isa::Kernel &kernel, uint32_t bytes) const {
  factsAt(indexOf(kernel.address)).maxDynamicSharedBytes = bytes;
  storage->publish(0, storage->size());
}

size_t KernelTable::indexOf(uint64_t linkedAddress) const {
  return std::ranges::lower_bound(kernels, linkedAddress, {}, &isa::Kernel::address) -
         kernels.begin();
}

isa::KernelFacts &KernelTable::factsAt(size_t index) const {
  constexpr size_t kBytes = sizeof(isa::KernelFacts);
  return *reinterpret_cast<isa::KernelFacts *>(storage->bytes(index * kBytes, kBytes));
}

} // namespace vx
