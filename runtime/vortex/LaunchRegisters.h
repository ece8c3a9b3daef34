// The configuration registers, as Vortex's API shows them: what a launch leaves out stays as the
// previous one had it. Each launch takes a copy, so none sees those that come after it.
#pragma once

#include "runtime/vortex/LaunchShape.h"
#include "runtime/vortex/LoadedImage.h"
#include "support/HostStack.h"

#include <variant>

namespace vx {

using Arguments = std::shared_ptr<const std::vector<uint8_t>>;

struct LaunchRequest {
  std::shared_ptr<const LoadedImage> image;
  const isa::Kernel *kernel = nullptr; ///< Of `image`.
  Arguments arguments;
  /// Its shared bytes are in addition to the kernel's own.
  std::optional<LaunchShape> shape;
  bool isCooperative = false;
  std::shared_ptr<const HostStack> caller; ///< May be null.
};

struct RegisterWrite {
  uint32_t address = 0;
  uint32_t value = 0;
};

using DeviceCommand = std::variant<LaunchRequest, RegisterWrite>;

/// A launch with nothing left out.
struct CompleteLaunch {
  isa::DcrFile dcrs;
  /// Null for code of which nothing is known.
  std::shared_ptr<const LoadedImage> image;
  const isa::Kernel *kernel = nullptr;
  /// Null if the registers point at them.
  Arguments arguments;
  bool isCooperative = false;
  std::shared_ptr<const HostStack> caller = nullptr;

  const char *kernelName() const { return kernel ? kernel->name.c_str() : "main"; }
  bool followsUpstream() const { return !image || !image->header(); }
};

/// Thread-safe.
class LaunchRegisters {
public:
  explicit LaunchRegisters(const isa::DeviceShape &device) : device(device) {}

  /// Applies the commands with no others in between, and gives the launches that are not empty.
  /// Throws if the device cannot hold one.
  std::vector<CompleteLaunch> apply(std::span<const DeviceCommand> commands);
  uint32_t read(uint32_t address);

private:
  void write(const RegisterWrite &command);
  CompleteLaunch complete(const LaunchRequest &request);

  const isa::DeviceShape device;
  std::mutex mutex;
  isa::DcrFile dcrs;
  std::weak_ptr<const LoadedImage> image;
  const isa::Kernel *kernel = nullptr;
  Arguments arguments;
};

} // namespace vx
