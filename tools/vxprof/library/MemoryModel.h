// What a warp's memory instruction costs, worked out from its addresses. The rules are those of the
// RTL's load/store unit, in rtl/lsu/, and give the same totals as its counters.
#pragma once

#include "isa/Backend.h"
#include "simx/model/Lanes.h"
#include "tools/vxprof/Messages.h"

namespace vx::prof {

struct AccessForm {
  uint8_t bytes = 0; ///< For each lane.
  bool isAtomic = false;

  static AccessForm of(uint32_t instructionWord);
};

class MemoryModel {
public:
  static constexpr unsigned kLineBytes = isa::DeviceShape{}.cacheLineBytes;
  static constexpr unsigned kBankBytes = 4;
  static constexpr unsigned kMaxBanks = 64;

  MemoryModel() = default;
  /// `banks` is a power of two.
  MemoryModel(const isa::Launch &launch, unsigned banks);

  /// Adds an access to each space that any lane touches. `addresses` are by lane.
  void charge(AccessForm form, simx::LaneMask mask, const uint64_t *addresses,
              std::array<Traffic, kSpaceCount> &traffic) const;

private:
  struct Range {
    uint64_t begin = 0;
    uint64_t size = 0;

    bool contains(uint64_t address) const { return address - begin < size; }
  };

  Space spaceOf(uint64_t address) const;
  uint64_t interleaved(uint64_t stackAddress) const;
  Traffic costOf(AccessForm form, Space space, simx::LaneMask lanes,
                 const uint64_t *addresses) const;
  unsigned busiestBank(std::span<const uint64_t> sortedAddresses) const;

  unsigned banks = kMaxBanks;
  unsigned stackLog2 = 0;
  Range arguments;
  Range constants;
};

} // namespace vx::prof
