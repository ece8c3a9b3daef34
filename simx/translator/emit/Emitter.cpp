#include "simx/translator/emit/Emitter.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

namespace vx::simx::jit {
namespace {

/// LLVM's time for a block grows faster than the block.
constexpr unsigned kLongestRun = 192;

} // namespace

Emitter::Emitter(Analysis &analysis, llvm::Function &function, Translation &translation)
    : analysis(analysis), inference(analysis.inference), translation(translation),
      streams(function, inference.specialization.host), values(streams, inference.forms),
      conditions(streams, values, inference.forms), rawSpills(streams, values),
      tables(analysis, translation), registers(streams, tables), team(function.getArg(0)) {
  registers.team = team;
}

void Emitter::run() {
  emitScheduler();
  const Node &start = *analysis.graph.nodes.front();
  addResumption(tables.checkpointAt(start, /*isEntry=*/true), blockOf(start));
  while (!pendingNodes.empty()) {
    const Node &node = *pendingNodes.back();
    pendingNodes.pop_back();
    emitFrom(node);
  }
  tables.finish();
  streams.close();
  llvm::removeUnreachableBlocks(streams.function);
  llvm::DominatorTree dominators(streams.function);
  llvm::PromoteMemToReg({frameVariable, executedVariable}, dominators);
}

void Emitter::emitFrom(const Node &first) {
  beginRun(blocks[&first], {first.offset, first.nest, *analysis.stateAt(&first), first.demand});
  if (first.isLoopHead) {
    addResumption(tables.checkpointAt(first, /*isEntry=*/true), blocks[&first]);
    // A loop may be waiting for another thread's store.
    auto *type = llvm::FunctionType::get(builder.getVoidTy(), /*isVarArg=*/false);
    builder.CreateCall(llvm::InlineAsm::get(type, "", "~{memory}", /*hasSideEffects=*/true));
  }
  for (const Node *node = &first; node != nullptr; node = emitEnding(*node)) {
    const bool hasOwnEnding = node->ending != Node::Falls && node->ending != Node::Stops;
    for (const Step &next : llvm::ArrayRef(node->steps).drop_back(hasOwnEnding ? 1 : 0))
      emitStep(next);
    step = hasOwnEnding ? &node->last() : nullptr;
    forgetChecks();
    translation.instructionCount += node->steps.size();
  }
}

void Emitter::emitStep(const Step &next) {
  step = &next;
  if (uncounted >= kLongestRun) {
    flush();
    BasicBlock *rest = streams.newBlock();
    builder.CreateBr(rest);
    beginRun(rest, place);
  }

  const Operation operation = step->operation;
  const Plan plan = inference.plan(place.state, *step);
  std::optional<Datum> result;
  if (plan.route == Plan::Fixed) {
    result = fixed(plan.result);
  } else if (operation.accessesMemory()) {
    result = emitAccess(plan);
  } else if (plan.route == Plan::Copy) {
    result = read(step->a);
  } else if (operation.isIntegerArithmetic()) {
    result = emitInteger(plan);
  } else if (operation.isFloatArithmetic()) {
    result = emitFloat(plan);
  } else if (operation.isCsr()) {
    result = emitCsr(plan);
  } else if (operation.isVote()) {
    result = emitVote(plan);
  } else if (operation.isShuffle()) {
    result = emitShuffle(plan);
  } else if (operation.isWarpProduct()) {
    emitWarpProduct(plan);
  } else if (step->is(Action::Fence)) {
    commitStores();
    streams.sync();
    builder.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent);
  }
  finishStep(plan, result);
}

void Emitter::write(Reg reg, Datum datum, const Form &form) {
  datum.form = form;
  datum.form.level = place.nest->level;
  registers.write(reg, datum);
}

void Emitter::finishStep(const Plan &plan, const std::optional<Datum> &result) {
  if (result && step->d != 0)
    write(step->d, *result, plan.result);
  inference.apply(place.state, *step, plan, place.nest->level);
  place.offset = step->next();
  place.demand = step->after;
  ++uncounted;
}

void Emitter::beginRun(BasicBlock *block, const Place &start) {
  builder.SetInsertPoint(block);
  registers.begin(builder.CreateLoad(streams.pointer, frameVariable));
  lastComplete = place = Place(start);
  lastCompleteCheckpoint = kNone;
  cachedMask = nullptr;
  forgetChecks();
}

void Emitter::forgetChecks() {
  groups.clear();
  scatteredGroups.clear();
}

Datum Emitter::read(Variable variable) {
  const Form form = inference.formIn(place.state, variable);
  return form.hasScalars() || form.hasVector() ? registers.read(variable, form) : fixed(form);
}

Datum Emitter::fixed(const Form &form) {
  return {form, registers.fixedBase(form), builder.getInt64(0)};
}

