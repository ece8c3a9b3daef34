// Turns a kernel into a loop of rounds. In each round, every lane that can runs from where it
// stopped to its next stop: the back edge of a waiting loop, or a meeting. So no lane is parked for
// longer than a round.
//
// A lane that stops at a meeting leaves its operands behind. Between rounds, the lanes whose
// partners have all arrived do the operation together, at one place for each intrinsic, wherever in
// the code they came from. The result is ordinary divergent code, for the later steps to handle.
//
//   round:    ready = all live lanes of my mask wait for the same operation, with the same mask
//             if (!ready) goto end
//   perform:  switch (operation) { case 1: result = shfl(operands) ... }
//   resume:   switch (place) { case 0: goto start; case 1: goto after_first_stop ... }
//   end:      if (!finished) goto round

#include "passes/Primitives.h"
#include "passes/threads/IndependentThreads.h"
#include "passes/threads/Meetings.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace vx {
namespace {

constexpr unsigned kNoOperation = 0;

/// Matrix operations stay where they are. The warp gathers before the first of each block.
void gatherBeforeMatrixOperations(Function &kernel) {
  for (BasicBlock &block : kernel) {
    const auto first =
        find_if(block, [](auto &value) { return meetingOf(value) == Meeting::WholeWarp; });
    if (first == block.end())
      continue;
    IRBuilder<> builder(&*first);
    builder.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, memberMask(cast<CallBase>(*first)));
  }
}

class Scheduler {
public:
  explicit Scheduler(Function &kernel) : kernel(kernel), builder(kernel.getContext()) {
    BasicBlock &entry = kernel.getEntryBlock();
    for (Instruction &instruction : make_early_inc_range(entry))
      if (auto *variable = dyn_cast<AllocaInst>(&instruction);
          variable && variable->isStaticAlloca())
        variable->moveBefore(entry.begin());
    operation = createVariable(builder.getInt32Ty(), "operation");
    mask = createVariable(builder.getInt32Ty(), "mask");
    place = createVariable(builder.getInt32Ty(), "place");
  }

  void stopOn(BackEdge edge) {
    BasicBlock *block = SplitBlockPredecessors(edge.second, edge.first, ".wait");
    stopBefore(*block->getTerminator(), kNoOperation, builder.getInt32(0));
  }

  void stopAt(CallInst &meeting) {
    const Operation &shared = operationFor(meeting);
    builder.SetInsertPoint(&meeting);
    for (const auto [argument, variable] : zip(meeting.args(), shared.operands))
      builder.CreateStore(argument, variable);
    stopBefore(meeting, shared.number, memberMask(meeting));
    if (shared.result) {
      builder.SetInsertPoint(&meeting);
      meeting.replaceAllUsesWith(builder.CreateLoad(meeting.getType(), shared.result));
    }
    meeting.eraseFromParent();
  }

  void build() {
    Instruction &start = *kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
    stopBefore(start, kNoOperation, builder.getInt32(0));

    BasicBlock *round = createBlock("round");
    BasicBlock *perform = createBlock("perform");
    BasicBlock *resume = createBlock("resume");
    BasicBlock *endOfRound = createBlock("round.end");
    builder.SetCurrentDebugLocation({});
    buildEndOfRound(endOfRound, round);
    builder.SetInsertPoint(round);
    builder.CreateCondBr(createMayProceed(), perform, endOfRound);
    buildOperations(perform, resume);

    builder.SetInsertPoint(resume);
    SwitchInst *places = builder.CreateSwitch(load(place), stops.front()->getSuccessor(0));
    for (const auto [number, stop] : enumerate(stops)) {
      if (number != 0)
        places->addCase(builder.getInt32(number), stop->getSuccessor(0));
      stop->setSuccessor(0, stop->getParent()->isEntryBlock() ? round : endOfRound);
    }
    saveValuesAcrossStops();
    builder.SetInsertPoint(&endOfRound->front());
    createEndOfRound(builder, variables);
  }

private:
  struct Operation {
    unsigned number = kNoOperation;
    SmallVector<AllocaInst *, 4> operands;
    AllocaInst *result = nullptr;
  };

  AllocaInst *createVariable(Type *type, const Twine &name) {
    AllocaInst *variable =
        IRBuilder<>(&kernel.getEntryBlock().front()).CreateAlloca(type, nullptr, name);
    variables.push_back(variable);
    return variable;
  }

  /// A value that is needed after a stop is one that no longer dominates its uses. It stays in
  /// memory: in registers it would be live at every stop, with a phi at every join.
  void saveValuesAcrossStops() {
    const DominatorTree dominators(kernel);
    SmallVector<Instruction *> crossing;
    for (Instruction &value : instructions(kernel))
      if (any_of(value.uses(), [&](const Use &use) { return !dominators.dominates(&value, use); }))
        crossing.push_back(&value);
    for (Instruction *value : crossing)
      variables.push_back(DemoteRegToStack(*value));
  }

  BasicBlock *createBlock(const Twine &name) {
    return BasicBlock::Create(kernel.getContext(), name, &kernel);
  }

  Value *load(AllocaInst *variable) {
    return builder.CreateLoad(variable->getAllocatedType(), variable);
  }

  const Operation &operationFor(CallInst &meeting) {
    Operation &shared = operations[meeting.getCalledFunction()];
    if (shared.number != kNoOperation)
      return shared;
    shared.number = operations.size();
    for (const Value *argument : meeting.args())
      shared.operands.push_back(createVariable(argument->getType(), "operand"));
    if (!meeting.getType()->isVoidTy())
      shared.result = createVariable(meeting.getType(), "result");
    return shared;
  }

