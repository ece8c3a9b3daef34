// The operations at which threads wait for each other, while they are still NVVM intrinsics.
#pragma once

#include <optional>

namespace llvm {
class CallBase;
class Function;
class Value;
} // namespace llvm

namespace vx {

enum class Meeting {
  Lanes,    ///< The lanes of a member mask, wherever in the code each of them is.
  Block,    ///< All live threads.
  WholeWarp ///< All lanes, at this very instruction: the matrix operations.
};

std::optional<Meeting> meetingOf(const llvm::Function &callee);
std::optional<Meeting> meetingOf(const llvm::Value &value);

/// The lanes that a meeting waits for, as an i32.
llvm::Value *memberMask(const llvm::CallBase &meeting);

} // namespace vx
