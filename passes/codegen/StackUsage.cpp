#include "passes/codegen/StackUsage.h"

#include "isa/MemoryMap.h"
#include "passes/Diagnostics.h"
#include "passes/KernelInfo.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/Function.h"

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
  const Function &source = function.getFunction();
  frames[&source] = {frame.getStackSize() + realignment + extraStackOf(source),
                     frame.hasVarSizedObjects()};
}

StackUsage::Need StackUsage::needOf(Function &function) {
  // A function that is met again while its total is open is recursive.
  const auto [known, isNew] = totals.try_emplace(&function, Need{0, true});
  if (!isNew)
    return known->second;

  const Callees callees = calleesOf(function);
  Need deepest{0, callees.throughPointer};
  for (Function *callee : callees.functions) {
    const Need need = needOf(*callee);
    deepest = {std::max(deepest.bytes, need.bytes), deepest.isDynamic || need.isDynamic};
  }
  const Need own = frames.lookup(&function);
  return totals[&function] = {own.bytes + deepest.bytes, own.isDynamic || deepest.isDynamic};
}

void StackUsage::describe(Function &function, isa::Kernel &kernel) {
  const Need need = needOf(function);
  if (need.bytes > kMaxStackBytes)
    reportError(function.getContext(), "kernel " + quotedName(function) + " needs " +
                                           Twine(need.bytes) + " bytes of stack for each thread; " +
                                           "the limit is " + Twine(kMaxStackBytes));
  kernel.stackBytes = need.bytes;
  kernel.hasDynamicStack = need.isDynamic;
}

} // namespace vx
