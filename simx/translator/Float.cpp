// Translates floating point. AVX-512 can name a rounding mode in each instruction, and has all of
// RISC-V's but ties-away.
#include "simx/model/Semantics.h"
#include "simx/translator/Recorder.h"

namespace vx::simx {
namespace {

using asmjit::InstOptions;
using isa::RoundingMode;
using x86::VCmpImm;

constexpr ByWidth kCompareFloats{Inst::kIdVcmpps, Inst::kIdVcmppd};
constexpr ByWidth kMaximum{Inst::kIdVmaxps, Inst::kIdVmaxpd};
constexpr uint32_t kHalfBox = 0xFFFF0000;

constexpr std::pair<Action, ByWidth> kArithmetic[] = {
    {Action::Fadd, {Inst::kIdVaddps, Inst::kIdVaddpd}},
    {Action::Fsub, {Inst::kIdVsubps, Inst::kIdVsubpd}},
    {Action::Fmul, {Inst::kIdVmulps, Inst::kIdVmulpd}},
    {Action::Fdiv, {Inst::kIdVdivps, Inst::kIdVdivpd}},
    {Action::Fsqrt, {Inst::kIdVsqrtps, Inst::kIdVsqrtpd}},
    // The two instruction sets swap the names of the negated forms.
    {Action::Fmadd, {Inst::kIdVfmadd231ps, Inst::kIdVfmadd231pd}},
    {Action::Fmsub, {Inst::kIdVfmsub231ps, Inst::kIdVfmsub231pd}},
    {Action::Fnmsub, {Inst::kIdVfnmadd231ps, Inst::kIdVfnmadd231pd}},
    {Action::Fnmadd, {Inst::kIdVfnmsub231ps, Inst::kIdVfnmsub231pd}},
};

struct Conversion {
  Type from;
  Type to;
  InstId inst;
  bool isExact = false;
};

/// Those to integers truncate.
constexpr Conversion kConversions[] = {
    {Type::I32, Type::F32, Inst::kIdVcvtdq2ps},
    {Type::U32, Type::F32, Inst::kIdVcvtudq2ps},
    {Type::I64, Type::F32, Inst::kIdVcvtqq2ps},
    {Type::U64, Type::F32, Inst::kIdVcvtuqq2ps},
    {Type::I32, Type::F64, Inst::kIdVcvtdq2pd, true},
    {Type::U32, Type::F64, Inst::kIdVcvtudq2pd, true},
    {Type::I64, Type::F64, Inst::kIdVcvtqq2pd},
    {Type::U64, Type::F64, Inst::kIdVcvtuqq2pd},
    {Type::F32, Type::F64, Inst::kIdVcvtps2pd, true},
    {Type::F64, Type::F32, Inst::kIdVcvtpd2ps},
    {Type::F32, Type::I32, Inst::kIdVcvttps2dq},
    {Type::F32, Type::U32, Inst::kIdVcvttps2udq},
    {Type::F32, Type::I64, Inst::kIdVcvttps2qq},
    {Type::F32, Type::U64, Inst::kIdVcvttps2uqq},
    {Type::F64, Type::I32, Inst::kIdVcvttpd2dq},
    {Type::F64, Type::U32, Inst::kIdVcvttpd2udq},
    {Type::F64, Type::I64, Inst::kIdVcvttpd2qq},
    {Type::F64, Type::U64, Inst::kIdVcvttpd2uqq},
};

struct HostRounding {
  InstOptions options;
  int immediate; ///< For vrndscale and vcvtps2ph.
};

/// Indexed by RoundingMode.
constexpr HostRounding kRoundings[] = {{InstOptions::kNone, 0},
                                       {InstOptions::kX86_ER | InstOptions::kX86_RZ_SAE, 3},
                                       {InstOptions::kX86_ER | InstOptions::kX86_RD_SAE, 1},
                                       {InstOptions::kX86_ER | InstOptions::kX86_RU_SAE, 2}};

/// For each result of fclass but the normal numbers, the bits of vfpclass that pick it out. A later
/// row overrides an earlier one.
constexpr std::pair<int, uint32_t> kClasses[] = {{0x40, 1 << 1}, {0x20, 1 << 5}, {0x10, 1 << 0},
                                                 {0x04, 1 << 3}, {0x02, 1 << 4}, {0x08, 1 << 7},
                                                 {0x80, 1 << 8}, {0x01, 1 << 9}};

class FloatTranslator {
public:
  FloatTranslator(Recorder &recorder, HostRounding rounding)
      : r(recorder), v(recorder.vectors), op(recorder.op()), operation(op.operation),
        isWide(bytesOf(operation.source) == 8), rounding(rounding) {}

