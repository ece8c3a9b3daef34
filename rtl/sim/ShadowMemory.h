// The reference model's own copy of global memory, and a record of the words that are raced for.
//
// The checker steps the model in the order in which memory sees each core's accesses, so even
// loads that race with other warps of the core must agree. Only another core or the host can
// rightly make them differ. A second copy follows the RTL's stores, which shows up those of the
// host.
//
// Regions can be huge and hardly used, and may come and go. So a line is copied when either side
// first touches it, and the model is given each line as a region of its own.
#pragma once

#include "rtl/sim/Dram.h"

#include <optional>
#include <unordered_map>

namespace vx::rtl {

/// Neither a stack, nor shared memory, nor the device's own.
constexpr bool isGlobal(uint64_t address) {
  return address < isa::kStackWindowBase ||
         (address >= isa::kSharedWindowBase + isa::kSharedWindowBytes &&
          address < kDeviceMemoryBase);
}

class ShadowMemory final : public PortObserver, public isa::RegionMap {
public:
  struct Difference {
    uint64_t address;
    uint64_t inRtl;
    uint64_t inModel;
  };

  explicit ShadowMemory(const Memory &original) : original(original) {}

  /// No region that has been found may be used afterwards.
  void clear() { lines = decltype(lines)(); }

  std::optional<isa::Region> find(uint64_t address) const override;
  std::vector<isa::Region> all() const override;
  uint64_t version() const override { return 0; }

  void modelWrites(unsigned core, uint64_t address);

  /// Whether the host or another core has written a word that the model has accessed.
  bool isRacedFor(unsigned core, uint64_t address) const;
  /// The first word that the two have left different, although only one core wrote it.
  std::optional<Difference> firstDifference() const;

  void lineRead(uint64_t address, const Line &line) override;
  void lineWritten(uint64_t address, const Line &line, uint64_t strobes) override;

private:
  static constexpr uint32_t kHostWriter = 1U << 31;

  struct TouchedLine {
    Line inRtl{};
    Line inModel{};
    /// For each word, a bit for each core that has written it, and kHostWriter.
    std::array<uint32_t, std::tuple_size_v<Line>> writers{};
  };

  TouchedLine &touch(uint64_t address) const;

  const Memory &original;
  mutable std::unordered_map<uint64_t, TouchedLine> lines;
};

} // namespace vx::rtl
