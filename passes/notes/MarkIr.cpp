// Finds the facts that only the optimised IR holds, and marks them.

#include "passes/Target.h"
#include "passes/debug/Variables.h"
#include "passes/notes/Marks.h"
#include "passes/notes/Notes.h"
#include "passes/threads/Meetings.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using vx::isa::NoteKind;

namespace vx {
namespace {

/// How far a search from one instruction goes.
constexpr size_t kMaxRelatives = 64;

/// What users call the operations. The first row whose text is in the intrinsic's name applies.
constexpr std::pair<StringLiteral, StringLiteral> kMeetingNames[] = {
    {"bar.warp.sync", "__syncwarp"},
    {"shfl.sync.up", "__shfl_up_sync"},
    {"shfl.sync.down", "__shfl_down_sync"},
    {"shfl.sync.bfly", "__shfl_xor_sync"},
    {"shfl.sync.idx", "__shfl_sync"},
    {"vote.all", "__all_sync"},
    {"vote.any", "__any_sync"},
    {"vote.uni", "__uni_sync"},
    {"vote.ballot", "__ballot_sync"},
    {"match.any", "__match_any_sync"},
    {"match.all", "__match_all_sync"},
    {"redux", "__reduce_sync"},
    {"barrier.cta.red.popc", "__syncthreads_count"},
    {"barrier.cta.red.and", "__syncthreads_and"},
    {"barrier.cta.red.or", "__syncthreads_or"},
    {"barrier.cta.sync.aligned.all", "__syncthreads"},
    {"barrier.cta", "barrier"},
    {"", "matrix operation"},
};

/// `barriers` counts those that have been marked.
void markMeeting(CallInst &call, Meeting meeting, unsigned &barriers) {
  const StringRef callee = call.getCalledOperand()->getName();
  const StringRef name =
      find_if(kMeetingNames, [&](const auto &row) { return callee.contains(row.first); })->second;
  if (meeting == Meeting::Block) {
    const auto *number = dyn_cast<ConstantInt>(call.getArgOperand(0));
    const bool isStrict = callee.ends_with(".aligned.all") && number && number->isZero();
    markPlace(call, call, isStrict ? NoteKind::BlockMeeting : NoteKind::LooseMeeting, name,
              ConstantInt::get(Type::getInt32Ty(call.getContext()), ++barriers));
    return;
  }
  markPlace(call, call, NoteKind::WarpMeeting, name, memberMask(call));
  // Which lane stores which element is not the program's business.
  if (meeting == Meeting::WholeWarp && callee.contains("store"))
    markPlace(*call.getNextNode(), call, NoteKind::WarpMeeting, name, memberMask(call));
}

using Relatives = SmallSetVector<const Instruction *, 16>;

/// The variable that the instruction assigns one of the values to, or null.
const AllocaInst *variableSetTo(const Relatives &values, const Instruction &user) {
  const auto *store = dyn_cast<StoreInst>(&user);
  const auto *value = store ? dyn_cast<Instruction>(store->getValueOperand()) : nullptr;
  return value && values.contains(value) ? dyn_cast<AllocaInst>(store->getPointerOperand())
                                         : nullptr;
}

/// The instruction, then its users, and those of each user that `passesOn` its operand. With -G a
/// variable stays in memory, so its loads pass on what is stored there.
Relatives usersOf(const Instruction &source, function_ref<bool(const Instruction &)> passesOn) {
  Relatives users;
  users.insert(&source);
  for (size_t next = 0; next < std::min(users.size(), kMaxRelatives); ++next) {
    const Instruction &current = *users[next];
    const bool isReload =
        llvm::isa<LoadInst>(current) && llvm::isa<AllocaInst>(current.getOperand(0));
    if (const AllocaInst *variable = variableSetTo(users, current)) {
      for (const User *user : variable->users())
        if (const auto *load = dyn_cast<LoadInst>(user))
          users.insert(load);
    } else if (next == 0 || isReload || passesOn(current)) {
      for (const User *user : current.users())
        users.insert(cast<Instruction>(user));
    }
  }
  return users;
}

bool hasLine(const Instruction &instruction) {
  return instruction.getDebugLoc() && instruction.getDebugLoc().getLine() != 0;
}

/// The instruction, then what it is computed from. A phi also comes from the branches to it.
Relatives sourcesOf(const Instruction &user) {
  Relatives sources;
  sources.insert(&user);
  for (size_t next = 0; next < std::min(sources.size(), kMaxRelatives); ++next) {
    if (const auto *phi = dyn_cast<PHINode>(sources[next]))
      for (const BasicBlock *block : phi->blocks())
        sources.insert(block->getTerminator());
    for (const Value *operand : sources[next]->operand_values())
      if (const auto *source = dyn_cast<Instruction>(operand))
        sources.insert(source);
  }
  return sources;
}

/// The optimiser takes the line from an access that it moves or merges. With -G, those without one
/// fetch the parameters, and a debugger must take them for the prologue.
bool hasLostItsLine(const Instruction &instruction) {
  if (describesVariables(*instruction.getFunction()))
    return false;
  return llvm::isa<LoadInst, StoreInst>(instruction) && !hasLine(instruction) &&
         instruction.getFunction()->getSubprogram();
}

/// A report is of more use with the line of the statement that wanted the access than with none.
void borrowLine(Instruction &access) {
  const Relatives relatives = llvm::isa<LoadInst>(access)
                                  ? usersOf(access, [](const Instruction &) { return true; })
                                  : sourcesOf(access);
  const auto lender = find_if(relatives, [](const Instruction *other) { return hasLine(*other); });
  if (lender != relatives.end())
    access.setDebugLoc((*lender)->getDebugLoc());
}

bool isArithmetic(const Instruction &user) {
  return !llvm::isa<PHINode>(user) && !user.mayReadOrWriteMemory();
}

/// Only a load that cannot fault is ever moved out of its branch.
bool mayBeSpeculated(const LoadInst &load) {
  return load.isSimple() &&
         isDereferenceablePointer(load.getPointerOperand(), load.getType(), load.getDataLayout());
}

/// When a branch becomes a select, all that was under it takes the branch's place in the source.
bool wasUnderSelect(const Instruction &instruction) {
  const auto *load = dyn_cast<LoadInst>(&instruction);
  return load && hasLine(*load) && mayBeSpeculated(*load) &&
         any_of(usersOf(*load, isArithmetic), [&](const Instruction *user) {
           return llvm::isa<SelectInst>(user) && user->getDebugLoc() == load->getDebugLoc();
         });
}

class ControlFlow {
public:
  explicit ControlFlow(Function &function)
      : dominators(function), loops(dominators), postDominators(function) {}

