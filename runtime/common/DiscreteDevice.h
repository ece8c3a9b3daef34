// What libvortex needs from a backend whose kernels cannot reach host memory, beside isa::Backend.
//
// Such a device keeps a copy of global memory, and runs one launch at a time. libvortex tells it of
// every block and of each access that the host makes, so that only what has changed is copied. The
// library exports vx_backend_discrete too, and opens one device in a process.
#pragma once

#include "isa/backend/MemoryMap.h"
#include "isa/image/Features.h"

#include <span>
#include <string>

namespace vx {

/// Calls come from any thread. The object outlasts the backend, and is never destroyed.
class DiscreteDevice {
public:
  /// All blocks must end below this.
  virtual uint64_t addressLimit() const = 0;

  // Each of these says what the device lacks and what would serve, or gives "".
  virtual std::string whyNotImage(isa::Features needs) const = 0;
  virtual std::string whyNotBlock(uint64_t threads, uint64_t sharedBytes) const = 0;
  virtual std::string whyNotLaunch(uint32_t stackLog2,
                                   std::span<const uint8_t> arguments) const = 0;

  /// A shared block is one that the host reads and writes unseen. Both sides have each other's
  /// changes to it whenever a launch starts or has ended. The region need not be aligned.
  virtual void add(const isa::Region &block, bool isShared) = 0;
  virtual void remove(uint64_t address) = 0;

  /// The host has written these bytes of one block.
  virtual void publish(uint64_t address, uint64_t size) = 0;

  /// Whether the host has written anything that kernels cannot see yet. This takes time.
  virtual bool hasUnsentChanges() const = 0;

  // These may wait for a launch. If the device is lost, they say so and give false.
  /// The host is about to read these bytes of one block.
  [[nodiscard]] virtual bool refresh(uint64_t address, uint64_t size) = 0;
  /// Makes the block at the address a shared one.
  [[nodiscard]] virtual bool share(uint64_t address) = 0;

protected:
  ~DiscreteDevice() = default;
};

} // namespace vx

/// For after vx_backend_open has succeeded.
extern "C" __attribute__((visibility("default"))) vx::DiscreteDevice *vx_backend_discrete();
