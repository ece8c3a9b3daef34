#include "simx/translator/emit/Gathers.h"

#include "llvm/Transforms/Utils/LowerAtomic.h"

namespace vx::simx::jit {
namespace {

using llvm::Instruction;
using llvm::Value;

constexpr unsigned kWordBytes = 4;

/// The part of a shift that a gather's addressing mode can do.
unsigned scaleOf(unsigned shift, unsigned bytes) {
  const unsigned log2 = std::countr_zero(bytes);
  return bytes >= kWordBytes && shift >= log2 ? log2 : 0;
}

Bundle gatherElements(Streams &streams, Value *host, const Bundle &indices, unsigned scale,
                      unsigned bytes, Value *mask) {
  return streams.map(
      [&](Builder &builder, Value *index, Value *truth) {
        llvm::Type *type = typeLike(index, builder.getIntNTy(8 * bytes));
        return builder.CreateMaskedGather(
            type, builder.CreateGEP(builder.getIntNTy(8 << scale), host, index), llvm::Align(bytes),
            truth, llvm::Constant::getNullValue(type));
      },
      indices, streams.truthsOf(mask));
}

Value *updated(Builder &builder, Action action, Value *old, llvm::ArrayRef<Value *> operands) {
  using Kind = llvm::AtomicRMWInst;
  constexpr Kind::BinOp kKinds[] = {Kind::Xchg, Kind::Add, Kind::Xor,  Kind::And, Kind::Or,
                                    Kind::Min,  Kind::Max, Kind::UMin, Kind::UMax};
  if (action == Action::Store)
    return operands[0];
  if (action == Action::AmoCas)
    return builder.CreateSelect(builder.CreateICmpEQ(old, operands[1]), operands[0], old);
  return llvm::buildAtomicRMWValue(
      kKinds[static_cast<size_t>(action) - static_cast<size_t>(Action::AmoSwap)], builder, old,
      operands[0]);
}

} // namespace

int64_t Indices::reach(unsigned bytes) const {
  const unsigned rest = shift - scaleOf(shift, bytes);
  return (int64_t{1} << (bytes >= kWordBytes ? 31 : 30) >> rest) - 1 - overshoot;
}

Bundle gather(Streams &streams, const CheckedLanes &lanes, unsigned bytes, Value *mask) {
  Builder &builder = streams.scalar;
  mask = lanes.includeInactiveLanes ? builder.getInt32(kAllLanes) : mask;
  const unsigned scale = scaleOf(lanes.indices.shift, bytes);
  Bundle indices =
      streams.binary(Instruction::Shl, lanes.indices.vector, lanes.indices.shift - scale);
  if (bytes >= kWordBytes)
    return gatherElements(streams, lanes.host, indices, scale, bytes, mask);

  // No host gathers less than words. The aligned one around an element lies in the same page.
  Value *skew = builder.CreateAnd(builder.CreatePtrToInt(lanes.host, streams.i64), kWordBytes - 1);
  indices =
      streams.binary(Instruction::Add, indices,
                     {builder.CreateTrunc(skew, indices.front()->getType()->getScalarType())});
  const Bundle words = gatherElements(
      streams, builder.CreatePtrAdd(lanes.host, builder.CreateNeg(skew)),
      streams.binary(Instruction::And, indices, -uint64_t{kWordBytes}), 0, kWordBytes, mask);
  const Bundle places = streams.binary(
      Instruction::And, streams.cast(Instruction::Trunc, indices, streams.i32), kWordBytes - 1);
  return streams.cast(
      Instruction::Trunc,
      streams.binary(Instruction::LShr, words, streams.binary(Instruction::Shl, places, 3)),
      builder.getIntNTy(8 * bytes));
}

Bundle accessInOrder(Streams &streams, Value *team, const CheckedLanes &lanes, Operation operation,
                     llvm::ArrayRef<Bundle> operands, Value *mask, bool wantsResult) {
  Builder &builder = streams.scalar;
  llvm::Type *element = builder.getIntNTy(8 * bytesOf(operation.type));
  llvm::Type *held = bytesOf(operation.type) > kWordBytes ? streams.i64 : streams.i32;
  const auto operandAt = [&](size_t number) {
    return streams.at(team, offsetof(Team, operands) + number * sizeof(Operand));
  };
  Value *indices = streams.at(team, offsetof(Team, indices));
  Value *results = streams.at(team, offsetof(Team, result));
  streams.store(lanes.indices.vector, indices);
  for (const auto [number, operand] : llvm::enumerate(operands))
    if (!isScalar(operand))
      streams.store(operand, operandAt(number));
  streams.sync();

  streams.forEachLane(mask, [&](Value *lane) {
    const auto entryIn = [&](Value *table, llvm::Type *type) {
      return builder.CreateLoad(type, builder.CreateGEP(type, table, lane));
    };
    Value *index = builder.CreateSExt(
        entryIn(indices, lanes.indices.areWide() ? streams.i64 : streams.i32), streams.i64);
    Value *address =
        builder.CreatePtrAdd(lanes.host, builder.CreateShl(index, lanes.indices.shift));
    llvm::SmallVector<Value *, 2> own;
    for (const auto [number, operand] : llvm::enumerate(operands))
      own.push_back(builder.CreateTrunc(
          isScalar(operand) ? operand.front() : entryIn(operandAt(number), held), element));

    Value *old = builder.CreateLoad(element, address);
    if (operation.writesMemory())
      builder.CreateStore(updated(builder, operation.action, old, own), address);
    if (wantsResult)
      builder.CreateStore(builder.CreateZExt(old, held), builder.CreateGEP(held, results, lane));
  });
  if (!wantsResult)
    return {};
  return streams.cast(Instruction::Trunc, streams.load(results, held->getIntegerBitWidth()),
                      element);
}

} // namespace vx::simx::jit
