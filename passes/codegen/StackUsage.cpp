#include "passes/codegen/StackUsage.h"

#include "isa/MemoryMap.h"
#include "passes/Diagnostics.h"
#include "passes/KernelInfo.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace vx {
namespace {

constexpr uint64_t kMaxStackBytes = uint64_t{1} << isa::kMaxStackLog2;
constexpr Align kStackAlignment = Align::Constant<16>();

} // namespace

void StackUsage::recordFrame(const MachineFunction &function) {
  const MachineFrameInfo &frame = function.getFrameInfo();
  const uint64_t realignment =
      frame.getMaxAlign() > kStackAlignment ? frame.getMaxAlign().value() : 0;
  frames[&function.getFunction()] = {frame.getStackSize() + realignment,
                                     frame.hasVarSizedObjects()};
}

StackUsage::Need StackUsage::needOf(const Function &function) {
  // A function that is met again while its total is open is recursive.
  const auto [known, isNew] = totals.try_emplace(&function, Need{0, true});
  if (!isNew)
    return known->second;

  Need callees;
  const auto include = [&](const Function &callee) {
    const Need need = needOf(callee);
    callees = {std::max(callees.bytes, need.bytes), callees.isDynamic || need.isDynamic};
  };
  for (const Instruction &instruction : instructions(function)) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    if (!call || call->isInlineAsm())
      continue;
    if (const auto *callee = dyn_cast<Function>(call->getCalledOperand())) {
      include(*callee);
      continue;
    }
    callees.isDynamic = true;
    for (const Function &candidate : *function.getParent())
      if (!isKernel(candidate) && candidate.hasAddressTaken())
        include(candidate);
  }
  const Need own = frames.lookup(&function);
  return totals[&function] = {own.bytes + callees.bytes, own.isDynamic || callees.isDynamic};
}

void StackUsage::describe(const Function &function, isa::Kernel &kernel) {
  const Need need = needOf(function);
  if (need.bytes > kMaxStackBytes)
    reportError(function.getContext(), "kernel " + quotedName(function) + " needs " +
                                           Twine(need.bytes) + " bytes of stack for each thread; " +
                                           "the limit is " + Twine(kMaxStackBytes));
  kernel.stackBytes = need.bytes;
  kernel.hasDynamicStack = need.isDynamic;
}

} // namespace vx
