// The ends of nodes: branches, jumps, and the instructions that change the mask.
//
// The two sides of a split run in the order that the hardware gives them. Each side's join leaves
// what its lanes have written in the forms that hold after the join, and so does a pred for the
// lanes that it switches off.
#include "simx/translator/emit/Emitter.h"

namespace vx::simx::jit {
namespace {

using llvm::Value;

size_t levelField(unsigned level, size_t field) {
  return offsetof(Frame, levels) + level * sizeof(Level) + field;
}

llvm::CmpInst::Predicate predicateOf(Action branch) {
  using Compare = llvm::CmpInst;
  constexpr Compare::Predicate kPredicates[] = {Compare::ICMP_EQ,  Compare::ICMP_NE,
                                                Compare::ICMP_SLT, Compare::ICMP_SGE,
                                                Compare::ICMP_ULT, Compare::ICMP_UGE};
  return kPredicates[static_cast<size_t>(branch) - static_cast<size_t>(Action::Beq)];
}

/// Whether a frame holds values of the two forms in just the same way.
bool areHeldAlike(const Form &from, const Form &to) {
  const bool hasSameScalars = from.offsets == to.offsets && from.steps == to.steps &&
                              from.anchor == to.anchor &&
                              (!to.hasScalars() || from.level == to.level);
  const bool hasSameBase = to.anchor == Anchor::Held || from.constant == to.constant;
  return hasSameScalars && hasSameBase && from.vector == to.vector && from.shift == to.shift &&
         from.hasRawNans <= to.hasRawNans;
}

} // namespace

llvm::BasicBlock *Emitter::blockOf(const Node &node) {
  BasicBlock *&block = blocks[&node];
  if (block == nullptr) {
    block = streams.newBlock();
    pendingNodes.push_back(&node);
  }
  return block;
}

/// Returns the node that the run goes on with, if any.
const Node *Emitter::emitEnding(const Node &node) {
  switch (node.ending) {
  case Node::Falls:
    return goOn(node, 0);
  case Node::Branches:
    return emitBranch(node);
  case Node::Jumps:
    return emitJump(node);
  case Node::Waits:
    return emitBarrier(node);
  case Node::Splits:
    emitSplit(node);
    break;
  case Node::Joins:
    emitJoin(node);
    break;
  case Node::Predicates:
    emitPred(node);
    break;
  case Node::Retires:
    emitRetirement(node);
    break;
  case Node::Interpreted:
  case Node::Stops:
    flush();
    builder.CreateBr(exitBlock(Exit::Uncovered, checkpointToLeaveAt()));
    for (const Node *successor : node.successors)
      addResumption(tables.checkpointAt(*successor, /*isEntry=*/true), blockOf(*successor));
  }
  return nullptr;
}

void Emitter::finishControlStep() {
  const Plan plan = inference.plan(place.state, *step);
  finishStep(plan, plan.route == Plan::Fixed ? std::optional(fixed(plan.result)) : std::nullopt);
}

const Node *Emitter::goOn(const Node &node, unsigned successor) {
  const Node &target = *node.successors[successor];
  const bool isOnlyWayIn =
      analysis.graph.covers(node, target) && analysis.edgesInto(target).size() == 1;
  if (!isOnlyWayIn || target.isLoopHead || target.nest->level != node.nest->level) {
    takeEdge(node, successor);
    return nullptr;
  }
  place = {target.offset, target.nest, *analysis.stateAt(&target), target.demand};
  return &target;
}

/// With `leaving`, for those lanes, which leave the node's nest.
void Emitter::convertFor(const Node &node, unsigned successor, Value *leaving) {
  const Node &target = *node.successors[successor];
  const State &wanted = *analysis.stateAt(&target);
  place.state = *analysis.stateOn(node, successor);
  for (Variable variable = 0; variable < wanted.forms.size(); ++variable) {
    const Form &from = inference.forms[place.state[variable]];
    const Form &to = inference.forms[wanted[variable]];
    const bool isInStack =
        variable >= kFirstSlot && (to.hasVector() || !tables.isTracked(variable));
    if (place.state[variable] != kNoForm && (to.hasScalars() || to.hasVector()) && !isInStack &&
        !areHeldAlike(from, to))
      registers.write(variable, values.convert(read(variable), to));
  }
  if (leaving == nullptr) {
    place.state.forms = wanted.forms;
    flush();
    return;
  }
  constexpr Occupied kEverything{kAllRegisters.any, kAllRegisters.any};
  registers.flush(wanted, place.state.diverging != 0 ? kEverything : Occupied{},
                  [&] { return leaving; });
  streams.sync();
}

void Emitter::takeEdge(const Node &node, unsigned successor) {
  const Node &target = *node.successors[successor];
  if (!analysis.graph.covers(node, target)) {
    place = {target.offset, node.nest, *analysis.stateOn(node, successor), target.demand};
    flush();
    builder.CreateBr(exitBlock(Exit::Uncovered, checkpointToLeaveAt()));
    return;
  }
  convertFor(node, successor, nullptr);
  if (target.nest->level > node.nest->level)
    setFrameField(levelField(target.nest->level, offsetof(Level, entered)), mask());
  if (target.number <= node.number)
    endTurnIfDue(target);
  else
    builder.CreateBr(blockOf(target));
}

/// Ends the run. `emitArm` must end the block that it is given, for either outcome.
void Emitter::branch(Value *condition, llvm::function_ref<void(bool)> emitArm) {
  flush();
  const Place before = place;
  BasicBlock *arms[] = {streams.newBlock(), streams.newBlock()};
  builder.CreateCondBr(condition, arms[1], arms[0]);
  for (const bool outcome : {false, true}) {
    beginRun(arms[outcome], before);
    emitArm(outcome);
  }
}

const Node *Emitter::emitBranch(const Node &node) {
  if (analysis.stateOn(node, 0) == nullptr || analysis.stateOn(node, 1) == nullptr) {
    finishControlStep();
    return goOn(node, analysis.stateOn(node, 1) != nullptr ? 1 : 0);
  }
  const Datum a = read(step->a);
  const Datum b = read(step->b);
  const bool areNarrow = a.form.fitsWord() && b.form.fitsWord();
  const auto spell = [&](const Datum &datum) {
    return areNarrow ? values.words(datum) : values.wide(datum);
  };
  const Bundle truths = streams.map(
      [&](Builder &at, Value *x, Value *y) {
        return at.CreateICmp(predicateOf(step->operation.action), x, y);
      },
      spell(a), spell(b));

  Value *isTaken = truths.front();
  if (!isScalar(truths)) {
    Value *taking = builder.CreateAnd(streams.maskOf(truths), mask());
    isTaken = builder.CreateIsNotNull(taking);
    require(builder.CreateOr(builder.CreateNot(isTaken), builder.CreateICmpEQ(taking, mask())));
  }
  finishControlStep();
  branch(isTaken, [&](bool outcome) { takeEdge(node, outcome ? 1 : 0); });
  return nullptr;
}

const Node *Emitter::emitJump(const Node &node) {
  const auto addressOf = [&](const Node *target) {
    return codeForm(int64_t{target->offset} - step->instruction.immediate);
  };
  const Form known = inference.formIn(place.state, step->a);
  const auto *certain = llvm::find_if(node.successors, [&](const Node *target) {
    return step->is(Action::Jal) || (known.isUniform() && known.anchor == Anchor::Code &&
                                     known.constant == addressOf(target).constant);
  });
  if (certain != node.successors.end()) {
    finishControlStep();
    return goOn(node, certain - node.successors.begin());
  }

  const Datum pointer = read(step->a);
  Value *address = values.ofHighestLane(pointer, mask());
  Value *differing = streams.maskOf(
      streams.map([](Builder &at, Value *x, Value *y) { return at.CreateICmpNE(x, y); },
                  values.wide(pointer), Bundle{address}));
  llvm::SmallVector<Value *> matches;
  for (const Node *target : node.successors)
    matches.push_back(builder.CreateICmpEQ(address, registers.fixedBase(addressOf(target))));
  require(builder.CreateAnd(builder.CreateIsNull(builder.CreateAnd(differing, mask())),
                            builder.CreateOr(matches)),
          Exit::Uncovered);

  finishControlStep();
  flush();
  const Place before = place;
  for (unsigned successor = 0; successor + 1 < matches.size(); ++successor) {
    BasicBlock *other = streams.newBlock();
    streams.continueIf(matches[successor], other);
    takeEdge(node, successor);
    beginRun(other, before);
  }
  takeEdge(node, matches.size() - 1);
  return nullptr;
}

/// The active lanes whose condition has bit 0 set. The branch that follows is bet to agree.
Value *Emitter::lanesWithBit(const Node &node) {
  const Datum condition = read(step->a);
  Value *ones = builder.CreateAnd(conditions.oddLanes(condition), mask());
  if (node.successors[0]->decision && !condition.form.liesIn(0, 1)) {
    Value *zeros = builder.CreateAnd(streams.maskOf(values.isZero(condition)), mask());
    const Bundle isOne =
        streams.map([](Builder &at, Value *x) { return at.CreateICmpEQ(x, integerLike(x, 1)); },
                    condition.form.fitsWord() ? values.words(condition) : values.wide(condition));
    require(builder.CreateICmpEQ(
        builder.CreateOr(zeros, builder.CreateAnd(streams.maskOf(isOne), mask())), mask()));
  }
  return ones;
}

/// Each successor knows the condition as a constant, so its vector need not reach the frame.
void Emitter::forgetDecided(const Node &node) {
  if (node.successors[0]->decision)
    place.state.forms[step->a] = kNoForm;
}

void Emitter::emitSplit(const Node &node) {
  const unsigned level = node.nest->level + 1;
  Value *ones = lanesWithBit(node);
  Value *all = mask();
  Value *depth = frameField(offsetof(Frame, depth));
  const Plan plan = inference.plan(place.state, *step);
  finishStep(plan, Datum{plan.result, builder.CreateZExt(depth, streams.i64), builder.getInt64(0)});
  forgetDecided(node);
  flush();
  setFrameField(levelField(level, offsetof(Level, entered)), all);
  setFrameField(levelField(level, offsetof(Level, depth)), depth);
  setFrameField(levelField(level, offsetof(Level, waiting)), builder.getInt32(0));

  const auto side = [&](unsigned bit) {
    return blockOf(*node.successors[analysis.stateOn(node, bit) != nullptr ? bit : 1 - bit]);
  };
  streams.continueIf(builder.CreateICmpNE(ones, all), side(1));
  const State *either = analysis.stateOn(node, 0);
  if (either == nullptr || !either->divergesAt(level)) {
    builder.CreateBr(side(0));
    return;
  }
  streams.continueIf(builder.CreateIsNotNull(ones), side(0));

  // The smaller group goes first, and on a tie the one whose condition is true.
  Value *zeros = builder.CreateXor(all, ones);
  Value *onesGoFirst =
      builder.CreateICmp(step->isNegated() ? llvm::CmpInst::ICMP_ULT : llvm::CmpInst::ICMP_ULE,
                         streams.countBits(ones), streams.countBits(zeros));
  Value *first = builder.CreateSelect(onesGoFirst, ones, zeros);
  setFrameField(offsetof(Frame, mask), first);
  setFrameField(levelField(level, offsetof(Level, waiting)), builder.CreateXor(all, first));
  setFrameField(offsetof(Frame, depth), builder.CreateAdd(depth, builder.getInt32(1)));
  builder.CreateCondBr(onesGoFirst, side(1), side(0));
}

void Emitter::emitJoin(const Node &node) {
  const Nest &side = *node.nest;
  const auto field = [&](size_t which) { return frameField(levelField(side.level, which)); };
  Value *token = values.ofHighestLane(read(step->a), mask());
  Value *depth = field(offsetof(Level, depth));
  require(builder.CreateICmpEQ(token, builder.CreateZExt(depth, streams.i64)));
  finishControlStep();
  commitStores();
  mendSpills();
  count();
  convertFor(node, 0, mask());
  streams.hasStored = false;

  if (place.state.divergesAt(side.level)) {
    BasicBlock *bothAreDone = streams.newBlock();
    Value *waiting = field(offsetof(Level, waiting));
    streams.continueIf(builder.CreateIsNotNull(waiting), bothAreDone);
    setFrameField(offsetof(Frame, mask), waiting);
    setFrameField(levelField(side.level, offsetof(Level, waiting)), builder.getInt32(0));
    builder.CreateBr(blockOf(*side.otherSide->start));

    builder.SetInsertPoint(bothAreDone);
    setFrameField(offsetof(Frame, mask), field(offsetof(Level, entered)));
    setFrameField(offsetof(Frame, depth), depth);
  }
  builder.CreateBr(blockOf(*side.after));
}

void Emitter::emitPred(const Node &node) {
  const unsigned stays = step->isNegated() ? 0 : 1;
  const unsigned leaves = 1 - stays;
  Value *ones = lanesWithBit(node);
  Value *all = mask();
  Value *staying = step->isNegated() ? builder.CreateXor(all, ones) : ones;
  Value *entered = frameField(levelField(node.nest->level, offsetof(Level, entered)));
  Value *restored = builder.CreateTrunc(values.ofHighestLane(read(step->b), all), streams.i32);
  require(builder.CreateICmpEQ(restored, entered));
  finishControlStep();
  forgetDecided(node);
  flush();

  const auto blockFor = [&](unsigned bit) {
    return blockOf(*node.successors[analysis.stateOn(node, bit) != nullptr ? bit : 1 - bit]);
  };
  if (analysis.stateOn(node, leaves) == nullptr) {
    builder.CreateBr(blockFor(stays));
    return;
  }
  streams.continueIf(builder.CreateICmpNE(staying, all), blockFor(stays));
  convertFor(node, leaves, builder.CreateXor(all, staying));
  Value *areAllGone = builder.CreateIsNull(staying);
  setFrameField(offsetof(Frame, mask), builder.CreateSelect(areAllGone, entered, staying));
  builder.CreateCondBr(areAllGone, blockFor(leaves), blockFor(stays));
}

} // namespace vx::simx::jit