llvm::Value *Emitter::mask() {
  if (hasAllLanes())
    return builder.getInt32(kAllLanes);
  return cachedMask = cachedMask != nullptr ? cachedMask : frameField(offsetof(Frame, mask));
}

Occupied Emitter::occupied() const {
  Occupied result;
  for (const Nest *nest = place.nest->scope(); nest != nullptr; nest = nest->parent->scope()) {
    if (!place.state.divergesAt(nest->level))
      continue;
    result.add(inference.forms, analysis.stateAt(nest->after));
    if (nest->kind == Nest::Side)
      result.add(inference.forms, analysis.stateAt(nest->otherSide->start));
  }
  return result;
}

void Emitter::flush() {
  commitStores();
  registers.flush(place.state, occupied(), [this] { return mask(); });
  mendSpills();
  count();
  streams.sync();
  streams.hasStored = false;
  lastComplete = place;
  lastCompleteCheckpoint = kNone;
}

uint32_t Emitter::checkpointToLeaveAt() {
  if (streams.hasStored)
    flush();
  if (lastCompleteCheckpoint == kNone)
    lastCompleteCheckpoint = tables.addCheckpoint(lastComplete);
  return lastCompleteCheckpoint;
}

llvm::BasicBlock *Emitter::exitBlock(Exit::Kind kind, uint32_t checkpoint, uint32_t detail) {
  BasicBlock *block = streams.newBlock();
  llvm::BranchInst::Create(exitNumber->getParent(), block);
  const uint32_t culprit = step != nullptr ? step->offset : kNone;
  exitNumber->addIncoming(builder.getInt32(tables.addExit({kind, checkpoint, culprit, detail})),
                          block);
  return block;
}

void Emitter::require(Value *condition, Exit::Kind kind, uint32_t detail) {
  if (condition != builder.getTrue())
    streams.continueIf(condition, exitBlock(kind, checkpointToLeaveAt(), detail),
                       /*isLikely=*/true);
}

Site Emitter::siteOf(Site::Kind kind) const {
  const isa::RoundingMode rounding = step->instruction.rounding;
  Site site{};
  site.opcode = step->instruction.opcode;
  site.rounding =
      rounding == isa::RoundingMode::Dynamic ? isa::RoundingMode::NearestEven : rounding;
  site.kind = kind;
  const bool isOfGroup = kind == Site::Direct && !step->operation.isAtomic();
  site.leader = isOfGroup ? step->group.leader : step->offset;
  site.writes = step->operation.writesMemory() || (isOfGroup && step->group.writes);
  site.sparesSlots = site.writes && step->caution != Caution::OverwritesSlot;
  site.afterMisses =
      kind == Site::StackRow && site.sparesSlots ? Caution::OverwritesSlot : Caution::Irregular;
  return site;
}

void Emitter::passOperand(unsigned number, const Bundle &bundle) {
  streams.store(bundle, streams.at(team, offsetof(Team, operands) + number * sizeof(Operand)));
}

void Emitter::callRoutine(const Site &site, Value *base, Value *scalar) {
  const bool accessesMemory = step->operation.accessesMemory();
  if (accessesMemory)
    commitStores();
  streams.sync();
  const uint32_t checkpoint = accessesMemory ? checkpointToLeaveAt() : kNone;

  const uint32_t number = tables.addSite(site);
  Value *routine =
      streams.read(streams.pointer, team,
                   sizeof(Team) + number * sizeof(SiteState) + offsetof(SiteState, routine));
  auto *type = llvm::FunctionType::get(
      builder.getInt8Ty(),
      {streams.pointer, streams.pointer, streams.i32, streams.i64, streams.i64}, false);
  Value *isDone = builder.CreateCall(
      type, routine, {team, registers.frame(), builder.getInt32(number), base, scalar});
  if (accessesMemory)
    streams.continueIf(builder.CreateTrunc(isDone, builder.getInt1Ty()),
                       exitBlock(Exit::Refusal, checkpoint), /*isLikely=*/true);
  streams.hasStored |= site.writes;
}

Datum Emitter::resultOfRoutine(const Form &form, Type type) {
  Value *result = streams.at(team, offsetof(Team, result));
  const unsigned bits = std::max(8 * bytesOf(type), 32U);
  if (!form.isUniform())
    return values.make(form, streams.load(result, bits), type);
  Value *lane = builder.CreateZExt(streams.lowestBit(mask()), streams.i64);
  llvm::Type *element = builder.getIntNTy(bits);
  return values.make(form, {builder.CreateLoad(element, builder.CreateGEP(element, result, lane))},
                     type);
}

Datum Emitter::computeByRoutine(const Plan &plan, llvm::ArrayRef<Datum> operands) {
  for (const auto [number, operand] : llvm::enumerate(operands))
    passOperand(number, values.wide(operand));
  callRoutine(siteOf(Site::Routed), builder.getInt64(0), builder.getInt64(0));
  return resultOfRoutine(plan.result, Type::I64);
}

} // namespace vx::simx::jit
