// While one side of a divergent branch runs, the lanes of the other are parked. That is wrong for a
// shuffle, vote or barrier whose partners are among the parked lanes. It can only be so if those go
// on to a matching operation themselves, and this looks for such pairs.
//
// A false alarm costs speed. So branches that programs write to be the same across a warp, such as
// those on threadIdx.x / 32, are taken at their word here. Their splits do not depend on that.

#include "isa/DeviceShape.h"
#include "passes/Primitives.h"
#include "passes/divergence/Uniformity.h"
#include "passes/threads/IndependentThreads.h"
#include "passes/threads/Meetings.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace vx {
namespace {

/// Whether the value is the thread's x index, perhaps plus the place of its block.
bool countsThreads(const Value *value) {
  const Value *left = nullptr;
  const Value *right = nullptr;
  if (match(value, m_AddLike(m_Value(left), m_Value(right))))
    return countsThreads(left) || countsThreads(right);
  if (const auto *cast = dyn_cast<CastInst>(value))
    return countsThreads(cast->getOperand(0));
  return csrReadBy(*value) == isa::Csr::ThreadIdX;
}

bool namesAWarp(const Value &value) {
  const Value *index = nullptr;
  const APInt *constant = nullptr;
  CmpPredicate predicate;
  const auto isWarpMultiple = [&](int offset) {
    return (*constant + offset).urem(isa::kWarpLanes) == 0;
  };
  if (match(&value, m_Shr(m_Value(index), m_APInt(constant))))
    return countsThreads(index) && constant->uge(Log2_32(isa::kWarpLanes));
  if (match(&value, m_IDiv(m_Value(index), m_APInt(constant))) ||
      match(&value, m_And(m_Value(index), m_APInt(constant))))
    return countsThreads(index) && isWarpMultiple(0);
  if (match(&value, m_ICmp(predicate, m_Value(index), m_APInt(constant))) &&
      ICmpInst::isRelational(predicate))
    return countsThreads(index) &&
           isWarpMultiple(ICmpInst::isGT(predicate) || ICmpInst::isLE(predicate) ? 1 : 0);
  return is_contained({isa::Csr::ThreadIdY, isa::Csr::ThreadIdZ}, csrReadBy(value));
}

bool hasFullMask(const CallBase &meeting) { return match(memberMask(meeting), m_AllOnes()); }

/// Votes, reductions and broadcasts over the whole warp.
bool isAgreedByWarp(const Value &value) {
  if (!meetingOf(value) || !hasFullMask(cast<CallBase>(value)))
    return false;
  const auto &call = cast<CallBase>(value);
  const StringRef name = call.getCalledFunction()->getName();
  if (name.contains("shfl.sync.idx"))
    return llvm::isa<Constant>(call.getArgOperand(2));
  return name.contains("vote") || name.contains("redux") || name.contains("barrier");
}

bool isMeantToBeUniform(const Value &value) { return namesAWarp(value) || isAgreedByWarp(value); }

bool canPair(const CallBase &first, const CallBase &second) {
  const Value *mask = memberMask(first);
  const Value *otherMask = memberMask(second);
  const bool differ =
      llvm::isa<Constant>(mask) && llvm::isa<Constant>(otherMask) && mask != otherMask;
  const bool namesOnlyPresentLanes = match(mask, m_Intrinsic<Intrinsic::nvvm_activemask>());
  return first.getCalledFunction() == second.getCalledFunction() && !differ &&
         !namesOnlyPresentLanes;
}

/// How far a lane has gone since the branch.
enum class Progress { SameIteration, LaterIteration, PastJoin };

struct Arrival {
  const CallBase *meeting;
  Progress progress;

  bool operator==(const Arrival &) const = default;
};

class BranchExaminer {
public:
  BranchExaminer(BasicBlock &branch, const DominatorTree &dominators,
                 const PostDominatorTree &postDominators)
      : branch(branch), dominators(dominators),
        join(postDominators.getNode(&branch)->getIDom()->getBlock()) {}

  bool sidesMeet() const {
    const SmallSetVector<BasicBlock *, 4> sides(from_range, successors(&branch));
    SmallVector<SmallVector<Arrival>> arrivals;
    for (const BasicBlock *side : sides)
      arrivals.push_back(arrivalsFrom(*side));
    for (const auto &running : arrivals)
      for (const auto &parked : arrivals)
        if (&running != &parked && anyWaitsForAny(running, parked))
          return true;
    return false;
  }

private:
  static bool anyWaitsForAny(ArrayRef<Arrival> running, ArrayRef<Arrival> parked) {
    for (const Arrival &first : running) {
      if (first.progress == Progress::PastJoin)
        continue;
      for (const Arrival &second : parked) {
        // The sides have come together, and any later branch that parts them is examined itself.
        const bool together = is_contained(parked, first) && is_contained(running, second);
        // Real programs do not pair a barrier inside a branch with a later one.
        const bool laterBarrier = meetingOf(*first.meeting) == Meeting::Block &&
                                  first.meeting != second.meeting &&
                                  second.progress != Progress::SameIteration;
        if (!together && !laterBarrier && canPair(*first.meeting, *second.meeting))
          return true;
      }
    }
    return false;
  }

  Progress advance(Progress progress, const BasicBlock &from, const BasicBlock &to) const {
    if (&to == join)
      return Progress::PastJoin;
    const bool repeatsBranch =
        dominators.dominates(&to, &from) && dominators.dominates(&to, &branch);
    return repeatsBranch ? std::max(progress, Progress::LaterIteration) : progress;
  }

  /// The meetings that a lane can reach before one that holds it until the whole warp is there.
  SmallVector<Arrival> arrivalsFrom(const BasicBlock &side) const {
    SmallVector<Arrival> arrivals;
    SetVector<std::pair<const BasicBlock *, Progress>> reached;
    reached.insert({&side, advance(Progress::SameIteration, branch, side)});
    for (size_t next = 0; next < reached.size(); ++next) {
      const auto [block, progress] = reached[next];
      if (passesThrough(*block, progress, arrivals))
        for (const BasicBlock *successor : successors(block))
          reached.insert({successor, advance(progress, *block, *successor)});
    }
    return arrivals;
  }

  static bool passesThrough(const BasicBlock &block, Progress progress,
                            SmallVectorImpl<Arrival> &arrivals) {
    for (const Instruction &instruction : block) {
      const std::optional<Meeting> meeting = meetingOf(instruction);
      if (!meeting)
        continue;
      const auto &call = cast<CallBase>(instruction);
      if (meeting != Meeting::WholeWarp)
        arrivals.push_back({&call, progress});
      if (hasFullMask(call))
        return false;
    }
    return true;
  }

  BasicBlock &branch;
  const DominatorTree &dominators;
  const BasicBlock *join; ///< Null if the sides end apart.
};

} // namespace

bool meetsAcrossBranches(Function &kernel) {
  if (none_of(instructions(kernel), [](auto &value) { return meetingOf(value).has_value(); }))
    return false;
  const DominatorTree dominators(kernel);
  const PostDominatorTree postDominators(kernel);
  return any_of(findDivergentBranches(kernel, isMeantToBeUniform), [&](BasicBlock *branch) {
    return BranchExaminer(*branch, dominators, postDominators).sidesMeet();
  });
}

} // namespace vx