  std::optional<Value> translate() {
    if (operation.action == Action::Convert)
      return convert();
    if (operation.rounds())
      return arithmetic();
    if (operation.isIn(Action::Fsgnj, Action::Fsgnjx))
      return injectSign();
    if (operation.isIn(Action::Fmin, Action::Fmax))
      return extremum();
    if (operation.isIn(Action::Feq, Action::Fle))
      return compare();
    return operation.action == Action::Fclass ? classify() : move();
  }

private:
  static Vec fromHost(Vec result) {
    result.hasHostNans = true;
    return result;
  }

  Truth equalsConstant(const Vec &a, uint64_t value) {
    return v.compare(kCompare, a, v.splat(a.isWide, value), predicate(x86::VPCmpImm::kEQ));
  }

  /// An operand as singles or doubles. It may have the host's NaNs.
  Vec number(Reg reg) {
    const Vec held = std::get<Vec>(r.read(reg));
    if (held.isWide == isWide)
      return held;
    if (isWide)
      return r.bits(reg, true);
    const Truth isBoxed = equalsConstant(v.highWords(r.bits(reg, true)), UINT32_MAX);
    return v.select(isBoxed, r.bits(reg, false), v.splat(false, kSingle.canonicalNan()));
  }

  Vec arithmetic() {
    const ByWidth inst =
        std::ranges::find(kArithmetic, operation.action, &std::pair<Action, ByWidth>::first)
            ->second;
    const Traits traits{.options = rounding.options};
    if (operation.isUnary())
      return fromHost(v.map(inst, number(op.a), {}, traits));
    if (operation.isFusedMultiplyAdd())
      return fromHost(v.map(inst, number(op.c), number(op.a), number(op.b), {}, traits));
    return fromHost(v.map(inst, number(op.a), number(op.b), {}, traits));
  }

  Vec injectSign() {
    if (operation.action == Action::Fsgnj && op.a == op.b)
      return number(op.a);
    // Truth tables over the first operand, the second and the sign bit.
    constexpr int kA = 0xF0, kB = 0xCC, kSign = 0xAA;
    int table = kA ^ (kB & kSign);
    if (operation.action != Action::Fsgnjx)
      table = (kA & ~kSign) | ((operation.action == Action::Fsgnj ? kB : ~kB) & kSign);
    return v.map({Inst::kIdVpternlogd, Inst::kIdVpternlogq}, v.canonical(number(op.a)),
                 v.canonical(number(op.b)), v.splat(isWide, formatOf(operation.type).signBit()),
                 imm(table));
  }

  /// vrange does as RISC-V does, zeros included, once the NaNs are quiet.
  Vec extremum() {
    constexpr int kSignOfResult = 4;
    const auto quiet = [&](const Vec &a) { return a.hasHostNans ? a : v.canonical(fromHost(a)); };
    return fromHost(v.map({Inst::kIdVrangeps, Inst::kIdVrangepd}, quiet(number(op.a)),
                          quiet(number(op.b)),
                          imm(kSignOfResult | (operation.action == Action::Fmax ? 1 : 0))));
  }

  Value compare() {
    VCmpImm comparison = VCmpImm::kEQ_OQ;
    if (operation.action != Action::Feq)
      comparison = operation.action == Action::Flt ? VCmpImm::kLT_OQ : VCmpImm::kLE_OQ;
    const Vec a = number(op.a);
    const Vec b = number(op.b);
    const Truth truth = v.compare(kCompareFloats, a, b, imm(static_cast<int>(comparison)));
    if (!a.isUniform || !b.isUniform)
      return truth;
    const Scalar lanes{r.lir.general(Inst::kIdKmovd, {truth.parts[0]}, {.bytes = 4})};
    return PatternValue{kUniform, r.scalars.compute({Action::And}, lanes, Scalar::constant(1))};
  }

  Vec classify() {
    const Vec a = number(op.a);
    const auto isOf = [&](int classes) {
      Truth truth{a.partCount()};
      for (unsigned i = 0; i < truth.partCount; ++i)
        truth.parts[i] = r.lir.mask(isWide ? Inst::kIdVfpclasspd : Inst::kIdVfpclassps,
                                    {a.parts[i], imm(classes)});
      return truth;
    };
    Vec result = v.splat(false, 1 << 6);
    for (const auto &[classes, bit] : kClasses)
      result = v.select(isOf(classes), v.splat(false, bit), result);
    const Truth isNegativeSubnormal = v.combine(Inst::kIdKandd, isOf(0x40), isOf(0x20));
    result = v.select(isNegativeSubnormal, v.splat(false, 1 << 2), result);
    result.isUniform = a.isUniform;
    return result;
  }

