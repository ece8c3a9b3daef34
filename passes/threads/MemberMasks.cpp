// Lanes agree on a mask that is the same for the whole warp, on one that a vote or a match has
// handed out, and on a tile's. That last is a function of the thread's number, and is worked out
// for each thread.

#include "passes/threads/MemberMasks.h"

#include "isa/backend/DeviceShape.h"
#include "passes/Primitives.h"
#include "passes/divergence/Uniformity.h"
#include "passes/threads/Meetings.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

#include <array>

using namespace llvm;

namespace vx {
namespace {

constexpr unsigned kMaxExpressionDepth = 12;
constexpr unsigned kMaxRowThreads = 1024;

/// Those whose result names only lanes that took part, each of which gets the same result.
constexpr Intrinsic::ID kRollCalls[] = {
    Intrinsic::nvvm_activemask, Intrinsic::nvvm_vote_ballot_sync,
    Intrinsic::nvvm_match_any_sync_i32, Intrinsic::nvvm_match_any_sync_i64};

/// Null if the value depends on more than the thread's place in its row.
Constant *valueInThread(Value &value, unsigned thread, BlockShape shape, unsigned depth = 0) {
  const std::optional<isa::Csr> csr = csrReadBy(value);
  if (csr == isa::Csr::LaneId)
    return ConstantInt::get(value.getType(), thread % isa::kWarpLanes);
  if (csr == isa::Csr::ThreadIdX && shape == BlockShape::WarpsInRows)
    return ConstantInt::get(value.getType(), thread);
  auto *instruction = dyn_cast<Instruction>(&value);
  if (!instruction)
    return dyn_cast<Constant>(&value);
  if (depth == kMaxExpressionDepth ||
      !llvm::isa<BinaryOperator, CastInst, CmpInst, SelectInst, FreezeInst>(instruction))
    return nullptr;
  SmallVector<Constant *, 3> operands;
  for (Value *operand : instruction->operand_values())
    if (!operands.emplace_back(valueInThread(*operand, thread, shape, depth + 1)))
      return nullptr;
  return ConstantFoldInstOperands(instruction, operands, instruction->getDataLayout());
}

bool dividesWarpIntoTiles(Value &mask, unsigned firstThread, BlockShape shape) {
  std::array<uint64_t, isa::kWarpLanes> masks{};
  for (unsigned lane = 0; lane < masks.size(); ++lane) {
    const auto *known =
        dyn_cast_or_null<ConstantInt>(valueInThread(mask, firstThread + lane, shape));
    if (!known)
      return false;
    masks[lane] = known->getZExtValue();
  }
  for (const uint64_t members : masks)
    for (unsigned lane = 0; lane < masks.size(); ++lane)
      if ((members >> lane & 1) != 0 && masks[lane] != members)
        return false;
  return true;
}

} // namespace

const Instruction *rollCallOf(const CallBase &meeting) {
  const auto *source = dyn_cast<IntrinsicInst>(memberMask(meeting));
  return source && is_contained(kRollCalls, source->getIntrinsicID()) ? source : nullptr;
}

bool hasAgreedMask(const CallBase &meeting, const Uniformity &uniformity, BlockShape shape) {
  Value *mask = memberMask(meeting);
  if (llvm::isa<Constant>(mask) || rollCallOf(meeting) ||
      !uniformity.isDivergent(*find(meeting.args(), mask)))
    return true;
  const unsigned threads = shape == BlockShape::WarpsInRows ? kMaxRowThreads : isa::kWarpLanes;
  for (unsigned first = 0; first < threads; first += isa::kWarpLanes)
    if (!dividesWarpIntoTiles(*mask, first, shape))
      return false;
  return true;
}

} // namespace vx