  void stopBefore(Instruction &next, unsigned operationNumber, Value *lanes) {
    builder.SetInsertPoint(&next);
    builder.CreateStore(builder.getInt32(operationNumber), operation);
    builder.CreateStore(lanes, mask);
    builder.CreateStore(builder.getInt32(stops.size()), place);
    BasicBlock *block = next.getParent();
    block->splitBasicBlock(&next, "resumed");
    stops.push_back(block->getTerminator());
  }

  Value *anyLane(Value *condition) {
    return builder.CreateIsNotNull(createBallot(builder, condition));
  }

  Value *createMayProceed() {
    if (operations.empty())
      return builder.getTrue();
    Type *wide = builder.getInt64Ty();
    Value *live =
        builder.CreateTrunc(createCsrRead(builder, isa::Csr::ActiveLanes), builder.getInt32Ty());
    Value *request =
        builder.CreateOr(builder.CreateShl(builder.CreateZExt(load(operation), wide), 32),
                         builder.CreateZExt(load(mask), wide));
    Value *arrived = builder.CreateIntrinsic(Intrinsic::nvvm_match_any_sync_i64, {live, request});
    Value *missing = builder.CreateAnd({load(mask), live, builder.CreateNot(arrived)});
    Value *ready = builder.CreateIsNull(missing);

    // If all lanes wait and none is ready, the masks name lanes that never come. Such programs
    // often work on a GPU, so go on without those lanes: warp functions first, barriers only after
    // them.
    Value *atBarrier = builder.getFalse();
    for (const auto &[intrinsic, shared] : operations)
      if (meetingOf(*intrinsic) == Meeting::Block)
        atBarrier = builder.CreateOr(
            builder.CreateICmpEQ(load(operation), builder.getInt32(shared.number)), atBarrier);
    Value *atWarpFunction = builder.CreateNot(atBarrier);
    Value *goesFirst = builder.CreateOr(atWarpFunction, builder.CreateNot(anyLane(atWarpFunction)));
    return builder.CreateSelect(anyLane(ready), ready, goesFirst);
  }

  /// A lane returns only from here. Otherwise its last stretch of code would lie outside the loop,
  /// and run only when all lanes had left it.
  void buildEndOfRound(BasicBlock *endOfRound, BasicBlock *round) {
    Constant *finished = builder.getInt32(stops.size());
    for (BasicBlock &block : kernel) {
      if (!isa_and_present<ReturnInst>(block.getTerminator()))
        continue;
      block.getTerminator()->eraseFromParent();
      builder.SetInsertPoint(&block);
      builder.CreateStore(finished, place);
      builder.CreateBr(endOfRound);
    }
    BasicBlock *exit = createBlock("exit");
    builder.SetInsertPoint(endOfRound);
    builder.CreateCondBr(builder.CreateICmpEQ(load(place), finished), exit, round);
    builder.SetInsertPoint(exit);
    builder.CreateRetVoid();
  }

  void buildOperations(BasicBlock *perform, BasicBlock *resume) {
    builder.SetInsertPoint(perform);
    SwitchInst *choice = builder.CreateSwitch(load(operation), resume);
    for (const auto &[intrinsic, shared] : operations) {
      builder.SetInsertPoint(createBlock("meet"));
      choice->addCase(builder.getInt32(shared.number), builder.GetInsertBlock());
      SmallVector<Value *> arguments;
      for (AllocaInst *variable : shared.operands)
        arguments.push_back(load(variable));
      Value *result = builder.CreateCall(intrinsic, arguments);
      if (shared.result)
        builder.CreateStore(result, shared.result);
      builder.CreateBr(resume);
    }
  }

  Function &kernel;
  IRBuilder<> builder;
  SmallVector<Value *> variables;
  AllocaInst *operation; ///< What the lane waits to do, if anything.
  AllocaInst *mask;      ///< The lanes that it waits for.
  AllocaInst *place;     ///< Its index in `stops`.
  MapVector<Function *, Operation> operations;
  SmallVector<Instruction *> stops; ///< Branches, each to where its lanes resume.
};

SetVector<BasicBlock *> blocksAfter(ArrayRef<BackEdge> waits) {
  SetVector<BasicBlock *> blocks(from_range, make_second_range(waits));
  for (size_t next = 0; next < blocks.size(); ++next)
    blocks.insert_range(successors(blocks[next]));
  return blocks;
}

} // namespace

void insertScheduler(Function &kernel, ArrayRef<BackEdge> waits, Stops stops) {
  gatherBeforeMatrixOperations(kernel);
  const SetVector<BasicBlock *> blocks =
      stops == Stops::Everywhere ? SetVector<BasicBlock *>(from_range, make_pointer_range(kernel))
                                 : blocksAfter(waits);
  SmallVector<CallInst *> meetings;
  for (BasicBlock *block : blocks)
    for (Instruction &instruction : *block)
      if (is_contained({Meeting::Lanes, Meeting::Block}, meetingOf(instruction)))
        meetings.push_back(cast<CallInst>(&instruction));

  Scheduler scheduler(kernel);
  for (const BackEdge &edge : waits)
    scheduler.stopOn(edge);
  for (CallInst *meeting : meetings)
    scheduler.stopAt(*meeting);
  scheduler.build();
}

} // namespace vx
