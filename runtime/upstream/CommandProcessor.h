// A device behind one of upstream's driver libraries. Commands run in order, so nothing can be
// copied during a launch. There is no interrupt, and no way to stop a kernel.
#pragma once

#include "isa/backend/Dcr.h"
#include "isa/instructions/Csr.h"
#include "runtime/upstream/Protocol.h"

#include <chrono>
#include <span>
#include <string>

namespace vx::upstream {

/// For one thread at a time. A failure is a std::runtime_error with a message for the user.
class CommandProcessor {
public:
  explicit CommandProcessor(const std::string &libraryPath);
  /// Closes the device, unless a kernel is still running on it.
  ~CommandProcessor();
  CommandProcessor(const CommandProcessor &) = delete;
  CommandProcessor &operator=(const CommandProcessor &) = delete;

  uint32_t readRegister(Register offset);
  uint64_t readWideRegister(Register offset);

  /// These take any range of the device's memory, though only whole lines travel.
  void write(uint64_t address, std::span<const uint8_t> bytes);
  void read(uint64_t address, std::span<uint8_t> bytes);

  void startLaunch(const isa::DcrFile &dcrs);
  /// Does not wait. Nothing else may be done between startLaunch and a true answer.
  bool hasLaunchEnded();
  /// Makes a kernel's stores visible to copies.
  void flushCaches(uint32_t cores);
  uint64_t readCounter(isa::Csr counter, uint32_t core);

  /// Of memory, apart from what is copied within the device.
  uint64_t bytesWritten = 0;
  uint64_t bytesRead = 0;

private:
  struct HostMemory {
    uint8_t *host = nullptr;
    uint64_t address = 0;
  };

  HostMemory allocate(uint64_t size);
  void writeRegister(Register offset, uint32_t value);
  void writeWideRegister(Register offset, uint64_t value);
  void submit(Opcode opcode, uint64_t first = 0, uint64_t second = 0, uint64_t third = 0);
  bool isIdle();
  void run(Opcode opcode, uint64_t first, uint64_t second = 0, uint64_t third = 0);
  void writeLines(uint64_t address, std::span<const uint8_t> bytes);

  Callbacks driver{};
  void *context = nullptr;
  HostMemory ring;
  HostMemory slots;
  HostMemory staging;
  uint64_t submitted = 0;
  bool isLaunching = false;
};

/// How long to sleep between questions about a launch that has run for this long.
std::chrono::microseconds pollingPause(std::chrono::steady_clock::duration age);

} // namespace vx::upstream
