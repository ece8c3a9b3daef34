// A warp's 32 lanes as AVX-512 registers: two for 32-bit lanes, or four for 64-bit lanes.
#pragma once

#include "simx/model/Lanes.h"
#include "simx/translator/Scalars.h"

namespace vx::simx {

struct Vec {
  bool isWide = false;
  std::array<Ref, 4> parts{};
  /// All lanes are known to be equal, and so are all parts.
  bool isUniform = false;
  /// It is the host's result for floats of the lanes' width, so its NaNs are quiet but may not be
  /// the canonical one. Further arithmetic does not care, which saves fixing most of them.
  bool hasHostNans = false;

  unsigned laneBytes() const { return isWide ? 8 : 4; }
  unsigned partCount() const { return isWide ? 4 : 2; }
  unsigned partLanes() const { return kLanes / partCount(); }
  bool operator==(const Vec &) const = default;
};

/// A bit for each lane, in 1, 2 or 4 mask registers. As an integer register it is 0 or 1.
struct Truth {
  unsigned partCount = 1;
  std::array<Ref, 4> parts{};

  bool operator==(const Truth &) const = default;
};

/// An instruction in its forms for 32-bit and for 64-bit lanes.
struct ByWidth {
  InstId narrow;
  InstId wide;

  InstId of(bool isWide) const { return isWide ? wide : narrow; }
};

inline constexpr ByWidth kAdd{Inst::kIdVpaddd, Inst::kIdVpaddq};
inline constexpr ByWidth kSubtract{Inst::kIdVpsubd, Inst::kIdVpsubq};
inline constexpr ByWidth kAnd{Inst::kIdVpandd, Inst::kIdVpandq};
inline constexpr ByWidth kOr{Inst::kIdVpord, Inst::kIdVporq};
inline constexpr ByWidth kXor{Inst::kIdVpxord, Inst::kIdVpxorq};
inline constexpr ByWidth kShiftLeft{Inst::kIdVpslld, Inst::kIdVpsllq};
inline constexpr ByWidth kShiftRight{Inst::kIdVpsrld, Inst::kIdVpsrlq};
inline constexpr ByWidth kShiftRightSigned{Inst::kIdVpsrad, Inst::kIdVpsraq};
inline constexpr ByWidth kMove{Inst::kIdVmovdqu32, Inst::kIdVmovdqu64};
inline constexpr ByWidth kBroadcast{Inst::kIdVpbroadcastd, Inst::kIdVpbroadcastq};
inline constexpr ByWidth kCompare{Inst::kIdVpcmpd, Inst::kIdVpcmpq};
inline constexpr ByWidth kCompareUnsigned{Inst::kIdVpcmpud, Inst::kIdVpcmpuq};
inline constexpr ByWidth kTestAny{Inst::kIdVptestmd, Inst::kIdVptestmq};
inline constexpr ByWidth kTestNone{Inst::kIdVptestnmd, Inst::kIdVptestnmq};

inline Operand predicate(x86::VPCmpImm comparison) { return imm(static_cast<int>(comparison)); }

class Vectors {
public:
  Vectors(Lir &lir, Scalars &scalars) : lir(lir), scalars(scalars) {}

  /// Makes a vector from `makePart(index)`.
  template <class Function> static Vec build(bool isWide, Function makePart) {
    Vec result{isWide};
    for (unsigned index = 0; index < result.partCount(); ++index)
      result.parts[index] = makePart(index);
    return result;
  }
  static Vec uniform(bool isWide, Ref part) { return {isWide, {part, part, part, part}, true}; }

  Vec splat(bool isWide, Scalar value);
  Vec splat(bool isWide, uint64_t value) { return splat(isWide, Scalar::constant(value)); }
  Vec constant(bool isWide, const Lanes<uint64_t> &values);
  /// One register, whose lane i holds `values[i]`.
  Ref constantPart(bool isWide, std::span<const uint64_t> values);

  /// One instruction on each part. The last operand, if there is one, is an immediate.
  Vec map(ByWidth inst, const Vec &a, Operand last = {}, Traits traits = {});
  Vec map(ByWidth inst, const Vec &a, const Vec &b, Operand last = {}, Traits traits = {});
  /// For instructions that overwrite their first operand.
  Vec map(ByWidth inst, const Vec &a, const Vec &b, const Vec &c, Operand last, Traits traits = {});
  /// For an instruction whose result's lanes may be wider or narrower than its operand's.
  Vec convert(InstId inst, const Vec &a, bool toWide, Traits traits = {});

  Vec lowWords(const Vec &a) { return a.isWide ? pickWords(a, 0) : a; }
  Vec highWords(const Vec &a) { return pickWords(a, 1); }
  Vec joinWords(const Vec &low, const Vec &high);
  Vec canonical(const Vec &a);

  Truth compare(ByWidth inst, const Vec &a, const Vec &b, Operand last = {});
  Ref whole(const Truth &truth);
  Ref part(const Truth &truth, unsigned index, unsigned count);
  Truth combine(InstId inst, const Truth &a, const Truth &b);
  Truth negate(const Truth &a);
  Ref constantMask(uint32_t bits) { return lir.mask(Inst::kIdKmovd, {lir.constant(bits)}); }

  Vec select(const Truth &condition, const Vec &ifTrue, const Vec &ifFalse);
  Vec zeroUnless(const Truth &condition, const Vec &a);

  /// Zero-extended.
  Scalar firstLane(const Vec &a);
  Scalar lane(const Vec &a, Scalar index);
  void storeToScratch(int64_t offset, const Vec &a);

private:
  Vec pickWords(const Vec &a, unsigned which);

  Lir &lir;
  Scalars &scalars;
};

} // namespace vx::simx
