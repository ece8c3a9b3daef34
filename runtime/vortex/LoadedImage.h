// A kernel image in global memory.
#pragma once

#include "isa/image/Image.h"
#include "isa/image/ImageHeader.h"
#include "runtime/vortex/KernelTable.h"

namespace vx {

class LoadedImage {
public:
  enum class Placement {
    Anywhere,     ///< If the image can move.
    AtLinkAddress ///< All of it writable, as upstream's loader leaves it.
  };

  /// Says on standard error why it refuses a file.
  LoadedImage(GlobalMemory &memory, const isa::DeviceShape &device, std::span<const uint8_t> file,
              Placement placement);

  /// With the addresses at which it was linked, and without its memory.
  const isa::Image &metadata() const { return image; }
  const Ref<Buffer> &buffer() const { return storage; }

  uint64_t loadedAddress(uint64_t linked) const {
    return linked - image.begin + storage->address();
  }
  uint64_t linkedAddress(uint64_t loaded) const {
    return loaded - storage->address() + image.begin;
  }

  /// Throws if there is none of that name.
  const isa::Symbol &variable(std::string_view name) const;
  /// Throws unless both have the same table of them; see isa/image/ManagedTable.h.
  void useManagedVariablesOf(const LoadedImage &home) const;

  /// Null for an image that runs by upstream's rules.
  isa::ImageHeader *header() const;
  /// Null unless its kernels can launch others.
  const KernelTable *kernelTable() const { return kernels ? &*kernels : nullptr; }

private:
  /// Replaces each address that the image stores with what `move` makes of it.
  template <class Move> void relocate(Move move) const;

  isa::Image image;
  Ref<Buffer> storage;
  std::optional<KernelTable> kernels;
  bool isRelocated = false;
};

/// Says on standard error why it cannot read a file.
std::vector<uint8_t> readFile(const char *path);

} // namespace vx
