// A hazard seldom comes true: `i < n` parts only the last warp, and most probes of a table are over
// at once. So the kernel keeps its ordinary code, with a test at each hazard:
//
//   meeting   are all the lanes of the mask active?
//   wait      after many iterations, are all the warp's lanes active?
//   call      does it go to a function without stops?
//
// If not, the active lanes put their live values in a frame and skip to the kernel's end. Others
// that need them fail their own tests in turn. Once all have left or finished, those that left call
// the scheduler together, and stay with it.
//
// A launch whose shape the proof has ruled out calls the scheduler straight away.

#include "passes/threads/Handover.h"

#include "isa/backend/DeviceShape.h"
#include "passes/Primitives.h"
#include "passes/debug/Variables.h"
#include "passes/threads/Frames.h"
#include "passes/threads/Meetings.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace vx {
namespace {

/// The iterations of a waiting loop between tests. Most probes and retries are over by then.
constexpr uint32_t kPatience = 64;

/// Whether the test at the earlier hazard settles the later one too.
bool covers(const Hazard &earlier, const Hazard &later) {
  return earlier.stop.kind == Stop::Kind::Meeting && later.stop.kind == Stop::Kind::Meeting &&
         earlier.stop.call->getParent() == later.stop.call->getParent() &&
         memberMask(*earlier.stop.call) == memberMask(*later.stop.call);
}

SmallSetVector<BasicBlock *, 16> blocksEnteredWith(Value &value, Function &kernel) {
  const auto *definition = dyn_cast<Instruction>(&value);
  const BasicBlock *home = definition ? definition->getParent() : &kernel.getEntryBlock();
  SmallSetVector<BasicBlock *, 16> blocks;
  const auto add = [&](BasicBlock *block) {
    if (block != home)
      blocks.insert(block);
  };
  for (const Use &use : value.uses()) {
    auto *phi = dyn_cast<PHINode>(use.getUser());
    add(phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent());
  }
  for (size_t next = 0; next < blocks.size(); ++next)
    for_each(predecessors(blocks[next]), add);
  return blocks;
}

class Handover {
public:
  /// The scheduler goes on using the kernel's variables, beyond where their lives seem to end.
  Handover(Function &kernel, const Calls &calls)
      : kernel(kernel), calls(calls), builder(kernel.getContext()) {
    BasicBlock &first = kernel.getEntryBlock();
    for (Instruction &instruction : make_early_inc_range(instructions(kernel))) {
      const auto *variable = dyn_cast<AllocaInst>(&instruction);
      if (instruction.isLifetimeStartOrEnd())
        instruction.eraseFromParent();
      else if (variable && variable->isStaticAlloca() && variable != &first.front())
        instruction.moveBefore(first.begin());
    }
  }

  /// A lane may leave just before the instruction.
  void addExit(Instruction &next, const Hazard &hazard) {
    entries.push_back(next.getParent()->splitBasicBlock(&next, "checked"));
    hazards.push_back(&hazard);
  }

  void build(FromStart fromStart, Resumables &functions) {
    BasicBlock &first = kernel.getEntryBlock();
    BasicBlock *start = first.splitBasicBlock(first.getFirstNonPHIOrDbgOrAlloca(), "start");
    if (fromStart != FromStart::None)
      entries.push_back(start);
    scheduled = makeResumableFrom(entries, calls);
    buildScheduler(scheduled, functions, calls);
    findLiveSlots();
    frame = createVariable(scheduled.frameBytes, scheduled.alignment, "frame");
    request = createVariable(sizeof(Request), Align(alignof(Request)), "request");

    if (!hazards.empty())
      buildEnd(*start);
    for (const auto [place, hazard] : enumerate(hazards))
      buildExit(place, *hazard);
    if (fromStart != FromStart::None)
      buildExitAtStart(fromStart);
    DominatorTree dominators(kernel);
    PromoteMemToReg(counters, dominators);
    removeUnreachableBlocks(kernel);
  }

private:
  BasicBlock *createBlock(const Twine &name, BasicBlock *before = nullptr) {
    return BasicBlock::Create(kernel.getContext(), name, &kernel, before);
  }

  AllocaInst *createVariable(uint64_t bytes, Align alignment, const Twine &name) {
    return new AllocaInst(ArrayType::get(builder.getInt8Ty(), bytes), 0, nullptr, alignment, name,
                          kernel.getEntryBlock().begin());
  }

