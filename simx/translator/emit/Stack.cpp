// Accesses in which every lane names the same byte of its own stack, and so the same row in host
// memory. No lane can see another's, so they stay in the chunks' streams.
#include "isa/model/AddressSpace.h"
#include "simx/translator/emit/Emitter.h"

#include "llvm/Analysis/VectorUtils.h"

namespace vx::simx::jit {

using llvm::Instruction;
using llvm::Value;

Value *Emitter::stackRows() {
  return streams.read(streams.pointer, registers.frame(), offsetof(Frame, stackRows));
}

void Emitter::mendSpills() {
  if (!rawSpills.empty())
    rawSpills.mend(stackRows(), hasAllLanes() ? nullptr : mask());
}

/// What the base of the step's address is above the bottom of lane 0's stack.
Value *Emitter::heightOfBase() {
  const Form bottom{.constant = isa::kStackTop - inference.stackBytes(),
                    .perHart = -inference.stackBytes(),
                    .anchor = Anchor::Hart};
  Value *address =
      builder.CreateAdd(read(step->a).base, builder.getInt64(step->instruction.immediate));
  return builder.CreateSub(address, registers.fixedBase(bottom));
}

Value *Emitter::stackHeight(const Plan &plan) {
  if (plan.route == Plan::Frame)
    return builder.getInt64(plan.place);
  Value *height = heightOfBase();
  Site site = siteOf(Site::StackRow);
  site.spanBytes = bytesOf(step->operation.type);
  requireInWindow(site, height, builder.getTrue());
  return height;
}

std::optional<Datum> Emitter::accessStack(const Plan &plan) {
  const Type type = step->operation.type;
  const unsigned bytes = bytesOf(type);
  const bool isKnownWord = plan.route == Plan::Frame && bytes == kStackWordBytes;
  const uint32_t word = plan.place & -kStackWordBytes;
  if (!isKnownWord && (plan.route != Plan::Frame || rawSpills.contains(word) ||
                       rawSpills.contains(word + kStackWordBytes)))
    mendSpills();
  Value *height = stackHeight(plan);
  Value *row = builder.CreatePtrAdd(
      stackRows(),
      builder.CreateMul(builder.CreateAnd(height, -kStackWordBytes), builder.getInt64(kLanes)));
  Value *shift = builder.CreateShl(
      builder.CreateAnd(builder.CreateTrunc(height, streams.i32), kStackWordBytes - 1), 3);

  if (step->is(Action::Store)) {
    const Datum value = read(step->b);
    if (isKnownWord && value.form.hasRawNans && value.form.vector == VectorKind::Singles) {
      rawSpills.add(word, values.numbers(value, Type::F32));
      streams.store(value.vector, row, hasAllLanes() ? nullptr : mask());
      streams.chunksStore = true;
      return std::nullopt;
    }
    if (isKnownWord)
      rawSpills.remove(word);
    storeOnStack(row, shift);
    if (plan.slot != kNone && bytes == kSlotBytes) {
      Datum spilled = value;
      spilled.form = slotForm(spilled.form);
      spilled.form.level = place.nest->level;
      registers.write(plan.slot, spilled);
    }
    return std::nullopt;
  }

  Bundle lanes = streams.load(row, 32);
  if (isKnownWord && rawSpills.contains(word)) {
    lanes =
        values.withCanonicalNans(streams.cast(Instruction::BitCast, lanes, builder.getFloatTy()));
  } else if (bytes < kStackWordBytes) {
    lanes = streams.cast(Instruction::Trunc, streams.binary(Instruction::LShr, lanes, {shift}),
                         builder.getIntNTy(8 * bytes));
  } else if (plan.result.vector == VectorKind::Wide) {
    lanes = streams.map(
        [&](Builder &at, Value *low, Value *high) {
          Value *pairs =
              at.CreateShuffleVector(low, high, llvm::createInterleaveMask(streams.chunkLanes, 2));
          return at.CreateBitCast(pairs, typeLike(low, streams.i64));
        },
        lanes, streams.load(streams.at(row, kStackRowBytes), 32));
  }
  return values.make(plan.result, lanes, type);
}

void Emitter::storeOnStack(Value *row, Value *shift) {
  const unsigned bytes = bytesOf(step->operation.type);
  const Datum value = read(step->b);
  Value *lanes = hasAllLanes() ? nullptr : mask();
  Bundle low = values.words(value);
  if (bytes < kStackWordBytes) {
    const Bundle field{builder.CreateShl(builder.getInt32(lowBits(8 * bytes)), shift)};
    const Bundle old = streams.load(row, 32);
    const Bundle change =
        streams.binary(Instruction::Xor, streams.binary(Instruction::Shl, low, {shift}), old);
    low = streams.binary(Instruction::Xor, old, streams.binary(Instruction::And, change, field));
  }
  streams.store(low, row, lanes);
  streams.chunksStore = true;
  if (bytes <= kStackWordBytes)
    return;

  Bundle high;
  if (value.form.fitsWord())
    high = streams.binary(Instruction::AShr, low, 31);
  else if (value.form.isBoxed() || value.form.fitsUnsignedWord())
    high = {builder.getInt32(value.form.isBoxed() ? UINT32_MAX : 0)};
  else
    high = streams.cast(Instruction::Trunc,
                        streams.binary(Instruction::LShr, values.wide(value), 32), streams.i32);
  streams.store(high, streams.at(row, kStackRowBytes), lanes);
}

} // namespace vx::simx::jit
