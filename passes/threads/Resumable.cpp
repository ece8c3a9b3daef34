// At a stop the copy writes down its request and its place, and returns. It begins with a switch on
// that place. A value that is needed after a stop is then one that no longer dominates its uses,
// and gets a slot in the frame.
//
// The copy's own stack does not outlive a stop. So its variables move to the frame, and it leaves
// it to the scheduler to call other functions that stop, and to allocate on the stack.

#include "passes/threads/Resumable.h"

#include "passes/KernelInfo.h"
#include "passes/debug/Variables.h"
#include "passes/threads/Calls.h"
#include "passes/threads/Frames.h"
#include "passes/threads/Meetings.h"
#include "passes/threads/Stops.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace vx {
namespace {

/// How often a lane goes round waiting loops before it stops. A round costs about as much, so
/// neither a real wait nor a loop that only looked like one loses more than half its time.
constexpr uint32_t kIterationsPerTurn = 8;
constexpr unsigned kMostPlacesPerJoin = 6;

/// What the optimiser has inferred of the original does not hold for the copy.
void resetAttributes(Function &step) {
  AttrBuilder attributes(step.getContext());
  for (const Attribute attribute : step.getAttributes().getFnAttrs())
    if (attribute.isStringAttribute() || attribute.hasAttribute(Attribute::NullPointerIsValid))
      attributes.addAttribute(attribute);
  for (const auto kind : {Attribute::Convergent, Attribute::NoInline, Attribute::NoUnwind})
    attributes.addAttribute(kind);
  step.setAttributes(AttributeList().addFnAttributes(step.getContext(), attributes));
  step.setCallingConv(CallingConv::C);
  step.setDSOLocal(true);
  unmarkKernel(step);
}

/// The first block that lanes reach from too many places. Structuring such flow takes code in the
/// square of their number, so lanes stop there and go on as from one place.
BasicBlock *findCrowdedJoin(ArrayRef<BasicBlock *> places) {
  DenseMap<BasicBlock *, unsigned> arrivals;
  for (BasicBlock *place : places)
    for (BasicBlock *block : depth_first(place))
      if (++arrivals[block] > kMostPlacesPerJoin && !block->getSinglePredecessor() &&
          !llvm::isa<ReturnInst>(block->getTerminator()))
        return block;
  return nullptr;
}

StructType *argumentsOf(const FunctionType &type) {
  return StructType::get(type.getContext(), type.params());
}

class ResumableBuilder {
public:
  ResumableBuilder(Function &original, const Calls &calls)
      : original(original), calls(calls), layout(original.getDataLayout()),
        builder(original.getContext()) {
    auto *type = FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), builder.getPtrTy()},
                                   /*isVarArg=*/false);
    step = Function::Create(type, GlobalValue::InternalLinkage, original.getName() + ".scheduled",
                            original.getParent());
    frame = step->getArg(0);
    request = step->getArg(1);
    result.step = step;
    allocate(sizeof(Frame), Align(alignof(Frame)));

    dispatch = BasicBlock::Create(step->getContext(), "resume", step);
    start = BasicBlock::Create(step->getContext(), "start", step);
    builder.SetInsertPoint(dispatch);
    builder.CreateBr(start);
    copyBody();
  }

  Resumable fromStart() {
    for (Instruction &instruction : original.getEntryBlock())
      if (auto *variable = dyn_cast<AllocaInst>(&instruction);
          variable && variable->isStaticAlloca())
        moveToFrame(*cast<AllocaInst>(copies[variable]));
    places.push_back(start);
    return build();
  }

  Resumable from(ArrayRef<BasicBlock *> entries) {
    for (BasicBlock *entry : entries)
      places.push_back(cast<BasicBlock>(copies[entry]));
    return build();
  }