  Value *activeLanes() { return createCsrRead(builder, isa::Csr::ActiveLanes); }

  Value *anyLane(Value *condition) {
    return builder.CreateIsNotNull(createBallot(builder, condition));
  }

  void findLiveSlots() {
    for (const BasicBlock *entry : entries)
      liveSlots.try_emplace(entry);
    for (const auto &slot : scheduled.slots) {
      if (isDescribedVariable(*slot.first)) {
        for (auto &[entry, live] : liveSlots)
          live.push_back(slot);
        continue;
      }
      for (const BasicBlock *block : blocksEnteredWith(*slot.first, kernel))
        if (const auto found = liveSlots.find(block); found != liveSlots.end())
          found->second.push_back(slot);
    }
  }

  void fillFrame(unsigned place) {
    for (const auto &[value, offset] : liveSlots[entries[place]])
      storeIn(builder, frame, offset, value);
    storeIn(builder, frame, offsetof(Frame, place), builder.getInt32(place));
  }

  /// Leaves the builder in place of the branch to the entry.
  void openEdgeTo(BasicBlock &entry) {
    BasicBlock *source = entry.getSinglePredecessor();
    source->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(source);
    useNoLine(builder);
  }

  /// Leaves the builder in a new block, to which lanes go in the rare case.
  void branchIf(Value *isRare, BasicBlock &otherwise, const Twine &name) {
    BasicBlock *rare = createBlock(name, end);
    builder.CreateCondBr(isRare, rare, &otherwise,
                         MDBuilder(kernel.getContext()).createUnlikelyBranchWeights());
    builder.SetInsertPoint(rare);
  }

  void buildExitAtStart(FromStart fromStart) {
    BasicBlock &start = *entries.back();
    openEdgeTo(start);
    if (fromStart == FromStart::WarpsAcrossRows) {
      Value *width = createCsrRead(builder, isa::Csr::BlockDimX);
      branchIf(builder.CreateIsNotNull(builder.CreateAnd(width, isa::kWarpLanes - 1)), start,
               "ragged");
      Value *height = createCsrRead(builder, isa::Csr::BlockDimY);
      Value *rows = builder.CreateMul(height, createCsrRead(builder, isa::Csr::BlockDimZ));
      branchIf(builder.CreateICmpNE(rows, builder.getInt64(1)), start, "across.rows");
    }
    fillFrame(entries.size() - 1);
    builder.CreateCall(scheduled.step, {frame, request});
    builder.CreateRetVoid();
  }

  void buildExit(unsigned place, const Hazard &hazard) {
    BasicBlock &entry = *entries[place];
    openEdgeTo(entry);
    Value *leaves = createTest(hazard, entry);
    branchIf(leaves, entry, "leave");
    fillFrame(place);
    // With a way back that is never taken, the block belongs to the loops around the hazard.
    // Outside them, all that it stores would have to be carried through their latches.
    builder.CreateCondBr(llvm::isa<Constant>(leaves) ? leaves : anyLane(builder.getTrue()), end,
                         &entry);
    hasLeft->addIncoming(builder.getTrue(), builder.GetInsertBlock());
  }

  void buildEnd(BasicBlock &start) {
    builder.SetInsertPoint(&start.front());
    useNoLine(builder);
    existingLanes = activeLanes();

    end = createBlock("end");
    hasLeft = PHINode::Create(builder.getInt1Ty(), 0, "has.left", end);
    for (BasicBlock &block : kernel) {
      if (!isa_and_present<ReturnInst>(block.getTerminator()))
        continue;
      ReplaceInstWithInst(block.getTerminator(), BranchInst::Create(end));
      hasLeft->addIncoming(builder.getFalse(), &block);
    }

    BasicBlock *schedule = createBlock("schedule");
    BasicBlock *exit = createBlock("exit");
    builder.SetInsertPoint(end);
    createRendezvous(builder);
    builder.CreateCondBr(hasLeft, schedule, exit);
    builder.SetInsertPoint(schedule);
    builder.CreateCall(scheduled.step, {frame, request});
    builder.CreateBr(exit);
    builder.SetInsertPoint(exit);
    builder.CreateRetVoid();
  }

