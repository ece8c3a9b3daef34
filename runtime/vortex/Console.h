// Carries what kernels print to the host's standard streams.
#pragma once

#include "runtime/vortex/Buffer.h"

#include <array>
#include <string>

namespace vx {

/// flush() may be called at any time; the rest only by the thread that runs a launch.
class Console {
public:
  explicit Console(GlobalMemory &memory) : memory(memory) {}

  /// The address of the buffer that vxcc's printf writes to, which the first call makes.
  uint64_t printBufferAddress();

  struct Findings {
    std::string assertions;
    bool overflowed = false;
  };
  /// Empties that buffer. Failed assertions are printed at once, and the rest by flush().
  Findings drainPrintBuffer();

  /// Empties upstream's console rings.
  void drainRings();

  void flush();

private:
  static constexpr unsigned kRings = 64;

  void hold(const std::string &text);

  GlobalMemory &memory;
  Ref<Buffer> printBuffer;
  std::array<std::string, kRings> unfinishedLines;

  std::mutex heldMutex;
  std::string held;
};

} // namespace vx
