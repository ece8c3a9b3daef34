#include "passes/codegen/StackUsage.h"

#include "isa/backend/MemoryMap.h"
#include "passes/Diagnostics.h"
#include "passes/KernelInfo.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace vx {
namespace {

constexpr uint64_t kMaxStackBytes = uint64_t{1} << isa::kMaxStackLog2;
constexpr Align kStackAlignment = Align::Constant<16>();
constexpr int64_t kMarginBytes = 256;

bool hasLocalVariables(Function &kernel) {
  return any_of(functionsReachedFrom(kernel), [](Function *function) {
    return any_of(instructions(*function), IsaPred<AllocaInst>);
  });
}

} // namespace

void StackUsage::addMargins(MachineFunction &kernel) {
  MachineFrameInfo &frame = kernel.getFrameInfo();
  const bool hasRoom = frame.estimateStackSize(kernel) + 4 * kMarginBytes <= kMaxStackBytes;
  if (!hasRoom || !hasLocalVariables(kernel.getFunction()))
    return;
  frame.CreateFixedObject(kMarginBytes, -kMarginBytes, /*IsImmutable=*/true);
  withMargins.insert(&kernel.getFunction());
}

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
  const uint64_t marginBelow = withMargins.contains(&function) ? kMarginBytes : 0;
  kernel.stackBytes = std::min(need.bytes + marginBelow, kMaxStackBytes);
  kernel.hasDynamicStack = need.isDynamic;
}

} // namespace vx
