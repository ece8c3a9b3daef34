// What the lanes of a warp have in common, beyond what the divergence pass needs to know.
#pragma once

#include "llvm/ADT/Uniformity.h"

#include <optional>

namespace llvm {
class Function;
class Value;
} // namespace llvm

namespace vx {

/// What a proof takes for granted about the launch.
enum class BlockShape {
  Any,
  /// No warp has threads of two rows, so threadIdx.x % 32 is the lane.
  WarpsInRows,
};

/// What the kernel's own attributes promise.
BlockShape requiredShapeOf(const llvm::Function &kernel);

std::optional<llvm::InstructionUniformity> knownUniformity(const llvm::Value &value,
                                                           BlockShape shape);

} // namespace vx
