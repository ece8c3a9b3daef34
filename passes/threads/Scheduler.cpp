// The scheduler is a loop of rounds. In each, every lane that can runs from where it stopped to its
// next stop. So no lane is parked for longer than a round.
//
// Between rounds, the lanes whose partners have all arrived do their meeting together, at one place
// for each operation, wherever in the code they came from. Calls and returns happen there too: each
// lane has a stack pointer of its own, so the frames are ordinary allocations on the stack. The
// result is ordinary divergent code, for the later steps to handle.
//
//   round:    ready = all live lanes of my mask wait for the same operation, with the same mask
//             if (!ready) goto end
//   perform:  switch (operation) { case shfl: result = shfl(operands); case call: push a frame ...
//   } resume:   switch (function) { case kernel: switch (place) { ... }; case f: f.scheduled() ...
//   } end:      if (operation != finish) goto round

#include "passes/threads/Scheduler.h"

#include "passes/KernelInfo.h"
#include "passes/Primitives.h"
#include "passes/threads/Frames.h"
#include "passes/threads/Meetings.h"

#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace vx {
namespace {

class SchedulerBuilder {
public:
  SchedulerBuilder(const Resumable &kernel, Resumables &functions, const Calls &calls)
      : scheduler(*kernel.step), builder(scheduler.getContext()), request(scheduler.getArg(1)),
        operations(kernel.operations), alignment(kernel.alignment) {
    SetVector<Function *> reached = kernel.callees;
    for (size_t next = 0; next < reached.size(); ++next) {
      const auto [known, isNew] = functions.try_emplace(reached[next]);
      Resumable &callee = known->second;
      if (isNew) {
        callee = makeResumable(*reached[next], calls);
        recordExtraStack(*callee.step, callee.frameBytes);
      }
      callees.emplace_back(numberOf(*reached[next], calls), &callee);
      reached.insert_range(callee.callees);
      operations.insert_range(callee.operations);
      alignment = std::max(alignment, callee.alignment);
    }
  }

  void build() {
    BasicBlock *kernelBody = &scheduler.getEntryBlock();
    BasicBlock *entry = BasicBlock::Create(scheduler.getContext(), "entry", &scheduler, kernelBody);
    BasicBlock *round = createBlock("round");
    BasicBlock *perform = createBlock("perform");
    BasicBlock *resume = createBlock("choose");
    BasicBlock *endOfRound = createBlock("round.end");
    for (BasicBlock &block : scheduler) {
      if (!isa_and_present<ReturnInst>(block.getTerminator()))
        continue;
      builder.SetInsertPoint(block.getTerminator());
      builder.CreateBr(endOfRound)->getNextNode()->eraseFromParent();
    }

    builder.SetInsertPoint(entry);
    useNoLine(builder);
    start();
    builder.CreateBr(round);
    builder.SetInsertPoint(round);
    builder.CreateCondBr(createMayProceed(), perform, endOfRound);
    builder.SetInsertPoint(perform);
    buildOperations(resume);
    builder.SetInsertPoint(resume);
    buildResumption(kernelBody, endOfRound);
    builder.SetInsertPoint(endOfRound);
    buildEndOfRound(round);
  }

private:
  BasicBlock *createBlock(const Twine &name) {
    return BasicBlock::Create(scheduler.getContext(), name, &scheduler);
  }

  Value *operation() {
    return loadFrom(builder, request, offsetof(Request, operation), builder.getInt32Ty());
  }

  Value *operand(size_t index, Type *type) {
    return loadFrom(builder, request, Request::offsetOfOperand(index), type);
  }

  Value *currentFrame() { return builder.CreateLoad(builder.getPtrTy(), innermostFrame); }

  void start() {
    Value *frame = scheduler.getArg(0);
    innermostFrame = builder.CreateAlloca(builder.getPtrTy(), nullptr, "frame");
    builder.CreateStore(frame, innermostFrame);
    storeIn(builder, frame, offsetof(Frame, function), builder.getInt32(Frame::kKernel));
    storeIn(builder, request, offsetof(Request, operation), builder.getInt32(Request::kResume));
    storeIn(builder, request, offsetof(Request, mask), builder.getInt32(0));
    if (operations.contains(Intrinsic::stackrestore))
      firstStack = builder.CreateStackSave();
  }

  /// Null for the operations that are not meetings.
  Function *meetingFor(uint32_t number) const {
    if (number >= Request::kFinish || !Intrinsic::isTargetIntrinsic(number))
      return nullptr;
    return Intrinsic::getOrInsertDeclaration(scheduler.getParent(), number);
  }

  Value *anyLane(Value *condition) {
    return builder.CreateIsNotNull(createBallot(builder, condition));
  }

  Value *createMayProceed() {
    if (none_of(operations, [&](uint32_t number) { return meetingFor(number); }))
      return builder.getTrue();
    Type *wide = builder.getInt64Ty();
    Value *live =
        builder.CreateTrunc(createCsrRead(builder, isa::Csr::ActiveLanes), builder.getInt32Ty());
    Value *mask = loadFrom(builder, request, offsetof(Request, mask), builder.getInt32Ty());
    Value *wanted = builder.CreateOr(builder.CreateShl(builder.CreateZExt(operation(), wide), 32),
                                     builder.CreateZExt(mask, wide));
    Value *arrived = builder.CreateIntrinsic(Intrinsic::nvvm_match_any_sync_i64, {live, wanted});
    Value *ready =
        builder.CreateIsNull(builder.CreateAnd({mask, live, builder.CreateNot(arrived)}));

    // If all lanes wait and none is ready, the masks name lanes that never come. Such programs
    // often work on a GPU, so go on without those lanes: warp functions first, barriers only after
    // them.
    Value *atBarrier = builder.getFalse();
    for (const uint32_t number : operations)
      if (const Function *meeting = meetingFor(number);
          meeting && meetingOf(*meeting) == Meeting::Block)
        atBarrier = builder.CreateOr(builder.CreateICmpEQ(operation(), builder.getInt32(number)),
                                     atBarrier);
    Value *atWarpFunction = builder.CreateNot(atBarrier);
    Value *goesFirst = builder.CreateOr(atWarpFunction, builder.CreateNot(anyLane(atWarpFunction)));
    return builder.CreateSelect(anyLane(ready), ready, goesFirst);
  }

