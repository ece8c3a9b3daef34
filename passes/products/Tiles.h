// The steps of which the device library makes each mma, gathered into tiles of 16 x 16 sums.
//
// A step adds four words along k to 16 x 8 sums. Steps that each add to the sums of the last form a
// *chain*, and two chains with the same A form a tile. The sums are rounded after each step either
// way, so no result depends on how the steps are gathered.
#pragma once

#include "llvm/ADT/SmallVector.h"

#include <vector>

namespace llvm {
class CallInst;
class Function;
class IRBuilderBase;
class Value;
} // namespace llvm

namespace vx {

/// The arguments of a step; see runtime/device/Primitives.h.
enum StepArgument : unsigned { Multiplier, UpperA, LowerA, FactorB, FirstSum };
inline constexpr unsigned kSumsOfStep = 4;

using Chain = llvm::SmallVector<llvm::CallInst *, 4>;

struct Tile {
  /// One or two, of the same length.
  llvm::SmallVector<Chain, 2> chains;

  /// All its operands are ready here, and none of its results has been used.
  llvm::CallInst &place() const { return *chains.back().back(); }
  /// Four for each chain.
  llvm::SmallVector<llvm::Value *, 8> addends() const;
  /// Takes the steps away. `sums` are in the order of the addends.
  void replace(llvm::IRBuilderBase &builder, llvm::ArrayRef<llvm::Value *> sums) const;
};

/// Of the calls to `step`, in chains of at most `longest`. It moves code to give each tile a place.
std::vector<Tile> gatherTiles(llvm::Function &function, const llvm::Function &step, size_t longest);

} // namespace vx
