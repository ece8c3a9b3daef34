#include "simx/translator/emit/RawSpills.h"

#include "llvm/IR/MDBuilder.h"

#include <utility>

namespace vx::simx::jit {

using llvm::Instruction;
using llvm::Value;

void RawSpills::test(const Bundle &a, const Bundle &b) {
  const Bundle found =
      streams.map([](Builder &at, Value *x, Value *y) { return at.CreateFCmpUNO(x, y); }, a, b);
  hasNans = hasNans.empty() ? found : streams.binary(Instruction::Or, hasNans, found);
}

void RawSpills::add(uint32_t height, const Bundle &singles) {
  if (heights.empty())
    hasNans = untested = {};
  heights.insert(height);
  if (untested.empty())
    untested = singles;
  else
    test(std::exchange(untested, {}), singles);
}

void RawSpills::mend(Value *stackRows, Value *mask) {
  Builder &builder = streams.scalar;
  if (!untested.empty())
    test(untested, untested);
  Value *isNeeded = builder.CreateIsNotNull(streams.maskOf(hasNans));
  streams.sync();
  const std::vector<uint32_t> list(heights.begin(), heights.end());
  heights.clear();

  llvm::BasicBlock *before = builder.GetInsertBlock();
  llvm::BasicBlock *loop = streams.newBlock();
  llvm::BasicBlock *done = streams.newBlock();
  builder.CreateCondBr(isNeeded, loop, done,
                       llvm::MDBuilder(builder.getContext()).createUnlikelyBranchWeights());
  builder.SetInsertPoint(loop);
  llvm::PHINode *index = builder.CreatePHI(streams.i64, 2);
  Value *next = builder.Insert(llvm::BinaryOperator::CreateAdd(index, builder.getInt64(1)));
  index->addIncoming(builder.getInt64(0), before);
  index->addIncoming(next, loop);
  Value *isLast = builder.Insert(
      new llvm::ICmpInst(llvm::CmpInst::ICMP_EQ, next, builder.getInt64(list.size())));
  Instruction *branch = builder.CreateCondBr(isLast, done, loop);

  builder.SetInsertPoint(branch);
  Value *height = streams.entryOf(llvm::ConstantDataArray::get(builder.getContext(), list), index);
  Value *row = builder.CreatePtrAdd(stackRows, builder.CreateMul(height, builder.getInt32(kLanes)));
  const Bundle raw =
      streams.cast(Instruction::BitCast, streams.load(row, 32), builder.getFloatTy());
  streams.store(streams.cast(Instruction::BitCast, values.withCanonicalNans(raw), streams.i32), row,
                mask);
  streams.sync();
  branch->moveBefore(*loop, loop->end());
  builder.SetInsertPoint(done);
}

} // namespace vx::simx::jit