  void buildOperations(BasicBlock *resume) {
    SwitchInst *choice = builder.CreateSwitch(operation(), resume);
    for (const uint32_t number : operations) {
      if (number == Request::kResume || number == Request::kFinish)
        continue;
      builder.SetInsertPoint(createBlock("operation"));
      choice->addCase(builder.getInt32(number), builder.GetInsertBlock());
      if (Value *result = perform(number); result && !result->getType()->isVoidTy())
        storeIn(builder, request, offsetof(Request, result), result);
      builder.CreateBr(resume);
    }
  }

  Value *perform(uint32_t number) {
    switch (number) {
    case Request::kCall:
      pushFrame();
      return nullptr;
    case Request::kReturn:
      return popFrame();
    case Request::kAllocate:
      return allocate(operand(0, builder.getInt64Ty()));
    case Intrinsic::stacksave:
      return builder.CreateStackSave();
    case Intrinsic::stackrestore:
      return restoreStack(operand(0, builder.getPtrTy()));
    default:
      return meet(*meetingFor(number));
    }
  }

  Value *meet(Function &meeting) {
    SmallVector<Value *> arguments;
    for (const Argument &parameter : meeting.args())
      arguments.push_back(operand(parameter.getArgNo(), parameter.getType()));
    return builder.CreateCall(&meeting, arguments);
  }

  Value *allocate(Value *bytes) {
    AllocaInst *memory = builder.CreateAlloca(builder.getInt8Ty(), bytes);
    memory->setAlignment(alignment);
    return memory;
  }

  /// What the kernel saved before it handed over lies above the scheduler's own frame.
  Value *restoreStack(Value *saved) {
    Value *isAbove = builder.CreateICmpUGT(saved, firstStack);
    return builder.CreateStackRestore(builder.CreateSelect(isAbove, firstStack, saved));
  }

  void pushFrame() {
    Value *function = operand(0, builder.getInt32Ty());
    Value *bytes = builder.getInt64(0);
    for (const auto &[number, callee] : callees)
      bytes = builder.CreateSelect(builder.CreateICmpEQ(function, builder.getInt32(number)),
                                   builder.getInt64(callee->frameBytes), bytes);
    Value *stack = builder.CreateStackSave();
    Value *frame = allocate(bytes);
    storeIn(builder, frame, offsetof(Frame, place), builder.getInt32(Frame::kStart));
    storeIn(builder, frame, offsetof(Frame, function), function);
    storeIn(builder, frame, offsetof(Frame, caller), currentFrame());
    storeIn(builder, frame, offsetof(Frame, stack), stack);
    storeIn(builder, frame, offsetof(Frame, exchange), operand(1, builder.getPtrTy()));
    builder.CreateStore(frame, innermostFrame);
  }

  Value *popFrame() {
    Value *frame = currentFrame();
    builder.CreateStore(loadFrom(builder, frame, offsetof(Frame, caller), builder.getPtrTy()),
                        innermostFrame);
    return builder.CreateStackRestore(
        loadFrom(builder, frame, offsetof(Frame, stack), builder.getPtrTy()));
  }

  void buildResumption(BasicBlock *kernelBody, BasicBlock *endOfRound) {
    if (callees.empty()) {
      builder.CreateBr(kernelBody);
      return;
    }
    Value *frame = currentFrame();
    SwitchInst *choice = builder.CreateSwitch(
        loadFrom(builder, frame, offsetof(Frame, function), builder.getInt32Ty()), kernelBody);
    for (const auto &[number, callee] : callees) {
      builder.SetInsertPoint(createBlock("callee"));
      choice->addCase(builder.getInt32(number), builder.GetInsertBlock());
      builder.CreateCall(callee->step, {frame, request});
      builder.CreateBr(endOfRound);
    }
  }

  /// A lane returns only from here. Otherwise its last stretch of code would lie outside the loop,
  /// and run only when all lanes had left it.
  void buildEndOfRound(BasicBlock *round) {
    createRendezvous(builder);
    BasicBlock *exit = createBlock("exit");
    builder.CreateCondBr(builder.CreateICmpEQ(operation(), builder.getInt32(Request::kFinish)),
                         exit, round);
    builder.SetInsertPoint(exit);
    builder.CreateRetVoid();
  }

  Function &scheduler;
  IRBuilder<> builder;
  Value *request;
  SetVector<uint32_t> operations;
  Align alignment;
  /// With their Frame::function.
  SmallVector<std::pair<uint32_t, const Resumable *>> callees;
  AllocaInst *innermostFrame = nullptr;
  Value *firstStack = nullptr;
};

} // namespace

void buildScheduler(const Resumable &kernel, Resumables &functions, const Calls &calls) {
  SchedulerBuilder(kernel, functions, calls).build();
}

} // namespace vx
