#include "passes/threads/Accesses.h"

#include "passes/KernelInfo.h"
#include "passes/Target.h"
#include "passes/threads/Meetings.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace vx {
namespace {

bool isAccess(const Instruction &instruction) {
  if (const auto *call = dyn_cast<CallBase>(&instruction))
    return !call->onlyAccessesInaccessibleMemory() && !call->isLifetimeStartOrEnd() &&
           !is_contained({Meeting::Lanes, Meeting::Block}, meetingOf(*call));
  return !llvm::isa<FenceInst>(instruction);
}

bool isUnchanging(const Value &object) {
  if (const auto *parameter = dyn_cast<Argument>(&object))
    return parameter->hasByValAttr() && parameter->onlyReadsMemory();
  const auto *variable = dyn_cast<GlobalVariable>(&object);
  return variable && variable->isConstant();
}

const GlobalVariable *asSharedVariable(const Value *object) {
  const auto *variable = dyn_cast<GlobalVariable>(object);
  return variable && variable->getAddressSpace() == kSharedAddressSpace ? variable : nullptr;
}

/// The host has no address of a stack or of shared memory to pass.
bool isOutOfReach(const Value *object, const Value *pointer) {
  const auto *parameter = dyn_cast<Argument>(pointer);
  return parameter && isKernel(*parameter->getParent()) &&
         (llvm::isa<AllocaInst>(object) || asSharedVariable(object));
}

bool isDynamicShared(const Value *object) {
  const GlobalVariable *variable = asSharedVariable(object);
  return variable && variable->isDeclaration();
}

bool mayOverlap(const Value *a, const Value *b) {
  if (a == b || (isDynamicShared(a) && isDynamicShared(b)))
    return true;
  return !(isIdentifiedObject(a) && isIdentifiedObject(b)) && !isOutOfReach(a, b) &&
         !isOutOfReach(b, a);
}

} // namespace

bool readsMemory(const Instruction &instruction) {
  return !llvm::isa<StoreInst>(instruction) && instruction.mayReadFromMemory() &&
         isAccess(instruction);
}

bool writesMemory(const Instruction &instruction) {
  return !llvm::isa<LoadInst>(instruction) && instruction.mayWriteToMemory() &&
         isAccess(instruction);
}

bool writesForOthers(const Instruction &instruction) {
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return !llvm::isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand()));
  return writesMemory(instruction);
}

void Footprint::add(const Instruction &access) {
  if (access.hasMetadata(LLVMContext::MD_invariant_load))
    return;
  const Value *pointer = llvm::isa<AtomicRMWInst, AtomicCmpXchgInst>(access)
                             ? access.getOperand(0)
                             : getLoadStorePointerOperand(&access);
  if (!pointer) {
    objects.insert(ConstantPointerNull::get(PointerType::getUnqual(access.getContext())));
    return;
  }
  SmallVector<const Value *, 2> found;
  getUnderlyingObjects(pointer, found);
  for (const Value *object : found)
    if (!isUnchanging(*object))
      objects.insert(object);
}

bool Footprint::overlaps(const Footprint &other) const {
  return any_of(objects, [&](const Value *own) {
    return any_of(other.objects, [&](const Value *object) { return mayOverlap(own, object); });
  });
}

} // namespace vx
