// Keeps a chain of half arithmetic in floating-point registers.
//
// Our headers give a half that is NaN the bits 0x7FFF, as a GPU does. That takes a comparison, a
// choice and two moves between register files, which is more than the arithmetic. Where the half is
// only widened again, nothing can see those bits.

#include "passes/lower/HalfChains.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace vx {
namespace {

constexpr uint64_t kNanBits = 0x7FFF;

/// The rounded value, if `half` is that with the bits of a NaN forced. Otherwise null.
Value *withoutNanBits(Value *half) {
  Value *wide = nullptr;
  Value *rounded = nullptr;
  Value *tested = nullptr;
  const auto isNan = m_SpecificFCmp(FCmpInst::FCMP_UNO, m_Value(tested), m_AnyZeroFP());
  const auto roundedBits = m_BitCast(m_CombineAnd(m_Value(rounded), m_FPTrunc(m_Value(wide))));
  const bool fits = match(
      half, m_BitCast(m_c_Or(m_Select(isNan, m_SpecificInt(kNanBits), m_Zero()), roundedBits)));
  return fits && tested == wide && rounded->getType() == half->getType() ? rounded : nullptr;
}

} // namespace

PreservedAnalyses ShortenHalfChains::run(Function &function, FunctionAnalysisManager &) {
  bool hasChanged = false;
  for (Instruction &instruction : instructions(function)) {
    if (!llvm::isa<FPExtInst>(instruction) || !instruction.getOperand(0)->getType()->isHalfTy())
      continue;
    if (Value *rounded = withoutNanBits(instruction.getOperand(0))) {
      instruction.setOperand(0, rounded);
      hasChanged = true;
    }
  }
  return hasChanged ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

} // namespace vx
