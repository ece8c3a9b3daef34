// Carries what kernels print to the host's standard streams.
#pragma once

#include "runtime/vortex/Buffer.h"

#include <array>
#include <string>

namespace vx {

/// flush() may be called at any time; the rest only by the thread that drives the device.
class Console {
public:
  explicit Console(GlobalMemory &memory) : memory(memory) {}

  /// An empty buffer for one launch of vxcc's printf.
  Ref<Buffer> takePrintBuffer();

  struct Findings {
    std::string assertions;
    bool overflowed = false;
  };
  /// Takes it back. Failed assertions are printed at once, and the rest by flush().
  Findings drain(Ref<Buffer> printBuffer);

  /// Empties upstream's console rings.
  void drainRings();

  void flush();
  /// Whether a kernel has printed since this was last cleared.
  std::atomic<bool> hasPrinted = false;
  /// Frees the buffers that no launch has.
  void dropPrintBuffers() { spareBuffers.clear(); }

private:
  static constexpr unsigned kRings = 64;

  void hold(const std::string &text);

  GlobalMemory &memory;
  std::vector<Ref<Buffer>> spareBuffers;
  std::array<std::string, kRings> unfinishedLines;

  std::mutex heldMutex;
  std::string held;
};

} // namespace vx
