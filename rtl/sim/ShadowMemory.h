// The reference model's own copy of global memory, and a record of the words that are raced for.
//
// With one core, the checker steps the model in the order in which memory sees the RTL's accesses,
// so even loads that race with other warps must agree. Only another core or the host can rightly
// make them differ. A second copy follows the RTL's stores, which shows up those of the host.
#pragma once

#include "rtl/sim/Dram.h"

#include <optional>
#include <unordered_map>

namespace vx::rtl {

class ShadowMemory : public PortObserver {
public:
  struct Difference {
    uint64_t address;
    uint64_t inRtl;
    uint64_t inModel;
  };

  explicit ShadowMemory(std::span<const isa::Region> regions);

  std::span<const isa::Region> modelRegions() const { return model.regions(); }
  void modelWrote(unsigned core, uint64_t address) { writers[wordOf(address)] |= 1U << core; }

  /// Whether the host or another core has written the word.
  bool isRacedFor(unsigned core, uint64_t address) const;
  /// The first word that the two have left different, although only one core wrote it.
  std::optional<Difference> firstDifference() const;

  void lineRead(uint64_t address, const Line &line) override;
  void lineWritten(uint64_t address, const Line &line, uint64_t strobes) override {
    rtl.write(address, line, strobes);
  }

private:
  static constexpr uint32_t kHostWriter = 1U << 31;

  static uint64_t wordOf(uint64_t address) { return address & -uint64_t{kWordBytes}; }
  uint32_t writersOf(uint64_t address) const;
  Memory copy(std::span<const isa::Region> regions);

  std::vector<std::vector<uint8_t>> storage;
  Memory model;
  Memory rtl;
  /// For each word, a bit for each core that has written it, and kHostWriter.
  std::unordered_map<uint64_t, uint32_t> writers;
};

} // namespace vx::rtl