  Value *createTest(const Hazard &hazard, BasicBlock &entry) {
    const CallInst *call = hazard.stop.call;
    if (hazard.stop.kind == Stop::Kind::Wait)
      return isWaitingInVain(entry);
    if (hazard.stop.kind == Stop::Kind::Meeting)
      return lacksMembers(*call, hazard.masksMayDiffer);
    Value *stops = builder.CreateIsNotNull(createTargetNumber(builder, *call, calls));
    return call->isIndirectCall() ? anyLane(stops) : stops;
  }

  Value *lacksLanes() { return builder.CreateICmpNE(activeLanes(), existingLanes); }

  Value *lacksMembers(const CallInst &meeting, bool masksMayDiffer) {
    if (holdsWholeWarp(meeting))
      return lacksLanes();
    Value *mask = memberMask(meeting);
    Value *active = activeLanes();
    Value *absent = builder.CreateTrunc(builder.CreateXor(active, existingLanes), mask->getType());
    Value *lacks = builder.CreateIsNotNull(builder.CreateAnd(mask, absent));
    if (masksMayDiffer)
      lacks = builder.CreateOr(
          lacks, differsFromNextMember(mask, builder.CreateTrunc(active, mask->getType())));
    return llvm::isa<Constant>(mask) ? lacks : anyLane(lacks);
  }

  /// If each lane has the mask of the next in its ring of members, they all have the same.
  Value *differsFromNextMember(Value *mask, Value *active) {
    constexpr uint32_t kLastLane = isa::kWarpLanes - 1;
    Value *lane = builder.CreateTrunc(createCsrRead(builder, isa::Csr::LaneId), mask->getType());
    Value *members = builder.CreateAnd(mask, active);
    Value *higher = builder.CreateAnd(members, builder.CreateShl(builder.getInt32(~1U), lane));
    Value *candidates = builder.CreateSelect(builder.CreateIsNull(higher), members, higher);
    Value *next = builder.CreateBinaryIntrinsic(
        Intrinsic::cttz, builder.CreateOr(candidates, 1U << kLastLane), builder.getTrue());
    Value *nextMask = builder.CreateIntrinsic(Intrinsic::nvvm_shfl_sync_idx_i32,
                                              {active, mask, next, builder.getInt32(kLastLane)});
    return builder.CreateICmpNE(nextMask, mask);
  }

  /// Goes on to `backEdge` while there is patience left, and leaves the builder where there is
  /// none.
  Value *isWaitingInVain(BasicBlock &backEdge) {
    Type *type = builder.getInt64Ty();
    Constant *patience = ConstantInt::get(type, kPatience);
    AllocaInst *counter = new AllocaInst(type, 0, "patience", kernel.getEntryBlock().begin());
    counters.push_back(counter);
    IRBuilder<>(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca())
        .CreateStore(patience, counter);
    for (BasicBlock *source : predecessors(backEdge.getSingleSuccessor()))
      if (source != &backEdge)
        IRBuilder<>(source->getTerminator()).CreateStore(patience, counter);

    Value *left = builder.CreateSub(builder.CreateLoad(type, counter), ConstantInt::get(type, 1));
    builder.CreateStore(left, counter);
    branchIf(builder.CreateIsNull(left), backEdge, "impatient");
    builder.CreateStore(patience, counter);
    return lacksLanes();
  }

  Function &kernel;
  const Calls &calls;
  IRBuilder<> builder;
  /// By place: where a lane goes on if it stays, and why it might not. The start comes last.
  SmallVector<BasicBlock *> entries;
  SmallVector<const Hazard *> hazards;
  SmallVector<AllocaInst *> counters;
  Resumable scheduled;
  DenseMap<const BasicBlock *, SmallVector<std::pair<Value *, uint64_t>>> liveSlots;
  Value *frame = nullptr;
  Value *request = nullptr;
  Value *existingLanes = nullptr;
  BasicBlock *end = nullptr;
  PHINode *hasLeft = nullptr;
};

} // namespace

void addScheduler(Function &kernel, FromStart fromStart, ArrayRef<Hazard> hazards,
                  Resumables &functions, const Calls &calls) {
  SmallVector<std::pair<Instruction *, const Hazard *>> tests;
  for (const Hazard &hazard : hazards)
    if (tests.empty() || !covers(*tests.back().second, hazard))
      tests.emplace_back(hazard.stop.call ? hazard.stop.call : &isolateBackEdge(hazard.stop.loop),
                         &hazard);

  Handover handover(kernel, calls);
  for (const auto &[next, hazard] : tests)
    handover.addExit(*next, *hazard);
  handover.build(fromStart, functions);
}

} // namespace vx