  /// Whether a thread that makes the load goes on to a statement that wants it. That may be in a
  /// loop which the load was moved out of, provided that every iteration has the statement.
  bool isSurelyUsed(const LoadInst &load) const {
    const Relatives users = usersOf(load, isArithmetic);
    // A select may be what is left of the branch that the load was under.
    if (users.size() > kMaxRelatives || any_of(users, IsaPred<SelectInst>))
      return false;
    return any_of(drop_begin(users), [&](const Instruction *user) {
      const BasicBlock *block = user->getParent();
      const Loop *loop = loops.getLoopFor(block);
      const BasicBlock *start =
          loop && !loop->contains(&load) ? loop->getHeader() : load.getParent();
      return !llvm::isa<PHINode>(user) && hasLine(*user) && postDominators.dominates(block, start);
    });
  }

private:
  DominatorTree dominators;
  LoopInfo loops;
  PostDominatorTree postDominators;
};

/// `flow` is made when it is first needed.
void markMoved(Instruction &access, std::optional<ControlFlow> &flow) {
  const auto *load = dyn_cast<LoadInst>(&access);
  if (!load)
    return markAccess(access, NoteKind::Merged);
  if (!mayBeSpeculated(*load))
    return;
  if (!flow)
    flow.emplace(*access.getFunction());
  if (!flow->isSurelyUsed(*load))
    markAccess(access, NoteKind::Speculative);
}

/// Triton is the front end that fixes the size of a block. It spreads each tensor over all the
/// threads, several times if it is small, and then has one copy store.
bool isReplicatedLoad(const Instruction &instruction) {
  const auto *load = dyn_cast<LoadInst>(&instruction);
  return load && load->getPointerAddressSpace() != kSharedAddressSpace &&
         load->getFunction()->hasFnAttribute("nvvm.reqntid");
}

bool onlyMovesBits(const Instruction &user) {
  return llvm::isa<PHINode, CastInst, FreezeInst>(user) || user.isBitwiseLogicOp() ||
         user.isShift();
}

bool seedsCompareAndSwap(const LoadInst &load) {
  const Relatives users = usersOf(load, onlyMovesBits);
  return any_of(users, [&](const Instruction *user) {
    const auto *swap = dyn_cast<AtomicCmpXchgInst>(user);
    return swap && is_contained(users, swap->getCompareOperand());
  });
}

void markFirstGuess(Instruction &load) {
  markAccess(load, NoteKind::Atomic);
  markAccess(load, NoteKind::FirstGuess);
}

bool decidesBranch(const LoadInst &load) {
  const auto computes = [](const Instruction &user) {
    return !llvm::isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(user);
  };
  return any_of(usersOf(load, computes), [](const Instruction *user) {
    return llvm::isa<BranchInst, SwitchInst, ICmpInst, ReturnInst>(user);
  });
}

Value *accessedPointer(Instruction &instruction) {
  if (llvm::isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return instruction.getOperand(0);
  return getLoadStorePointerOperand(&instruction);
}

} // namespace

void noteSource(Module &module, const DeviceOptions &) {
  unsigned barriers = 0;
  for (Function &function : module) {
    std::optional<ControlFlow> flow;
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      if (const std::optional<Meeting> meeting = meetingOf(instruction)) {
        markMeeting(cast<CallInst>(instruction), *meeting, barriers);
      } else if (hasLostItsLine(instruction)) {
        markMoved(instruction, flow);
        borrowLine(instruction);
      } else if (wasUnderSelect(instruction)) {
        markAccess(instruction, NoteKind::Speculative);
      }
      if (isReplicatedLoad(instruction))
        markAccess(instruction, NoteKind::Replicated);
      // A narrow compare-and-swap is about to become a wide one, which hides this.
      if (const auto *load = dyn_cast<LoadInst>(&instruction); load && seedsCompareAndSwap(*load))
        markFirstGuess(instruction);
    }
  }
}

void noteSharedVariables(Module &module, const DeviceOptions &) {
  for (Function &function : module) {
    for (Instruction &instruction : instructions(function)) {
      SmallVector<const Value *, 2> objects;
      if (const Value *pointer = accessedPointer(instruction))
        getUnderlyingObjects(pointer, objects);
      const auto *variable = objects.size() == 1 ? dyn_cast<GlobalVariable>(objects[0]) : nullptr;
      if (variable && variable->getAddressSpace() == kSharedAddressSpace)
        markAccess(instruction, const_cast<GlobalVariable &>(*variable));
    }
  }
}

void noteUsesOfLoads(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    if (hasLostItsLine(instruction))
      borrowLine(instruction);
    const auto *load = dyn_cast<LoadInst>(&instruction);
    if (!load || load->isAtomic() || load->hasMetadata(LLVMContext::MD_invariant_load))
      continue;
    if (seedsCompareAndSwap(*load))
      markFirstGuess(instruction);
    else if (load->isVolatile() && decidesBranch(*load))
      markAccess(instruction, NoteKind::Decisive);
  }
}

} // namespace vx
