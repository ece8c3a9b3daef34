// Turns the analysed graph into one LLVM function.
//
// Code never saves its state in order to leave. Registers reach the frame only at the end of a
// straight run, and every check comes before the first store since the frame was last complete. So
// a check that fails just names that checkpoint, and the interpreter does the run again from there.
// That is also how faults come to be exact.
#pragma once

#include "simx/translator/emit/Conditions.h"
#include "simx/translator/emit/Gathers.h"
#include "simx/translator/emit/RawSpills.h"
#include "simx/translator/emit/RegisterCache.h"
#include "simx/translator/emit/Shapes.h"

namespace vx::simx::jit {

class Emitter {
public:
  Emitter(Analysis &analysis, llvm::Function &function, Translation &translation);
  void run();

private:
  using Value = llvm::Value;
  using BasicBlock = llvm::BasicBlock;

  // Emitter.cpp: runs, checkpoints and exits.
  void emitFrom(const Node &node);
  void emitStep(const Step &next);
  void finishStep(const Plan &plan, const std::optional<Datum> &result);
  void beginRun(BasicBlock *block, const Place &place);
  void forgetChecks();
  Datum read(Variable variable);
  void write(Reg reg, Datum datum, const Form &form);
  Datum fixed(const Form &form);
  Value *mask();
  bool hasAllLanes() const { return inference.hasAllLanes(place.state); }
  Occupied occupied() const;
  void flush();
  uint32_t checkpointToLeaveAt();
  BasicBlock *exitBlock(Exit::Kind kind, uint32_t checkpoint, uint32_t detail = kNone);
  void require(Value *condition, Exit::Kind kind = Exit::Bet, uint32_t detail = kNone);
  void callRoutine(const Site &site, Value *base, Value *scalar);
  Datum resultOfRoutine(const Form &form, Type type);
  Datum computeByRoutine(const Plan &plan, llvm::ArrayRef<Datum> operands);
  void passOperand(unsigned number, const Bundle &bundle);
  Site siteOf(Site::Kind kind) const;

  // Scheduler.cpp: turns, rounds and blocks.
  void emitScheduler();
  void emitEndOfRound(BasicBlock *nextTurn, BasicBlock *idle);
  void emitNextBlock(BasicBlock *nextTurn, BasicBlock *idle);
  Value *executed();
  Value *teamField(size_t offset, llvm::Type *type);
  void setTeamField(size_t offset, Value *value);
  Value *frameField(size_t offset);
  void setFrameField(size_t offset, Value *value);
  Value *ownBit();
  void count();
  uint32_t addResumption(uint32_t checkpoint, BasicBlock *block);
  void endTurn(uint32_t checkpoint, BasicBlock *block);
  void pause();
  const Node *emitBarrier(const Node &node);
  void emitRetirement(const Node &node);
  void endTurnIfDue(const Node &head);

  // Control.cpp: the ends of nodes.
  const Node *emitEnding(const Node &node);
  const Node *emitBranch(const Node &node);
  const Node *emitJump(const Node &node);
  void emitSplit(const Node &node);
  void emitJoin(const Node &node);
  void emitPred(const Node &node);
  Value *lanesWithBit(const Node &node);
  void forgetDecided(const Node &node);
  void finishControlStep();
  const Node *goOn(const Node &node, unsigned successor);
  void branch(Value *condition, llvm::function_ref<void(bool)> emitArm);
  void takeEdge(const Node &node, unsigned successor);
  void convertFor(const Node &node, unsigned successor, Value *leaving);
  BasicBlock *blockOf(const Node &node);

  // Integer.cpp, Float.cpp, Collective.cpp.
  Datum emitInteger(const Plan &plan);
  Datum emitOnScalars(const IntegerPlan &plan, const Datum &a, const Datum &b);
  void requireNoWrap(const IntegerPlan &plan, const Datum &result);
  Datum computeInteger(const Plan &plan, Datum a, Datum b);
  Datum emitFloat(const Plan &plan);
  Bundle convertNumber(const Datum &datum);
  Datum emitCsr(const Plan &plan);
  Datum emitVote(const Plan &plan);
  Datum emitShuffle(const Plan &plan);
  void emitWarpProduct(const Plan &plan);

  // Memory.cpp, Stack.cpp.
  std::optional<Datum> emitAccess(const Plan &plan);
  Value *windowField(uint32_t site, size_t offset);
  Value *requireInWindow(Site site, llvm::ArrayRef<Value *> addresses, Value *isRegular);
  const CheckedGroup &checkGroup(const Datum &address);
  Bundle valueToStore();
  std::optional<Datum> accessByRoutine(const Plan &plan);
  void commitStores();
  std::optional<Datum> accessStack(const Plan &plan);
  Value *heightOfBase();
  Value *stackHeight(const Plan &plan);
  void storeOnStack(Value *row, Value *shift);
  Value *stackRows();
  void mendSpills();

  // Scattered.cpp.
  std::optional<Datum> accessScattered(const Plan &plan);
  std::optional<Bundle> loadCommonRows();
  CheckedLanes checkLanesInMemory();
  CheckedLanes checkLanesInStack();
  Value *requireIndicesInWindow(Site site, Value *base, const Indices &indices, Value *isRegular);

  Analysis &analysis;
  Inference &inference;
  Translation &translation;
  Streams streams;
  Builder &builder = streams.scalar;
  Values values;
  Conditions conditions;
  RawSpills rawSpills;
  Tables tables;
  RegisterCache registers;

  // Of the function.
  Value *team;
  llvm::AllocaInst *frameVariable = nullptr;
  llvm::AllocaInst *executedVariable = nullptr;
  llvm::PHINode *exitNumber = nullptr;
  llvm::SwitchInst *resumptions = nullptr;
  BasicBlock *endOfTurn = nullptr;
  llvm::DenseMap<const Node *, BasicBlock *> blocks;
  llvm::DenseMap<uint32_t, uint32_t> resumptionNumbers; ///< By checkpoint.
  std::vector<const Node *> pendingNodes;

  // Of the straight run.
  Place place;
  const Step *step = nullptr;
  Place lastComplete; ///< Where the frame last held everything.
  uint32_t lastCompleteCheckpoint = kNone;
  unsigned uncounted = 0;
  Value *cachedMask = nullptr;
  /// By their leaders.
  std::map<uint32_t, CheckedGroup> groups;
  std::map<uint32_t, CheckedLanes> scatteredGroups;
  /// Stores of one group that have not been emitted, so that neighbours can become one.
  std::optional<GroupStores> deferred;
};

} // namespace vx::simx::jit
