#include "simx/translator/Vectors.h"

#include "simx/model/SoftFloat.h"

namespace vx::simx {
namespace {

constexpr unsigned kHalfBytes = kVectorBytes / 2;

/// Rounding is encoded in the bit that would otherwise ask for a broadcast from memory.
Traits folding(Traits traits) {
  traits.folds = traits.options == asmjit::InstOptions::kNone;
  return traits;
}

template <class Function> Lanes<uint64_t> tabulate(Function function) {
  Lanes<uint64_t> values;
  for (unsigned lane = 0; lane < kLanes; ++lane)
    values[lane] = function(lane);
  return values;
}

} // namespace

Vec Vectors::splat(bool isWide, Scalar value) {
  if (value.isConstant())
    return uniform(isWide, constantPart(isWide, tabulate([&](unsigned) { return value.offset; })));
  return uniform(isWide,
                 lir.vector(kBroadcast.of(isWide), {lowBytes(scalars.reg(value), isWide ? 8 : 4)}));
}

Ref Vectors::constantPart(bool isWide, std::span<const uint64_t> values) {
  VectorBytes bytes;
  const unsigned laneBytes = isWide ? 8 : 4;
  for (unsigned lane = 0; lane < kVectorBytes / laneBytes; ++lane)
    std::memcpy(&bytes[lane * laneBytes], &values[lane], laneBytes);
  return lir.vector(Inst::kIdVmovdqa64, {lir.constant(bytes)});
}

Vec Vectors::constant(bool isWide, const Lanes<uint64_t> &values) {
  const unsigned lanes = Vec{isWide}.partLanes();
  return build(isWide, [&](unsigned i) {
    return constantPart(isWide, std::span(values).subspan(i * lanes));
  });
}

Vec Vectors::map(ByWidth inst, const Vec &a, Operand last, Traits traits) {
  Vec result = build(a.isWide, [&](unsigned i) {
    return lir.vector(inst.of(a.isWide), {a.parts[i], last}, traits);
  });
  result.isUniform = a.isUniform;
  return result;
}

Vec Vectors::map(ByWidth inst, const Vec &a, const Vec &b, Operand last, Traits traits) {
  Vec result = build(a.isWide, [&](unsigned i) {
    return lir.vector(inst.of(a.isWide), {a.parts[i], b.parts[i], last}, folding(traits));
  });
  result.isUniform = a.isUniform && b.isUniform;
  return result;
}

Vec Vectors::map(ByWidth inst, const Vec &a, const Vec &b, const Vec &c, Operand last,
                 Traits traits) {
  traits.tied = true;
  Vec result = build(a.isWide, [&](unsigned i) {
    return lir.vector(inst.of(a.isWide), {a.parts[i], b.parts[i], c.parts[i], last},
                      folding(traits));
  });
  result.isUniform = a.isUniform && b.isUniform && c.isUniform;
  return result;
}

Vec Vectors::convert(InstId inst, const Vec &a, bool toWide, Traits traits) {
  if (a.isWide == toWide)
    return map({inst, inst}, a, {}, traits);

  Vec result = build(toWide, [&](unsigned i) {
    if (toWide) {
      Ref half = a.parts[i / 2];
      if (i % 2 != 0 && !a.isUniform)
        half = lir.vector(Inst::kIdVextracti64x4, {half, imm(1)}, {.bytes = kHalfBytes});
      return lir.vector(inst, {lowBytes(half, kHalfBytes)}, traits);
    }
    traits.bytes = kHalfBytes;
    const Ref low = lir.vector(inst, {a.parts[2 * i]}, traits);
    const Ref high = lir.vector(inst, {a.parts[2 * i + 1]}, traits);
    return lir.vector(Inst::kIdVinserti64x4, {low, lowBytes(high, kHalfBytes), imm(1)});
  });
  result.isUniform = a.isUniform;
  return result;
}

Vec Vectors::pickWords(const Vec &a, unsigned which) {
  const Ref indices = constantPart(false, tabulate([&](unsigned i) { return 2 * i + which; }));
  Vec result = build(false, [&](unsigned i) {
    return lir.vector(Inst::kIdVpermt2d, {a.parts[2 * i], indices, a.parts[2 * i + 1]},
                      {.tied = true, .folds = true});
  });
  result.isUniform = a.isUniform;
  return result;
}

Vec Vectors::joinWords(const Vec &low, const Vec &high) {
  return build(true, [&](unsigned i) {
    const Ref indices = constantPart(
        false, tabulate([&](unsigned word) { return i % 2 * 8 + word / 2 + word % 2 * 16; }));
    return lir.vector(Inst::kIdVpermt2d, {low.parts[i / 2], indices, high.parts[i / 2]},
                      {.tied = true, .folds = true});
  });
}

Vec Vectors::canonical(const Vec &a) {
  if (!a.hasHostNans)
    return a;
  // A digit for each class of input: 0 keeps the destination, for both kinds of NaN, and 1 copies.
  constexpr uint64_t kCopyAllButNans = 0x11111100;
  const Vec nan = splat(a.isWide, (a.isWide ? kDouble : kSingle).canonicalNan());
  return map({Inst::kIdVfixupimmps, Inst::kIdVfixupimmpd}, nan, a, splat(a.isWide, kCopyAllButNans),
             imm(0));
}

Truth Vectors::compare(ByWidth inst, const Vec &a, const Vec &b, Operand last) {
  Truth truth{a.partCount()};
  for (unsigned i = 0; i < truth.partCount; ++i)
    truth.parts[i] = lir.mask(inst.of(a.isWide), {a.parts[i], b.parts[i], last}, {.folds = true});
  return truth;
}

Ref Vectors::whole(const Truth &truth) {
  if (truth.partCount == 1)
    return truth.parts[0];
  return lir.mask(Inst::kIdKunpckwd, {part(truth, 1, 2), part(truth, 0, 2)});
}

Ref Vectors::part(const Truth &truth, unsigned index, unsigned count) {
  if (count < truth.partCount)
    return lir.mask(Inst::kIdKunpckbw, {truth.parts[2 * index + 1], truth.parts[2 * index]});
  const unsigned ratio = count / truth.partCount;
  const Ref source = truth.parts[index / ratio];
  const unsigned shift = index % ratio * kLanes / count;
  return shift == 0 ? source : lir.mask(Inst::kIdKshiftrd, {source, imm(shift)});
}

Truth Vectors::combine(InstId inst, const Truth &a, const Truth &b) {
  Truth truth{a.partCount};
  for (unsigned i = 0; i < truth.partCount; ++i)
    truth.parts[i] =
        lir.mask(inst, {a.parts[i], truth.partCount == 1 ? whole(b) : part(b, i, truth.partCount)});
  return truth;
}

Truth Vectors::negate(const Truth &a) {
  Truth truth{a.partCount};
  for (unsigned i = 0; i < truth.partCount; ++i)
    truth.parts[i] = lir.mask(Inst::kIdKnotd, {a.parts[i]});
  return truth;
}

Vec Vectors::select(const Truth &condition, const Vec &ifTrue, const Vec &ifFalse) {
  return build(ifTrue.isWide, [&](unsigned i) {
    return lir.vector(ifTrue.isWide ? Inst::kIdVpblendmq : Inst::kIdVpblendmd,
                      {ifFalse.parts[i], ifTrue.parts[i]},
                      {.folds = true, .mask = part(condition, i, ifTrue.partCount())});
  });
}

Vec Vectors::zeroUnless(const Truth &condition, const Vec &a) {
  return build(a.isWide, [&](unsigned i) {
    return lir.vector(kMove.of(a.isWide), {a.parts[i]},
                      {.mask = part(condition, i, a.partCount()), .zeroing = true});
  });
}

Scalar Vectors::firstLane(const Vec &a) {
  return {lir.general(a.isWide ? Inst::kIdVmovq : Inst::kIdVmovd, {lowBytes(a.parts[0], 16)},
                      {.bytes = static_cast<uint8_t>(a.laneBytes())})};
}

Scalar Vectors::lane(const Vec &a, Scalar index) {
  if (a.isUniform || index == Scalar::constant(0))
    return firstLane(a);
  storeToScratch(kValueScratch, a);
  const Scalar start{lir.general(Inst::kIdLea, {inScratch(kValueScratch, 0)})};
  const Scalar offset = scalars.compute({Action::Mul}, index, Scalar::constant(a.laneBytes()));
  const Ref pointer = scalars.reg(scalars.compute({Action::Add}, start, offset));
  return scalars.load(a.isWide ? Type::U64 : Type::U32, at(pointer, 0, a.laneBytes()),
                      {.unique = true});
}

void Vectors::storeToScratch(int64_t offset, const Vec &a) {
  for (unsigned i = 0; i < a.partCount(); ++i)
    lir.effect(Inst::kIdVmovdqa64,
               {inScratch(offset + i * kVectorBytes, kVectorBytes), a.parts[i]});
}

} // namespace vx::simx