private:
  uint64_t allocate(uint64_t bytes, Align alignment) {
    const uint64_t offset = alignTo(result.frameBytes, alignment);
    result.frameBytes = offset + bytes;
    result.alignment = std::max(result.alignment, alignment);
    return offset;
  }

  uint64_t allocate(Type *type) {
    return allocate(layout.getTypeAllocSize(type), layout.getABITypeAlign(type));
  }

  void copyBody() {
    builder.SetInsertPoint(start);
    Value *exchange = loadFrom(builder, frame, offsetof(Frame, exchange), builder.getPtrTy());
    StructType *arguments = argumentsOf(*original.getFunctionType());
    for (Argument &argument : original.args()) {
      Value *address = builder.CreateStructGEP(arguments, exchange, argument.getArgNo());
      Value *value = builder.CreateLoad(argument.getType(), address);
      copies[&argument] =
          argument.hasByValAttr() && !isKernel(original) ? copyToFrame(argument, value) : value;
    }
    SmallVector<ReturnInst *> unused;
    CloneFunctionInto(step, &original, copies, CloneFunctionChangeType::LocalChangesOnly, unused);
    resetAttributes(*step);
    builder.CreateBr(cast<BasicBlock>(copies[&original.getEntryBlock()]));
    for (Instruction &instruction : make_early_inc_range(instructions(*step)))
      if (instruction.isLifetimeStartOrEnd())
        instruction.eraseFromParent();
  }

  Value *copyToFrame(const Argument &argument, Value *source) {
    Type *type = argument.getParamByValType();
    const Align alignment = argument.getParamAlign().value_or(layout.getABITypeAlign(type));
    const uint64_t bytes = layout.getTypeAllocSize(type);
    Value *copy = addressIn(builder, frame, allocate(bytes, alignment));
    builder.CreateMemCpy(copy, alignment, source, alignment, bytes);
    return builder.CreateAddrSpaceCast(copy, argument.getType());
  }

  void moveToFrame(AllocaInst &variable) {
    const uint64_t bytes = variable.getAllocationSize(layout).value_or(TypeSize::getZero());
    builder.SetInsertPoint(dispatch->getTerminator());
    const uint64_t offset = allocate(bytes, variable.getAlign());
    Value *address = addressIn(builder, frame, offset);
    if (describesVariables(original))
      describeInFrame(variable, storeFrameAddress(), offset, /*isIndirect=*/false);
    variable.replaceAllUsesWith(builder.CreateAddrSpaceCast(address, variable.getType()));
    variable.eraseFromParent();
  }

  /// For debuggers.
  StoreInst &storeFrameAddress() {
    if (!frameStore) {
      IRBuilder<> first(dispatch, dispatch->begin());
      first.SetCurrentDebugLocation({});
      frameStore = first.CreateStore(frame, first.CreateAlloca(first.getPtrTy()));
    }
    return *frameStore;
  }

  Resumable build() {
    SetVector<BasicBlock *> reached(from_range, places);
    for (size_t next = 0; next < reached.size(); ++next)
      reached.insert_range(successors(reached[next]));
    SmallVector<Stop, 0> stops = findStops(*step, calls);
    erase_if(stops, [&](const Stop &stop) {
      return !reached.contains(stop.call ? stop.call->getParent() : stop.loop.header);
    });
    SmallVector<Instruction *> others;
    for (BasicBlock *block : reached)
      for (Instruction &instruction : *block)
        if (llvm::isa<ReturnInst, AllocaInst>(instruction) || movesStack(instruction))
          others.push_back(&instruction);

    AllocaInst *fuel = stopInLoops(stops);
    for (const Stop &stop : stops) {
      if (stop.kind == Stop::Kind::Meeting)
        stopAtMeeting(*stop.call);
      else if (stop.kind == Stop::Kind::Call)
        stopAtCall(*stop.call);
    }
    for (Instruction *instruction : others) {
      if (auto *exit = dyn_cast<ReturnInst>(instruction))
        stopForGood(*exit);
      else
        stopForStack(*instruction);
    }
    while (BasicBlock *join = findCrowdedJoin(places))
      stopBefore(*join->getFirstInsertionPt(), Request::kResume);
    buildDispatch();
    saveValuesAcrossStops();
    removeUnreachableBlocks(*step);
    DominatorTree dominators(*step);
    PromoteMemToReg(fuel, dominators);
    return std::move(result);
  }

  static bool movesStack(const Instruction &instruction) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    return call &&
           is_contained({Intrinsic::stacksave, Intrinsic::stackrestore}, call->getIntrinsicID());
  }

  void returnWith(uint32_t operation, Value *mask) {
    result.operations.insert(operation);
    storeIn(builder, request, offsetof(Request, operation), builder.getInt32(operation));
    storeIn(builder, request, offsetof(Request, mask), mask ? mask : builder.getInt32(0));
    builder.CreateRetVoid();
  }

  /// Leaves the builder at `next`, where the lane resumes.
  void stopBefore(Instruction &next, uint32_t operation, ArrayRef<Value *> operands = {},
                  Value *mask = nullptr) {
    BasicBlock *block = next.getParent();
    BasicBlock *rest = block->splitBasicBlock(&next, "resumed");
    block->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(block);
    builder.SetCurrentDebugLocation(next.getDebugLoc());
    for (const auto [index, operand] : enumerate(operands))
      storeIn(builder, request, Request::offsetOfOperand(index), operand);
    storeIn(builder, frame, offsetof(Frame, place), builder.getInt32(places.size()));
    returnWith(operation, mask);
    places.push_back(rest);
    builder.SetInsertPoint(&next);
  }

  void replaceWithResult(Instruction &performed) {
    if (!performed.use_empty())
      performed.replaceAllUsesWith(
          loadFrom(builder, request, offsetof(Request, result), performed.getType()));
    performed.eraseFromParent();
  }

  /// Returns the count of the iterations that the lane has left.
  AllocaInst *stopInLoops(ArrayRef<Stop> stops) {
    builder.SetInsertPoint(dispatch->getTerminator());
    AllocaInst *fuel = builder.CreateAlloca(builder.getInt32Ty(), nullptr, "fuel");
    builder.CreateStore(builder.getInt32(kIterationsPerTurn), fuel);

    SmallVector<Instruction *> backEdges;
    for (const Stop &stop : stops)
      if (stop.kind == Stop::Kind::Wait && !stop.loop.alwaysMeets)
        backEdges.push_back(&isolateBackEdge(stop.loop));
    for (Instruction *backEdge : backEdges) {
      builder.SetInsertPoint(backEdge);
      Value *left =
          builder.CreateSub(builder.CreateLoad(builder.getInt32Ty(), fuel), builder.getInt32(1));
      builder.CreateStore(left, fuel);
      stopBefore(
          *SplitBlockAndInsertIfThen(builder.CreateIsNull(left), backEdge, /*Unreachable=*/false),
          Request::kResume);
    }
    return fuel;
  }

  /// A matrix operation stays where it is, and the warp only gathers before it.
  void stopAtMeeting(CallInst &meeting) {
    Value *mask = memberMask(meeting);
    if (meetingOf(meeting) == Meeting::WholeWarp) {
      stopBefore(meeting, operationOf(meeting), mask, mask);
      return;
    }
    stopBefore(meeting, operationOf(meeting), SmallVector<Value *>(meeting.args()), mask);
    replaceWithResult(meeting);
  }

  void stopAtCall(CallInst &call) {
    result.callees.insert_range(calls.stoppingTargets(call));
    builder.SetInsertPoint(&call);
    Value *number = createTargetNumber(builder, call, calls);
    if (call.isIndirectCall())
      callOtherTargetsPlainly(call, number);

    StructType *arguments = argumentsOf(*call.getFunctionType());
    Type *returned = call.getType()->isVoidTy() ? arguments : call.getType();
    const uint64_t offset =
        allocate(std::max(layout.getTypeAllocSize(arguments), layout.getTypeAllocSize(returned)),
                 std::max(layout.getABITypeAlign(arguments), layout.getABITypeAlign(returned)));
    builder.SetInsertPoint(&call);
    Value *exchange = addressIn(builder, frame, offset);
    for (const auto [index, argument] : enumerate(call.args()))
      builder.CreateStore(argument, builder.CreateStructGEP(arguments, exchange, index));
    stopBefore(call, Request::kCall, {number, exchange});
    if (!call.use_empty())
      call.replaceAllUsesWith(loadFrom(builder, frame, offset, returned));
    call.eraseFromParent();
  }

  /// Leaves `call` in a block for the targets that stop.
  void callOtherTargetsPlainly(CallInst &call, Value *number) {
    Instruction *stopping = nullptr;
    Instruction *plain = nullptr;
    SplitBlockAndInsertIfThenElse(builder.CreateIsNotNull(number), &call, &stopping, &plain);
    Instruction *plainCall = call.clone();
    plainCall->insertBefore(plain->getIterator());
    PHINode *returned = nullptr;
    if (!call.use_empty()) {
      returned = PHINode::Create(call.getType(), 2, "", call.getIterator());
      call.replaceAllUsesWith(returned);
      returned->addIncoming(plainCall, plain->getParent());
      returned->addIncoming(&call, stopping->getParent());
    }
    call.moveBefore(stopping->getIterator());
  }

  void stopForStack(Instruction &instruction) {
    if (auto *variable = dyn_cast<AllocaInst>(&instruction)) {
      builder.SetInsertPoint(variable);
      Value *count = builder.CreateZExtOrTrunc(variable->getArraySize(), builder.getInt64Ty());
      Value *each = builder.getInt64(layout.getTypeAllocSize(variable->getAllocatedType()));
      result.alignment = std::max(result.alignment, variable->getAlign());
      stopBefore(instruction, Request::kAllocate, builder.CreateMul(count, each));
    } else {
      auto &call = cast<CallInst>(instruction);
      stopBefore(call, call.getIntrinsicID(), SmallVector<Value *>(call.args()));
    }
    replaceWithResult(instruction);
  }

  void stopForGood(ReturnInst &exit) {
    builder.SetInsertPoint(&exit);
    if (Value *returned = exit.getReturnValue())
      builder.CreateStore(returned,
                          loadFrom(builder, frame, offsetof(Frame, exchange), builder.getPtrTy()));
    returnWith(isKernel(original) ? Request::kFinish : Request::kReturn, nullptr);
    exit.eraseFromParent();
  }

  void buildDispatch() {
    dispatch->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(dispatch);
    useNoLine(builder);
    Value *place = loadFrom(builder, frame, offsetof(Frame, place), builder.getInt32Ty());
    SwitchInst *choice = builder.CreateSwitch(place, places.front());
    for (const auto [number, block] : drop_begin(enumerate(places)))
      choice->addCase(builder.getInt32(number), block);
  }

  void saveValuesAcrossStops() {
    const DominatorTree dominators(*step);
    MapVector<Instruction *, SmallVector<Use *>> crossing;
    for (Instruction &value : instructions(*step))
      for (Use &use : value.uses())
        if (!dominators.dominates(&value, use))
          crossing[&value].push_back(&use);

    // A debugger may ask for any of the variables that stay on the kernel's stack.
    SmallVector<Instruction *> described;
    for (Instruction &variable : original.getEntryBlock())
      if (auto *copy = dyn_cast_or_null<AllocaInst>(copies.lookup(&variable));
          copy && describesVariables(original) && isDescribedVariable(variable)) {
        crossing.try_emplace(copy);
        described.push_back(copy);
      }

    DenseMap<const Value *, uint64_t> offsets;
    for (const auto &[value, uses] : crossing)
      offsets[value] = save(*value, uses);
    for (Instruction *variable : described)
      describeInFrame(*variable, storeFrameAddress(), offsets[variable], /*isIndirect=*/true);
    const auto noteSlot = [&](Value &value) {
      if (const auto found = offsets.find(copies.lookup(&value)); found != offsets.end())
        result.slots[&value] = found->second;
    };
    for_each(original.args(), noteSlot);
    for_each(instructions(original), noteSlot);
  }

  uint64_t save(Instruction &value, ArrayRef<Use *> laterUses) {
    const uint64_t offset = allocate(value.getType());
    builder.SetInsertPoint(llvm::isa<PHINode>(value) ? value.getParent()->getFirstInsertionPt()
                                                     : std::next(value.getIterator()));
    storeIn(builder, frame, offset, &value);

    // A phi must get the same value by all edges from one block.
    DenseMap<Instruction *, Value *> loads;
    for (Use *use : laterUses) {
      auto *user = cast<Instruction>(use->getUser());
      if (const auto *phi = dyn_cast<PHINode>(user))
        user = phi->getIncomingBlock(*use)->getTerminator();
      builder.SetInsertPoint(user);
      Value *&load = loads[user];
      if (!load)
        load = loadFrom(builder, frame, offset, value.getType());
      use->set(load);
    }
    return offset;
  }

  Function &original;
  const Calls &calls;
  const DataLayout &layout;
  IRBuilder<> builder;
  ValueToValueMapTy copies;
  Function *step;
  Value *frame;
  Value *request;
  BasicBlock *dispatch;
  BasicBlock *start;
  StoreInst *frameStore = nullptr;
  SmallVector<BasicBlock *> places;
  Resumable result;
};

} // namespace

Resumable makeResumable(Function &function, const Calls &calls) {
  return ResumableBuilder(function, calls).fromStart();
}

Resumable makeResumableFrom(ArrayRef<BasicBlock *> entries, const Calls &calls) {
  return ResumableBuilder(*entries.front()->getParent(), calls).from(entries);
}

uint32_t numberOf(const Function &function, const Calls &calls) {
  return 1 + std::distance(calls.stopping().begin(), find(calls.stopping(), &function));
}

Value *createTargetNumber(IRBuilderBase &builder, const CallBase &call, const Calls &calls) {
  Value *number = builder.getInt32(0);
  for (Function *target : calls.stoppingTargets(call))
    number = builder.CreateSelect(builder.CreateICmpEQ(call.getCalledOperand(), target),
                                  builder.getInt32(numberOf(*target, calls)), number);
  return number;
}

void useNoLine(IRBuilderBase &builder) {
  DISubprogram *scope = builder.GetInsertBlock()->getParent()->getSubprogram();
  builder.SetCurrentDebugLocation(scope ? DILocation::get(builder.getContext(), 0, 0, scope)
                                        : nullptr);
}

} // namespace vx
