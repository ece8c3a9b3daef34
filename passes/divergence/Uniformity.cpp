// Tells LLVM's uniformity analysis where divergence comes from: the lane's own number and stack,
// atomics, shuffles, and whatever crosses a call. A plain load from a uniform address is uniform,
// since our devices read it once for the whole warp.

#include "passes/divergence/Uniformity.h"

#include "passes/KernelInfo.h"
#include "passes/Primitives.h"

#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/TargetTransformInfoImpl.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;

namespace vx {
namespace {

/// Whether a value is computed from undef or poison, which is whatever each lane's register holds.
bool dependsOnUndefined(const Value &value) {
  SmallSetVector<const Value *, 16> sources;
  sources.insert(&value);
  for (size_t next = 0; next < sources.size(); ++next) {
    if (llvm::isa<UndefValue>(sources[next]))
      return true;
    const auto *instruction = dyn_cast<Instruction>(sources[next]);
    if (instruction && !instruction->mayReadFromMemory())
      sources.insert_range(instruction->operand_values());
  }
  return false;
}

InstructionUniformity uniformityOfCall(const CallBase &call) {
  using enum InstructionUniformity;
  if (const auto uniformity = primitiveUniformity(call))
    return *uniformity;
  if (call.isInlineAsm() && call.hasFnAttr(kPassesOperandOn))
    return Default;
  const Function *callee = call.getCalledFunction();
  const bool isPureIntrinsic =
      callee && callee->isIntrinsic() && !callee->isTargetIntrinsic() && call.doesNotAccessMemory();
  const bool namesStack =
      call.getType()->isPointerTy() && call.getIntrinsicID() != Intrinsic::ptrmask;
  return isPureIntrinsic && !namesStack ? Default : NeverUniform;
}

class DivergenceSources final : public TargetTransformInfoImplCRTPBase<DivergenceSources> {
public:
  DivergenceSources(const Function &function, Uniformity::Facts facts)
      : TargetTransformInfoImplCRTPBase(function.getDataLayout()), facts(facts) {}

  bool hasBranchDivergence(const Function *) const override { return true; }

  InstructionUniformity getInstructionUniformity(const Value *value) const override {
    using enum InstructionUniformity;
    if (const auto known = facts ? facts(*value) : std::nullopt)
      return *known;
    if (const auto *argument = dyn_cast<Argument>(value))
      return isKernel(*argument->getParent()) ? Default : NeverUniform;
    if (const auto *call = dyn_cast<CallBase>(value))
      return uniformityOfCall(*call);
    if (const auto *load = dyn_cast<LoadInst>(value))
      return load->isSimple() ? Default : NeverUniform;
    if (llvm::isa<FreezeInst>(value))
      return dependsOnUndefined(*value) ? NeverUniform : Default;
    return llvm::isa<AllocaInst, AtomicRMWInst, AtomicCmpXchgInst>(value) ? NeverUniform : Default;
  }

private:
  Uniformity::Facts facts;
};

} // namespace

Uniformity::Uniformity(Function &function, Facts facts) {
  analyses.registerPass([facts] {
    return TargetIRAnalysis([facts](const Function &analysed) {
      return TargetTransformInfo(std::make_unique<DivergenceSources>(analysed, facts));
    });
  });
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  analyses.registerPass([] { return CycleAnalysis(); });
  values = UniformityInfoAnalysis().run(function, analyses);

  for (BasicBlock &block : function)
    if (succ_size(&block) > 1 && values.hasDivergentTerminator(block))
      branches.insert(&block);
}

} // namespace vx
