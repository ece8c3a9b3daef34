// Loads and stores whose lanes lie in a known pattern, as few vector moves and shuffles.
#pragma once

#include "simx/translator/analysis/Program.h"
#include "simx/translator/emit/Streams.h"

namespace vx::simx::jit {

/// An AccessGroup whose addresses have been checked.
struct CheckedGroup {
  AccessGroup accesses;
  unsigned bytes = 0;
  /// Lane n is at `host + offsets[n] + step * steps[n]`, plus the immediate.
  llvm::Value *host = nullptr;
  llvm::Value *step = nullptr;
  const LanePattern *offsets = nullptr;
  const LanePattern *steps = nullptr;
  /// Only this host thread touches it.
  bool isShared = false;
  /// If not null, no others have been checked, and the lanes are consecutive.
  llvm::Value *onlyLanes = nullptr;

  /// The offsets of the first and last elements that may be touched in each row.
  int64_t lowest() const { return accesses.lowest + std::ranges::min(*offsets); }
  int64_t highest() const { return accesses.highest + std::ranges::max(*offsets); }
};

struct GroupStores {
  CheckedGroup group;
  /// With their immediates, in order.
  llvm::SmallVector<std::pair<int32_t, Bundle>> values;
};

/// In the chunks' streams.
Bundle loadInPattern(Streams &streams, const CheckedGroup &group, int32_t immediate);

/// Blocks run in the order of x, so the next ones will most likely want what lies further along.
void prefetchForLaterBlocks(Streams &streams, const CheckedGroup &group, uint32_t blockWidth);

/// In the scalar stream, after a sync. `scratch` has room for an Operand.
void storeInPattern(Streams &streams, const GroupStores &stores, llvm::Value *mask,
                    llvm::Value *scratch);

} // namespace vx::simx::jit
