// A launch of hand-made code, with its memory, for any backend or for the reference model. It is a
// value: each copy has its own memory.
#pragma once

#include "isa/backend/Backend.h"

#include <array>
#include <cstring>
#include <string>
#include <vector>

namespace vx::test {

struct TestLaunch {
  /// The code is read-only. The data is writable, and its address is in mscratch.
  static constexpr uint64_t kCodeAddress = isa::kImageLinkAddress;
  static constexpr uint64_t kDataAddress = 0x7F12'3456'0000;

  std::vector<uint32_t> code;
  std::vector<uint64_t> data = std::vector<uint64_t>(4096);
  std::array<uint32_t, 3> block{isa::kWarpLanes, 1, 1};
  std::array<uint32_t, 3> grid{1, 1, 1};
  uint32_t sharedBytes = 0;
  uint32_t stackLog2 = 10;
  bool privateHarts = true;

  /// Valid until this changes or is copied over.
  isa::Launch launch();
  /// The code, an instruction a line.
  std::string listing() const;

  /// The data as an array of T.
  template <class T> T read(size_t index) const {
    T value;
    std::memcpy(&value, reinterpret_cast<const char *>(data.data()) + index * sizeof(T), sizeof(T));
    return value;
  }

private:
  isa::FixedRegions regions;
};

/// On a device that has no other launch.
isa::LaunchEnd runToEnd(isa::Backend &backend, const isa::Launch &launch);

} // namespace vx::test
