// What it takes to find the callers of a thread that has faulted.
#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

namespace vx::isa {

struct Launch;

struct ThreadFrames {
  uint64_t returnAddress = 0;
  uint64_t stackPointer = 0;
  uint64_t framePointer = 0;
  /// From the stack pointer up.
  std::vector<uint32_t> stack;

  static auto fields(auto &self) {
    return std::tie(self.returnAddress, self.stackPointer, self.framePointer, self.stack);
  }
};

/// A Backend that can read a thread's registers is also one of these.
class [[gnu::visibility("default")]] FrameSource {
public:
  /// For a launch whose end the latest `advance` has reported. Empty unless an instruction faulted.
  virtual ThreadFrames framesOfFault(const Launch &launch) const = 0;

protected:
  ~FrameSource() = default;
};

} // namespace vx::isa
