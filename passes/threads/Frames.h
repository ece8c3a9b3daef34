// The memory in which a scheduled lane keeps its state while the others run. It is all on the
// lane's own stack. The structs serve only for their layout, which is the same on the device.
#pragma once

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Intrinsics.h"

#include <cstddef>
#include <cstdint>

namespace vx {

/// What a lane that has stopped asks of the scheduler.
struct Request {
  /// Any other number is an intrinsic to call: a meeting, or one that saves or restores the stack.
  enum Operation : uint32_t {
    kResume = llvm::Intrinsic::not_intrinsic,
    kFinish = llvm::Intrinsic::num_intrinsics,
    kCall, ///< The operands become the new frame's `function` and `exchange`.
    kReturn,
    kAllocate, ///< The operand is the number of bytes.
  };

  uint32_t operation;
  uint32_t mask; ///< The lanes to wait for.
  uint64_t operands[4];
  uint64_t result[2];

  static constexpr size_t offsetOfOperand(size_t index) {
    return offsetof(Request, operands) + index * sizeof(uint64_t);
  }
};

/// The start of a function's frame. Its variables follow, and the values that it needs after a
/// stop.
struct Frame {
  static constexpr uint32_t kKernel = 0;
  static constexpr uint32_t kStart = 0;

  uint32_t place;    ///< Where the function resumes.
  uint32_t function; ///< Which one it is.
  uint64_t caller;   ///< The caller's frame.
  uint64_t stack;    ///< The stack pointer to go back to.
  uint64_t exchange; ///< Where the caller has left the arguments, and will look for the result.
};

inline llvm::Value *addressIn(llvm::IRBuilderBase &builder, llvm::Value *base, uint64_t offset) {
  return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), base, offset);
}

inline llvm::Value *loadFrom(llvm::IRBuilderBase &builder, llvm::Value *base, uint64_t offset,
                             llvm::Type *type) {
  return builder.CreateLoad(type, addressIn(builder, base, offset));
}

inline void storeIn(llvm::IRBuilderBase &builder, llvm::Value *base, uint64_t offset,
                    llvm::Value *value) {
  builder.CreateStore(value, addressIn(builder, base, offset));
}

} // namespace vx
