// A warp's number is the same in all its lanes. Programs get it from an index that counts up
// through the warp from a multiple of 32, by dropping the low five bits in some way: `index / 32`,
// or `index < 64`. The rank in the block is always such an index, and threadIdx.x is in most
// shapes.

#include "passes/threads/WarpFacts.h"

#include "isa/backend/DeviceShape.h"
#include "passes/Primitives.h"
#include "passes/threads/Meetings.h"

#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using vx::isa::Csr;

namespace vx {
namespace {

/// Only through those casts that keep every index of a thread as it is.
const Value *withoutCasts(const Value *value) {
  constexpr unsigned kIndexBits = 16;
  while (llvm::isa<ZExtInst, SExtInst, TruncInst>(value) &&
         value->getType()->getScalarSizeInBits() >= kIndexBits)
    value = cast<CastInst>(value)->getOperand(0);
  return value;
}

struct IsCsr {
  Csr csr;

  bool match(const Value *value) const { return csrReadBy(*withoutCasts(value)) == csr; }
};

bool isRankInBlock(const Value *value) {
  const auto row =
      m_c_Add(m_c_Mul(IsCsr{Csr::ThreadIdZ}, IsCsr{Csr::BlockDimY}), IsCsr{Csr::ThreadIdY});
  return match(value, m_c_Add(m_c_Mul(row, IsCsr{Csr::BlockDimX}), IsCsr{Csr::ThreadIdX}));
}

bool isWarpMultiple(const APInt &number) {
  return number.countr_zero() >= Log2_32(isa::kWarpLanes);
}

bool countsLanes(const Value *value, BlockShape shape) {
  value = withoutCasts(value);
  const Value *index = nullptr;
  const APInt *offset = nullptr;
  if (match(value, m_Add(m_Value(index), m_APInt(offset))))
    return isWarpMultiple(*offset) && countsLanes(index, shape);
  return isRankInBlock(value) ||
         (shape == BlockShape::WarpsInRows && csrReadBy(*value) == Csr::ThreadIdX);
}

bool dropsLane(const Value &value, BlockShape shape) {
  const Value *index = nullptr;
  const APInt *constant = nullptr;
  CmpPredicate predicate;
  if (match(&value, m_Shr(m_Value(index), m_APInt(constant))))
    return constant->uge(Log2_32(isa::kWarpLanes)) && countsLanes(index, shape);
  if (match(&value, m_UDiv(m_Value(index), m_APInt(constant))) ||
      match(&value, m_And(m_Value(index), m_APInt(constant))))
    return isWarpMultiple(*constant) && countsLanes(index, shape);
  if (!match(&value, m_ICmp(predicate, m_Value(index), m_APInt(constant))) ||
      ICmpInst::isEquality(predicate))
    return false;
  const bool isInclusive = ICmpInst::isGT(predicate) || ICmpInst::isLE(predicate);
  return isWarpMultiple(*constant + isInclusive) && countsLanes(index, shape);
}

/// Votes, reductions and broadcasts that give all the active lanes one result.
bool hasOneResult(const CallBase &meeting) {
  if (!llvm::isa<Constant>(memberMask(meeting)))
    return false;
  const StringRef name = meeting.getCalledOperand()->getName();
  if (name.contains("shfl.sync.idx"))
    return llvm::isa<Constant>(meeting.getArgOperand(2)) &&
           match(meeting.getArgOperand(3), m_SpecificInt(isa::kWarpLanes - 1));
  return name.contains("vote") || name.contains("redux") || name.contains("barrier");
}

} // namespace

BlockShape requiredShapeOf(const Function &kernel) {
  const auto [width, rest] = kernel.getFnAttribute("nvvm.reqntid").getValueAsString().split(',');
  unsigned threads = 0;
  const bool isInRows =
      !width.getAsInteger(10, threads) && (rest.empty() || threads % isa::kWarpLanes == 0);
  return isInRows ? BlockShape::WarpsInRows : BlockShape::Any;
}

std::optional<InstructionUniformity> knownUniformity(const Value &value, BlockShape shape) {
  if (dropsLane(value, shape) || match(&value, m_Intrinsic<Intrinsic::nvvm_activemask>()) ||
      (meetingOf(value) && hasOneResult(cast<CallBase>(value))))
    return InstructionUniformity::AlwaysUniform;
  // The device reads one address once for the whole warp, whatever the kind of load.
  if (llvm::isa<LoadInst>(value))
    return InstructionUniformity::Default;
  return std::nullopt;
}

} // namespace vx
