// The blocks of global memory that are in no pool, and the regions through which kernels see them.
#pragma once

#include "runtime/vortex/Block.h"

namespace vx {

class BlocksApart {
public:
  /// Regions begin and end at multiples of this.
  static constexpr uint64_t kRegionUnit = 8;

  void add(const Block &block) { byAddress.emplace(block.address, block); }
  void remove(const Block &block) { byAddress.erase(block.address); }
  bool overlaps(uint64_t address, uint64_t size) const;

  void setReach(const Block &block, Reach reach) { byAddress.at(block.address).reach = reach; }
  /// These leave out the blocks that have less than the `least` reach.
  std::optional<isa::Region> findRegion(uint64_t address, Reach least = Reach::OwnDevice) const;
  void appendRegions(std::vector<isa::Region> &regions, Reach least = Reach::OwnDevice) const;

private:
  using Map = std::map<uint64_t, Block>;

  void appendRegions(Map::const_iterator entry, std::vector<isa::Region> &regions) const;

  Map byAddress;
};

} // namespace vx
