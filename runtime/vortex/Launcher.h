// Runs launches on the backend, one at a time, and keeps what lasts from one to the next: the
// configuration registers, the kernels' heap, the first fault and the device's clock.
#pragma once

#include "runtime/vortex/BackendLoader.h"
#include "runtime/vortex/Console.h"
#include "runtime/vortex/LaunchShape.h"
#include "runtime/vortex/LoadedImage.h"

#include <thread>
#include <variant>

namespace vx {

/// What a launch leaves out stays as the previous launch had it.
struct LaunchRequest {
  std::shared_ptr<const LoadedImage> image;
  const isa::Kernel *kernel = nullptr; ///< Of `image`.
  std::vector<uint8_t> arguments;
  /// Its shared bytes are in addition to the kernel's own.
  std::optional<LaunchShape> shape;
  bool isCooperative = false;
};

struct RegisterWrite {
  uint32_t address = 0;
  uint32_t value = 0;
};

using DeviceCommand = std::variant<LaunchRequest, RegisterWrite>;

/// Thread-safe.
class Launcher {
public:
  Launcher(const OpenBackend &backend, GlobalMemory &memory, Console &console);

  const char *backendName() const { return backend.name; }
  const isa::DeviceShape &shape() const { return backend.interface.shape; }

  /// Throws if the device cannot hold the launch. `kernel` may be null.
  void checkFits(const LaunchShape &launch, const isa::Kernel *kernel, bool isCooperative) const;

  /// Runs the commands with no others in between. Throws at the first fault.
  void run(std::span<const DeviceCommand> commands);
  uint32_t readRegister(uint32_t address);

  std::optional<uint64_t> readCounter(uint32_t counterClass, uint32_t csr, uint32_t core);
  const char *counterName(uint32_t counterClass, uint32_t csr) const;

  void setLimit(vx_limit_e limit, uint64_t value);
  uint64_t limit(vx_limit_e limit) const;

  vx_fault_e fault() const { return firstFault; }
  std::string faultText();
  /// Forgets the fault, and returns what was printed about it.
  std::string takeFault();
  void reset();
  /// Safe in a signal handler.
  void interrupt() { stop = true; }

  /// Stops the running launch and closes the backend, before the backend's own destructors run.
  void shutDown();
  bool isShutDown() const { return hasShutDown; }

  /// The device's own clock, which is only meaningful if modelsTime().
  uint64_t modelledNs() const { return cycles * 1000 / shape().clockMhz; }
  bool modelsTime() const { return hasReportedCycles; }
  void accountForTransfer(uint64_t bytes);

private:
  class Turn;

  void execute(const RegisterWrite &write);
  void execute(const LaunchRequest &request);
  void placeArguments(std::span<const uint8_t> bytes);
  void prepareImage(const LoadedImage &image, const isa::Kernel &kernel, bool isCooperative,
                    isa::DcrFile &launchDcrs);
  unsigned largestStackLog2() const;
  isa::Fault runOnBackend(isa::Launch &launch, bool withIoPage);
  void conclude(const isa::Fault &fault, const char *kernelName, const LoadedImage *image);

  const OpenBackend backend;
  GlobalMemory &memory;
  Console &console;

  /// Guards the backend and the members down to the atomics.
  std::timed_mutex mutex;
  isa::DcrFile dcrs;
  std::weak_ptr<const LoadedImage> previousImage;
  const isa::Kernel *previousKernel = nullptr;
  Ref<Buffer> argumentBlock;
  Ref<Buffer> heap;
  std::string firstFaultText;

  std::atomic<std::thread::id> owner;
  std::atomic<uint64_t> stackLimit;
  std::atomic<uint64_t> heapLimit;
  std::atomic<vx_fault_e> firstFault = VX_FAULT_NONE;
  std::atomic<bool> stop = false;
  std::atomic<bool> hasShutDown = false;
  std::atomic<bool> hasExplainedWait = false;
  std::atomic<uint64_t> cycles = 0;
  std::atomic<bool> hasReportedCycles = false;
};

} // namespace vx
