// The shape and the memory of the strict driver's device.
#pragma once

#include "isa/backend/RegionMap.h"
#include "support/Environment.h"
#include "support/Messages.h"

#include <cstdio>
#include <cstring>
#include <map>

namespace vx::strict {

/// What real hardware would get wrong in silence, or hang on, ends the process.
[[noreturn]] inline void fail(const std::string &what) {
  std::fprintf(stderr, "strict driver: %s\n", what.c_str());
  std::_Exit(99);
}

/// What upstream fixes when it is built, a test sets in the environment.
struct Settings {
  static unsigned read(const char *name, unsigned fallback) {
    return environment::readNumber(name, 0, 64, fallback);
  }

  unsigned xlen = read("STRICT_XLEN", 64);
  unsigned lanes = read("STRICT_LANES", 32);
  unsigned aluLanes = read("STRICT_ALU_LANES", 32);
  unsigned warps = read("STRICT_WARPS", 32);
  /// Only the first takes blocks.
  unsigned cores = read("STRICT_CORES", 1);
  unsigned sharedLog2 = read("STRICT_SHARED_LOG2", 17);
  unsigned memoryLog2 = read("STRICT_MEMORY_LOG2", 33);
  bool hasAtomics = read("STRICT_ATOMICS", 1);
  bool hasL2 = read("STRICT_L2", 0);
  bool hasTensorUnit = read("STRICT_TENSOR", 1);
  /// Without these, it has only fp16 and bf16.
  bool hasAllFormats = read("STRICT_ALL_FORMATS", 1);
};

/// What memory holds until it is written.
inline void poison(uint8_t *bytes, uint64_t size) {
  constexpr uint32_t kPattern = 0xBAADF00D;
  for (uint64_t offset = 0; offset < size; offset += sizeof kPattern)
    std::memcpy(bytes + offset, &kPattern, sizeof kPattern);
}

/// Every address from the I/O page up to the stacks, or to the end of a smaller memory.
class Memory final : public isa::RegionMap {
public:
  explicit Memory(const Settings &settings)
      : end(std::min(uint64_t{1} << settings.memoryLog2, isa::kStackWindowBase)) {}

  std::optional<isa::Region> find(uint64_t address) const override {
    if (address >= end)
      return std::nullopt;
    const uint64_t begin = address / kPageBytes * kPageBytes;
    const auto [page, isNew] = pages.try_emplace(begin, kPageBytes);
    if (isNew)
      poison(page->second.data(), kPageBytes);
    return isa::Region{begin, kPageBytes, page->second.data(), true};
  }
  std::vector<isa::Region> all() const override { return {}; }
  uint64_t version() const override { return 0; }

  uint8_t *at(uint64_t address) const {
    const std::optional<isa::Region> page = find(address);
    if (!page)
      fail(formatText("a copy reaches 0x%lx, which is outside the memory", address));
    return page->host + (address - page->address);
  }

private:
  static constexpr uint64_t kPageBytes = 64 << 10;

  uint64_t end;
  mutable std::map<uint64_t, std::vector<uint8_t>> pages;
};

} // namespace vx::strict
