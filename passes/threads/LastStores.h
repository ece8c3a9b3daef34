// The stores that lanes make on their way out of a kernel, and the meetings that must wait for
// them.
#pragma once

#include "passes/threads/Accesses.h"
#include "passes/threads/Stops.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

namespace vx {

class LastStores {
public:
  LastStores(const llvm::Function &kernel, llvm::ArrayRef<Stop> stops);

  /// Whether a lane may exit after the block's stores, and those at the meeting then look for them.
  bool matterAfter(const llvm::CallInst &meeting, const llvm::BasicBlock &block);

private:
  /// What the lanes do after a meeting.
  struct Sequel {
    bool waits = false;
    Footprint orderedReads;
  };

  Sequel sequelOf(const llvm::CallInst &meeting) const;

  llvm::ArrayRef<Stop> stops;
  /// The blocks from whose start a lane can return without a meeting of the whole warp.
  llvm::SetVector<const llvm::BasicBlock *> leaving;
  llvm::DenseMap<const llvm::CallInst *, Sequel> sequels;
};

} // namespace vx
