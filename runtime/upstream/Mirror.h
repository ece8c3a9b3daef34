// Keeps the device's memory and the host's copy of it in step, with few copies.
//
// The host says when it touches an ordinary block. So its writes go over before the next launch,
// and what a kernel may have written comes back only when the host reads it.
//
// It touches a shared block unseen. Such a block has a shadow, which holds what both sides last
// agreed on. Before a launch, the lines that differ from it go over. Afterwards all comes back,
// since nothing tells what a kernel has written, and the host takes only the bytes that differ.
#pragma once

#include "isa/backend/MemoryMap.h"
#include "runtime/upstream/CommandProcessor.h"
#include "runtime/upstream/RangeSet.h"

namespace vx::upstream {

/// Functions that take the command processor need it to be idle.
class Mirror {
public:
  void add(const isa::Region &region, bool isShared);
  void remove(uint64_t address);
  bool isShared(uint64_t address) const { return blockAt(address).isShared; }
  void share(CommandProcessor &processor, uint64_t address);

  void publish(Range range);
  bool isStale(Range range) const { return !stale.within(range).empty(); }
  void refresh(CommandProcessor &processor, Range range);

  void beforeLaunch(CommandProcessor &processor);
  void afterLaunch(CommandProcessor &processor);
  /// Whether the host has written anything that the device has yet to see.
  bool hasUnsentChanges() const;

  /// Whether it is a host address of a shared block, which kernels know by another.
  bool isOnlyHostAddress(uint64_t value) const;

private:
  struct Block {
    isa::Region region;
    bool isShared = false;
    /// Of a shared block; empty until the device has had it.
    std::vector<uint8_t> shadow = {};

    Range range() const { return {region.address, region.address + region.size}; }
    std::span<uint8_t> bytes(Range part) const {
      return {region.host + (part.begin - region.address), part.size()};
    }
  };

  const Block &blockAt(uint64_t address) const;
  static void sendChanges(CommandProcessor &processor, Block &block);
  static void takeChanges(CommandProcessor &processor, Block &block);

  std::map<uint64_t, Block> blocks; ///< By address.
  /// Of ordinary blocks: where the host's bytes are the newer, and where the device's may be.
  RangeSet unsent;
  RangeSet stale;
};

} // namespace vx::upstream
