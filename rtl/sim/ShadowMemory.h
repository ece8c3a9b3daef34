// The reference model's own copy of global memory, and a record of the words that are raced for.
//
// With one core, the checker steps the model in the order in which memory sees the RTL's accesses,
// so even loads that race with other warps must agree. Only another core or the host can rightly
// make them differ. A second copy follows the RTL's stores, which shows up those of the host.
//
// Regions can be huge and hardly used, so a line is copied when either side first touches it.
#pragma once

#include "rtl/sim/Dram.h"

#include <map>
#include <optional>

namespace vx::rtl {

/// Neither a stack nor shared memory.
constexpr bool isGlobal(uint64_t address) {
  return address < isa::kStackWindowBase ||
         address >= isa::kSharedWindowBase + isa::kSharedWindowBytes;
}

class ShadowMemory : public PortObserver {
public:
  struct Difference {
    uint64_t address;
    uint64_t inRtl;
    uint64_t inModel;
  };

  explicit ShadowMemory(std::span<const isa::Region> regions);

  std::span<const isa::Region> modelRegions() const { return model.regions(); }
  /// Must come before each access of the model.
  void modelAccesses(unsigned core, uint64_t address, bool writes);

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
    /// For each word, a bit for each core that has written it, and kHostWriter.
    std::array<uint32_t, std::tuple_size_v<Line>> writers{};
  };

  TouchedLine &touch(uint64_t address);

  Memory original;
  model::Mapping storage;
  Memory model;
  std::map<uint64_t, TouchedLine> lines;
};

} // namespace vx::rtl
