// The module is the whole program, so a call through a pointer goes to one of its functions that
// has the call's type and whose address is taken. Each fact starts in the functions that have it
// themselves, and spreads to their callers.

#include "passes/threads/Calls.h"

#include "passes/Attributes.h"
#include "passes/KernelInfo.h"
#include "passes/threads/Meetings.h"
#include "passes/threads/WaitingLoops.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace vx {
namespace {

template <class Test> FunctionSet functionsWith(Module &module, Test test) {
  FunctionSet functions;
  for (Function &function : module)
    if (any_of(instructions(function), test))
      functions.insert(&function);
  return functions;
}

} // namespace

Calls::Calls(Module &module) {
  for (Function &function : module)
    if (!isKernel(function) && function.hasAddressTaken())
      addressTaken[function.getFunctionType()].push_back(&function);
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (const auto *call = dyn_cast<CallBase>(&instruction))
        for (Function *target : targetsOf(*call))
          callers[target].insert(&function);

  observing = withCallers(functionsWith(module, [&](auto &step) { return observes(step); }));
  synchronising =
      withCallers(functionsWith(module, [&](auto &step) { return synchronises(step); }));

  // The library never waits for another lane.
  const auto isOurs = [](Function *function) { return function->hasFnAttribute(kFromLibrary); };
  for (Function &function : module)
    if (!function.isDeclaration() && !isOurs(&function) && stopsByItself(function))
      stoppingFunctions.insert(&function);
  stoppingFunctions = withCallers(stoppingFunctions);

  for (Function *function : concat<Function *const>(stoppingFunctions, observing))
    if (!isOurs(function) && !isRecursive(*function))
      inlinable.insert(function);
}

bool Calls::observes(const Instruction &instruction) const {
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return !load->isSimple();
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call)
    return llvm::isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction) && !instruction.use_empty();
  const bool isOpaque =
      call->isInlineAsm() || (call->getIntrinsicID() != Intrinsic::not_intrinsic &&
                              call->getCalledFunction()->getName().contains("mbarrier"));
  return isOpaque ? !call->use_empty() && call->mayReadFromMemory() : callsAnyOf(observing, *call);
}

bool Calls::synchronises(const Instruction &instruction) const {
  if (const auto *call = dyn_cast<CallBase>(&instruction); call && call->isInlineAsm())
    return call->mayWriteToMemory() && !call->onlyAccessesInaccessibleMemory();
  return llvm::isa<FenceInst>(instruction) || meetingOf(instruction) ||
         callsAnyOf(synchronising, instruction);
}

SmallVector<Function *> Calls::stoppingTargets(const CallBase &call) const {
  SmallVector<Function *> targets = targetsOf(call);
  erase_if(targets, [&](Function *target) { return !stoppingFunctions.contains(target); });
  return targets;
}

SmallVector<Function *> Calls::targetsOf(const CallBase &call) const {
  if (auto *callee = dyn_cast<Function>(call.getCalledOperand()))
    return {callee};
  return call.isIndirectCall() ? addressTaken.lookup(call.getFunctionType())
                               : SmallVector<Function *>();
}

bool Calls::callsAnyOf(const FunctionSet &functions, const Instruction &instruction) const {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call &&
         any_of(targetsOf(*call), [&](Function *target) { return functions.contains(target); });
}

FunctionSet Calls::withCallers(FunctionSet functions) const {
  for (size_t next = 0; next < functions.size(); ++next)
    if (const auto found = callers.find(functions[next]); found != callers.end())
      functions.insert_range(found->second);
  return functions;
}

bool Calls::isRecursive(Function &function) const {
  return withCallers(callers.lookup(&function)).contains(&function);
}

bool Calls::waitsByRecursion(Function &function) const {
  if (!observing.contains(&function) || !isRecursive(function))
    return false;
  SetVector<const Instruction *> informed;
  for (const Instruction &instruction : instructions(function))
    if (observes(instruction))
      informed.insert(&instruction);
  for (size_t next = 0; next < informed.size(); ++next)
    for (const User *user : informed[next]->users())
      informed.insert(cast<Instruction>(user));

  SetVector<const BasicBlock *> later;
  for (const Instruction *instruction : informed)
    if (instruction->isTerminator())
      later.insert_range(successors(instruction));
  for (size_t next = 0; next < later.size(); ++next)
    later.insert_range(successors(later[next]));
  const FunctionSet leadingBack = withCallers(callers.lookup(&function));
  return any_of(later, [&](const BasicBlock *block) {
    return any_of(*block, [&](auto &step) { return callsAnyOf(leadingBack, step); });
  });
}

bool Calls::stopsByItself(Function &function) const {
  return any_of(instructions(function), [](auto &step) { return meetingOf(step).has_value(); }) ||
         waitsByRecursion(function) || !findWaitingLoops(function, *this).empty();
}

} // namespace vx
