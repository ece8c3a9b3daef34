// One load, store or atomic of a whole warp.
#pragma once

#include "simx/engine/Warp.h"
#include "tools/vxcheck/checker/Program.h"
#include "tools/vxcheck/checker/Stamp.h"

namespace vx::check {

using model::kLanes;
using model::LaneMask;
using model::Lanes;
using model::SetBits;

struct Access {
  Access(const simx::Warp &warp, const simx::Op &op, const Site &notes, const Site &site,
         ThreadId firstThread);

  const simx::Warp &warp;
  const simx::Op &op;
  /// The instruction's own site, and the one to report: in the device library, that of the call.
  const Site &notes;
  const Site &site;
  ThreadId firstThread;
  unsigned bytes;
  Lanes<uint64_t> addresses;

  // Of the active lanes. Most checks need no more than these.
  uint64_t lowest;
  uint64_t highest;
  bool isAligned;
  /// All lanes are active, each at the address that follows its neighbour's bytes.
  bool isRow = false;

  bool isAtomic() const { return op.operation.isAtomic(); }
  bool writes() const { return op.operation.writesMemory(); }
  unsigned rank() const { return warp.placement.rank; }

  /// The active lanes whose first `width` bytes all lie in the range.
  LaneMask lanesWithin(uint64_t begin, uint64_t size, unsigned width) const {
    const uint64_t starts = size < width ? 0 : size - width + 1;
    const bool areAll = lowest >= begin && highest - begin < starts;
    return areAll ? warp.mask : lanesBelow(begin, starts);
  }

private:
  LaneMask lanesBelow(uint64_t begin, uint64_t distance) const;
};

/// The active lanes' values of any register, even one that the instruction does not read.
Lanes<uint64_t> valuesOf(const simx::Warp &warp, simx::Reg reg);

/// Such as "write of 4 bytes".
std::string describeAccess(std::string_view action, unsigned bytes);
std::string describe(const Access &access);

} // namespace vx::check
