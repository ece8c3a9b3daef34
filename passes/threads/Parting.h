// Where two lanes can get to, each without the other, once a branch has parted them.
#pragma once

#include "passes/threads/Stops.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/CycleInfo.h"

namespace vx {

/// The paths from a branch, as far as the first meeting of the whole warp on each. Two lanes can be
/// at two of its places without having met again only if those have different labels.
struct Parting {
  using Label = unsigned;

  struct Arrival {
    unsigned stop; ///< An index into the function's stops.
    Label label;
    /// The loop around the branch that the lane has gone round to get here, if any.
    const llvm::Cycle *repeated;
    /// Which of the writes are made before the warp comes here.
    llvm::BitVector earlierWrites;
  };

  /// A block with a store that another thread can see.
  struct Write {
    const llvm::BasicBlock *block;
    Label label;
  };

  llvm::SmallVector<Arrival, 0> arrivals;
  llvm::SmallVector<Write> writes;
  /// The blocks at which one lane can leave a loop around the branch while the other repeats it.
  llvm::SmallVector<const llvm::BasicBlock *> loopExits;
};

/// The control flow of a function, in the order in which a warp runs it.
class FlowOrder {
public:
  FlowOrder(llvm::Function &function, llvm::ArrayRef<Stop> stops);

  /// If not, branches cannot be followed.
  bool isReducible() const { return reducible; }
  Parting follow(const llvm::BasicBlock &branch) const;

private:
  class Walk;

  struct Block {
    unsigned position = 0;
    /// These two tell of what comes before any meeting of the whole warp.
    llvm::SmallVector<unsigned, 1> stops;
    bool writes = false;
    bool holdsWarp = false;
  };

  void place(const llvm::Cycle *loop, llvm::ArrayRef<const llvm::BasicBlock *> members);

  llvm::CycleInfo cycles;
  llvm::DenseMap<const llvm::BasicBlock *, Block> blocks;
  llvm::DenseMap<const llvm::Cycle *, unsigned> loopEnds;
  unsigned placed = 0;
  bool reducible = true;
};

} // namespace vx
