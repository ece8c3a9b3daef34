#include "simx/translator/emit/Interleaving.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Analysis/VectorUtils.h"

namespace vx::simx::jit {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

struct VectorFile {
  unsigned bits;
  unsigned spareRegisters; ///< The others are left for constants.
};

/// By Host.
constexpr VectorFile kVectorFiles[] = {{256, 14}, {512, 24}, {128, 24}};

/// All chunks share a splat.
bool isOwnVector(const Value *value, const BasicBlock &stream) {
  const auto *instruction = llvm::dyn_cast<Instruction>(value);
  return instruction != nullptr && instruction->getParent() == &stream &&
         value->getType()->isVectorTy() && llvm::getSplatValue(value) == nullptr;
}

/// The most registers that a stream's own vectors take at once.
unsigned pressureOf(const BasicBlock &stream, unsigned registerBits) {
  const auto sizeOf = [&](const Value *value) {
    return llvm::divideCeil(value->getType()->getPrimitiveSizeInBits().getFixedValue(),
                            registerBits);
  };
  llvm::SmallPtrSet<const Value *, 32> live;
  unsigned now = 0;
  unsigned most = 1;
  for (const Instruction &instruction : llvm::reverse(stream)) {
    now -= live.erase(&instruction) ? sizeOf(&instruction) : 0;
    for (const Value *operand : instruction.operands())
      if (isOwnVector(operand, stream) && live.insert(operand).second)
        now += sizeOf(operand);
    most = std::max(most, now);
  }
  return most;
}

} // namespace

void appendInterleaved(BasicBlock &target, llvm::ArrayRef<BasicBlock *> streams, Host host) {
  const VectorFile file = kVectorFiles[static_cast<size_t>(host)];
  const size_t fitting = file.spareRegisters / pressureOf(*streams.front(), file.bits);
  const size_t abreast = llvm::bit_floor(std::clamp<size_t>(fitting, 1, streams.size()));
  for (; !streams.empty(); streams = streams.drop_front(abreast)) {
    const llvm::ArrayRef<BasicBlock *> group = streams.take_front(abreast);
    while (!llvm::all_of(group, std::mem_fn(&BasicBlock::empty)))
      for (BasicBlock *stream : group)
        if (!stream->empty())
          target.splice(target.end(), stream, stream->begin());
  }
}

} // namespace vx::simx::jit
