// One load, store or atomic of a whole warp.
#pragma once

#include "simx/engine/Warp.h"
#include "tools/vxcheck/checker/Program.h"
#include "tools/vxcheck/checker/Stamp.h"

namespace vx::check {

using simx::kLanes;
using simx::LaneMask;
using simx::Lanes;
using simx::SetBits;

struct Access {
  const simx::Warp &warp;
  const simx::Op &op;
  /// The instruction's own site, and the one to report: in the device library, that of the call.
  const Site &notes;
  const Site &site;
  ThreadId firstThread;
  unsigned bytes;
  Lanes<uint64_t> addresses;

  bool isAtomic() const { return op.operation.isAtomic(); }
  bool writes() const { return op.operation.writesMemory(); }

  /// The lanes, active or not, whose first `width` bytes all lie in the range.
  LaneMask lanesWithin(uint64_t begin, uint64_t size, unsigned width) const {
    const uint64_t starts = size < width ? 0 : size - width + 1;
    LaneMask within = 0;
    for (unsigned lane = 0; lane < kLanes; ++lane)
      within |= LaneMask{addresses[lane] - begin < starts} << lane;
    return within;
  }
};

/// Such as "write of 4 bytes".
inline std::string describeAccess(std::string_view action, unsigned bytes) {
  return std::string(action) + " of " + countOf(bytes, "byte");
}

inline std::string describe(const Access &access) {
  const bool isAtomic = access.isAtomic() || access.notes.has(isa::NoteKind::Atomic);
  return describeAccess(isAtomic          ? "atomic access"
                        : access.writes() ? "write"
                                          : "read",
                        access.bytes);
}

} // namespace vx::check
