// The loops over warps, rounds and blocks. They keep the rounds that Block keeps, and return to
// it whenever a warp's turn is the interpreter's.
#include "simx/translator/emit/Emitter.h"

#include <utility>

namespace vx::simx::jit {

using llvm::Value;

Value *Emitter::teamField(size_t offset, llvm::Type *type) {
  return streams.read(type, team, offset);
}
void Emitter::setTeamField(size_t offset, Value *value) { streams.write(value, team, offset); }
Value *Emitter::frameField(size_t offset) {
  return streams.read(streams.i32, registers.frame(), offset);
}
void Emitter::setFrameField(size_t offset, Value *value) {
  streams.write(value, registers.frame(), offset);
}
Value *Emitter::executed() { return builder.CreateLoad(streams.i64, executedVariable); }

Value *Emitter::ownBit() {
  Value *pending = teamField(offsetof(Team, pending), streams.i32);
  return builder.CreateAnd(pending, builder.CreateNeg(pending));
}

void Emitter::count() {
  Value *steps = builder.getInt64(std::exchange(uncounted, 0));
  if (steps == builder.getInt64(0))
    return;
  builder.CreateStore(builder.CreateAdd(executed(), steps), executedVariable);
  if (hasAllLanes())
    return;
  Value *idle = builder.CreateZExt(streams.countBits(builder.CreateNot(mask())), streams.i64);
  setTeamField(offsetof(Team, idleLanes),
               builder.CreateAdd(teamField(offsetof(Team, idleLanes), streams.i64),
                                 builder.CreateMul(idle, steps)));
}

void Emitter::emitScheduler() {
  frameVariable = builder.CreateAlloca(streams.pointer);
  executedVariable = builder.CreateAlloca(streams.i64);
  builder.CreateStore(builder.getInt64(0), executedVariable);
  BasicBlock *resume = streams.newBlock();
  BasicBlock *nextTurn = streams.newBlock();
  builder.CreateBr(resume);

  builder.SetInsertPoint(streams.newBlock());
  exitNumber = builder.CreatePHI(streams.i32, 0);
  setTeamField(offsetof(Team, executed), executed());
  builder.CreateRet(exitNumber);
  BasicBlock *idle = streams.newBlock();
  llvm::BranchInst::Create(exitNumber->getParent(), idle);
  exitNumber->addIncoming(builder.getInt32(0), idle);

  builder.SetInsertPoint(endOfTurn = streams.newBlock());
  Value *pending = teamField(offsetof(Team, pending), streams.i32);
  pending = builder.CreateAnd(pending, builder.CreateSub(pending, builder.getInt32(1)));
  setTeamField(offsetof(Team, pending), pending);
  streams.continueIf(builder.CreateIsNull(pending), nextTurn);
  emitEndOfRound(nextTurn, idle);

  builder.SetInsertPoint(nextTurn);
  setTeamField(offsetof(Team, turnStart), executed());
  setTeamField(offsetof(Team, turnEnd),
               builder.CreateAdd(executed(), teamField(offsetof(Team, turnLength), streams.i64)));
  Value *resident = builder.CreateAnd(ownBit(), teamField(offsetof(Team, resident), streams.i32));
  builder.CreateCondBr(builder.CreateIsNull(resident), idle, resume);

  builder.SetInsertPoint(resume);
  Value *rank = builder.CreateZExt(
      streams.lowestBit(teamField(offsetof(Team, pending), streams.i32)), streams.i64);
  Value *frame = builder.CreatePtrAdd(
      teamField(offsetof(Team, frames), streams.pointer),
      builder.CreateMul(rank, teamField(offsetof(Team, frameBytes), streams.i64)));
  builder.CreateStore(frame, frameVariable);
  BasicBlock *nowhere = streams.newBlock();
  resumptions =
      builder.CreateSwitch(streams.read(streams.i32, frame, offsetof(Frame, resume)), nowhere);
  builder.SetInsertPoint(nowhere);
  builder.CreateUnreachable();
}

void Emitter::emitEndOfRound(BasicBlock *nextTurn, BasicBlock *idle) {
  setTeamField(offsetof(Team, turnLength), builder.getInt64(kTurnInstructions));
  Value *live = teamField(offsetof(Team, live), streams.i32);
  Value *waiting = teamField(offsetof(Team, waiting), streams.i32);
  Value *hasTime =
      builder.CreateICmpULT(executed(), teamField(offsetof(Team, deadline), streams.i64));
  BasicBlock *blockIsDone = streams.newBlock();
  streams.continueIf(builder.CreateIsNotNull(live), blockIsDone);

  Value *opens = builder.CreateICmpEQ(waiting, live);
  waiting = builder.CreateSelect(opens, builder.getInt32(0), waiting);
  setTeamField(offsetof(Team, waiting), waiting);
  setTeamField(offsetof(Team, openings),
               builder.CreateAdd(teamField(offsetof(Team, openings), streams.i32),
                                 builder.CreateZExt(opens, streams.i32)));
  streams.continueIf(hasTime, idle, /*isLikely=*/true);
  setTeamField(offsetof(Team, pending), builder.CreateXor(live, waiting));
  builder.CreateBr(nextTurn);

  builder.SetInsertPoint(blockIsDone);
  streams.continueIf(hasTime, idle, /*isLikely=*/true);
  emitNextBlock(nextTurn, idle);
}

void Emitter::emitNextBlock(BasicBlock *nextTurn, BasicBlock *idle) {
  Value *all = builder.getInt32(lowBits(inference.blockWarps));
  Value *left = teamField(offsetof(Team, blocksLeft), streams.i64);
  Value *areResident = builder.CreateICmpEQ(teamField(offsetof(Team, resident), streams.i32), all);
  streams.continueIf(builder.CreateAnd(builder.CreateIsNotNull(left), areResident), idle,
                     /*isLikely=*/true);
  setTeamField(offsetof(Team, blocksLeft), builder.CreateSub(left, builder.getInt64(1)));
  setTeamField(offsetof(Team, live), all);
  setTeamField(offsetof(Team, pending), all);
  setTeamField(offsetof(Team, openings), builder.getInt32(0));

  for (unsigned axis = 0; axis < 3; ++axis) {
    const size_t field = offsetof(Team, blockIndex) + axis * sizeof(uint32_t);
    Value *index = builder.CreateAdd(teamField(field, streams.i32), builder.getInt32(1));
    setTeamField(field, index);
    Value *extent = teamField(offsetof(Team, gridDim) + axis * sizeof(uint32_t), streams.i32);
    streams.continueIf(builder.CreateICmpEQ(index, extent), nextTurn);
    setTeamField(field, builder.getInt32(0));
  }
  builder.CreateBr(nextTurn);
}

uint32_t Emitter::addResumption(uint32_t checkpoint, BasicBlock *block) {
  const auto [entry, isNew] =
      resumptionNumbers.try_emplace(checkpoint, translation.resumptions.size());
  if (isNew) {
    translation.resumptions.push_back(checkpoint);
    resumptions->addCase(builder.getInt32(entry->second), block);
  }
  return entry->second;
}

void Emitter::endTurn(uint32_t checkpoint, BasicBlock *block) {
  setFrameField(offsetof(Frame, resume), builder.getInt32(addResumption(checkpoint, block)));
  builder.CreateBr(endOfTurn);
}

void Emitter::endTurnIfDue(const Node &head) {
  BasicBlock *due = streams.newBlock();
  Value *mayGoOn =
      builder.CreateICmpSLT(executed(), teamField(offsetof(Team, turnEnd), streams.i64));
  streams.continueIf(mayGoOn, due, /*isLikely=*/true);
  builder.CreateBr(blockOf(head));
  builder.SetInsertPoint(due);
  endTurn(tables.checkpointAt(head), blockOf(head));
}

void Emitter::pause() {
  flush();
  BasicBlock *rest = streams.newBlock();
  Value *pauses = frameField(offsetof(Frame, pauses));
  streams.continueIf(builder.CreateICmpULT(pauses, builder.getInt32(kMaxPauses)), rest);
  setFrameField(offsetof(Frame, pauses), builder.CreateAdd(pauses, builder.getInt32(1)));
  Value *used = builder.CreateSub(executed(), teamField(offsetof(Team, turnStart), streams.i64));
  Value *length = builder.CreateBinaryIntrinsic(
      llvm::Intrinsic::umin, builder.CreateAdd(used, builder.getInt64(kPaceSlack)),
      teamField(offsetof(Team, turnLength), streams.i64));
  setTeamField(offsetof(Team, turnLength), length);
  endTurn(checkpointToLeaveAt(), rest);
  beginRun(rest, place);
}

const Node *Emitter::emitBarrier(const Node &node) {
  Value *operands[] = {values.ofHighestLane(read(step->a), mask()),
                       values.ofHighestLane(read(step->b), mask())};
  flush();
  const uint32_t before = checkpointToLeaveAt();
  const Place after{step->next(), node.nest, *analysis.stateOn(node, 0),
                    node.successors[0]->demand};
  const uint32_t checkpoint = tables.addCheckpoint(after, /*isEntry=*/true);
  BasicBlock *rest = streams.newBlock();

  BasicBlock *unusual = streams.newBlock();
  Value *isUsual = builder.CreateAnd(
      builder.CreateICmpEQ(operands[0], teamField(offsetof(Team, barrier), streams.i64)),
      builder.CreateICmpEQ(operands[1], builder.getInt64(inference.blockWarps)));
  streams.continueIf(isUsual, unusual, /*isLikely=*/true);
  ++uncounted;
  count();
  setTeamField(offsetof(Team, waiting),
               builder.CreateOr(teamField(offsetof(Team, waiting), streams.i32), ownBit()));
  setFrameField(offsetof(Frame, pauses), builder.getInt32(0));
  endTurn(checkpoint, rest);

  builder.SetInsertPoint(unusual);
  for (const auto [number, operand] : llvm::enumerate(operands))
    setTeamField(offsetof(Team, barrierOperands) + number * sizeof(uint64_t), operand);
  builder.CreateBr(exitBlock(Exit::Barrier, before, addResumption(checkpoint, rest)));

  beginRun(rest, after);
  return goOn(node, 0);
}

void Emitter::emitRetirement(const Node &node) {
  const Node &next = *node.successors[0];
  finishControlStep();
  convertFor(node, 0, nullptr);
  setTeamField(offsetof(Team, live),
               builder.CreateXor(teamField(offsetof(Team, live), streams.i32), ownBit()));
  setFrameField(offsetof(Frame, pauses), builder.getInt32(0));
  endTurn(tables.checkpointAt(next, /*isEntry=*/true), blockOf(next));
}

} // namespace vx::simx::jit
