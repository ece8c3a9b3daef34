// Marks what the optimiser is about to inline or take apart: copies of whole objects, CUDA's atomic
// functions, and those functions of the device library that mean more than their instructions do.

#include "passes/Attributes.h"
#include "passes/KernelInfo.h"
#include "passes/notes/Marks.h"
#include "passes/notes/Notes.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using vx::isa::NoteKind;

namespace vx {
namespace {

constexpr StringLiteral kAtomicFunctions[] = {"atomicAdd", "atomicSub", "atomicExch", "atomicMin",
                                              "atomicMax", "atomicInc", "atomicDec",  "atomicAnd",
                                              "atomicOr",  "atomicXor", "atomicCAS"};

void markEntry(Function &function, NoteKind kind, Value *operand) {
  Instruction &first = *function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  markPlace(first, first, kind, "", operand);
}

template <NoteKind kKind> void markCall(Function &function) {
  markEntry(function, kKind, function.arg_empty() ? nullptr : function.getArg(0));
}

template <NoteKind kKind> void markHeapCall(Function &function) {
  markCall<kKind>(function);
  for (BasicBlock &block : function)
    if (auto *exit = dyn_cast<ReturnInst>(block.getTerminator()))
      markPlace(*exit, *exit, NoteKind::HeapReturn, "", exit->getReturnValue());
}

void markWaitForAll(Function &function) {
  markEntry(function, NoteKind::AsyncWait, nullptr);
  markEntry(function, NoteKind::AsyncCommit, nullptr);
}

void markAsyncCopy(Function &copy) {
  for (Function *function : functionsReachedFrom(copy))
    for (Instruction &instruction : instructions(function))
      if (llvm::isa<StoreInst>(instruction))
        markAccess(instruction, NoteKind::AsyncStore);
}

/// By the start of a function's name. The first row that fits applies.
constexpr std::pair<StringLiteral, void (*)(Function &)> kLibraryMarks[] = {
    {"__vx_nvvm_membar_cta", markCall<NoteKind::BlockFence>},
    {"__nv_aligned_device_malloc", markHeapCall<NoteKind::HeapRequest>},
    {"free", markHeapCall<NoteKind::HeapRelease>},
    {"__vx_nvvm_cp_async_commit_group", markCall<NoteKind::AsyncCommit>},
    {"__vx_nvvm_cp_async_wait_group", markCall<NoteKind::AsyncWait>},
    {"__vx_nvvm_cp_async_wait_all", markWaitForAll},
    {"__vx_nvvm_cp_async_mbarrier", markWaitForAll},
    {"__vx_nvvm_cp_async_", markAsyncCopy},
    {"__vx_ptx_cp_async", markAsyncCopy},
};

void markLibraryFunction(Function &function) {
  const auto *row = find_if(
      kLibraryMarks, [&](const auto &row) { return function.getName().starts_with(row.first); });
  if (row == std::end(kLibraryMarks))
    return;
  // What the library's own build has inferred does not allow for the marks.
  function.removeFnAttr(Attribute::Memory);
  row->second(function);
}

/// Our headers give atomicAdd and its kin the strongest order, only to restrain the optimiser.
void markAtomicFunction(Function &function) {
  StringRef name = function.getName();
  if (!name.consume_front("_Z"))
    return;
  name.consume_front("L");
  size_t length = 0;
  if (name.consumeInteger(10, length) || !name.starts_with("atomic"))
    return;
  name = name.take_front(length);
  StringRef scopeName = name.consume_back("_block") ? kBlockScope : kRelaxedScope;
  if (name.consume_back("_system"))
    scopeName = kSystemScope;
  if (!is_contained(kAtomicFunctions, name))
    return;
  const SyncScope::ID scope = function.getContext().getOrInsertSyncScopeID(scopeName);
  for (Instruction &instruction : instructions(function))
    if (llvm::isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
      setAtomicSyncScopeID(&instruction, scope);
}

void markCopies(Function &function) {
  for (Instruction &instruction : instructions(function))
    if (const auto *copy = dyn_cast<MemTransferInst>(&instruction);
        copy && !llvm::isa<AllocaInst>(getUnderlyingObject(copy->getRawSource())))
      markAccess(instruction, NoteKind::RawBytes);
}

} // namespace

void noteCopiesAndCalls(Module &module, const DeviceOptions &) {
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    if (function.hasFnAttribute(kFromLibrary))
      markLibraryFunction(function);
    markAtomicFunction(function);
    markCopies(function);
  }
}

} // namespace vx