  Vec move() {
    const Vec lanes = r.bits(op.a, isWide);
    if (operation.type == Type::F16)
      return v.map(kOr, lanes, v.splat(false, kHalfBox));
    if (operation.type == Type::I16)
      return v.map(kShiftRightSigned, v.map(kShiftLeft, lanes, imm(16)), imm(16));
    return lanes;
  }

  Vec halvesToSingles(const Vec &boxed) {
    const Truth isBoxed = equalsConstant(v.map(kShiftRight, boxed, imm(16)), kHalfBox >> 16);
    const Vec halves = v.select(isBoxed, boxed, v.splat(false, kHalf.canonicalNan()));
    Vec singles = Vectors::build(false, [&](unsigned i) {
      const Ref packed = r.lir.vector(Inst::kIdVpmovdw, {halves.parts[i]}, {.bytes = 32});
      return r.lir.vector(Inst::kIdVcvtph2ps, {lowBytes(packed, 32)});
    });
    singles.isUniform = boxed.isUniform;
    return fromHost(singles);
  }

  Vec singlesToHalves(const Vec &singles) {
    const Vec canonical = v.canonical(fromHost(singles));
    Vec halves = Vectors::build(false, [&](unsigned i) {
      const Ref packed = r.lir.vector(Inst::kIdVcvtps2ph,
                                      {canonical.parts[i], imm(rounding.immediate)}, {.bytes = 32});
      return r.lir.vector(Inst::kIdVpmovzxwd, {lowBytes(packed, 32)});
    });
    halves.isUniform = singles.isUniform;
    return v.map(kOr, halves, v.splat(false, kHalfBox));
  }

  /// Out of range, the host gives the lowest signed or the highest unsigned integer.
  Vec toInteger(InstId inst, const Vec &a) {
    const bool toWide = bytesOf(operation.type) == 8;
    const Vec whole =
        v.map({Inst::kIdVrndscaleps, Inst::kIdVrndscalepd}, a, imm(rounding.immediate));
    if (isUnsigned(operation.type)) // vmax passes on a NaN in its second operand.
      return v.convert(inst, v.map(kMaximum, v.splat(isWide, 0), whole), toWide);

    const unsigned valueBits = 8 * bytesOf(operation.type) - 1;
    const FloatFormat format = formatOf(operation.source);
    const uint64_t limit = static_cast<uint64_t>(format.bias() + valueBits) << format.fractionBits;
    const Truth isTooHigh = v.compare(kCompareFloats, whole, v.splat(isWide, limit),
                                      imm(static_cast<int>(VCmpImm::kNLT_UQ)));
    Vec result =
        v.select(isTooHigh, v.splat(toWide, lowBits(valueBits)), v.convert(inst, whole, toWide));
    result.isUniform = a.isUniform;
    return result;
  }

  std::optional<Value> convert() {
    Type from = operation.source;
    Vec a = isFloat(from) ? number(op.a) : r.bits(op.a, isWide);
    if (from == Type::F16) {
      a = halvesToSingles(v.canonical(a));
      from = Type::F32;
    }
    if (from == Type::F32 && operation.type == Type::F16)
      return singlesToHalves(a);
    if (from == operation.type)
      return a;

    const auto *row = std::ranges::find_if(kConversions, [&](const Conversion &conversion) {
      return conversion.from == from && conversion.to == operation.type;
    });
    if (row == std::end(kConversions))
      return std::nullopt;
    if (!isFloat(row->to))
      return toInteger(row->inst, a);
    Vec result = v.convert(row->inst, a, row->to == Type::F64,
                           {.options = row->isExact ? InstOptions::kNone : rounding.options});
    result.hasHostNans = isFloat(from);
    return result;
  }

  Recorder &r;
  Vectors &v;
  const Op &op;
  const Operation operation;
  const bool isWide; ///< Of the operands.
  const HostRounding rounding;
};

} // namespace

bool translateFloat(Recorder &r) {
  auto mode = static_cast<size_t>(r.op().instruction.rounding);
  if (r.op().instruction.rounding == RoundingMode::Dynamic) {
    // Only the interpreter writes frm, so it cannot have changed since the trace began.
    r.assume(r.warp.dynamicRounding);
    mode = r.warp.dynamicRounding;
  }
  if (mode >= std::size(kRoundings))
    return false;
  const std::optional<Value> result = FloatTranslator(r, kRoundings[mode]).translate();
  if (result)
    r.write(r.op().d, *result);
  return result.has_value();
}

} // namespace vx::simx
