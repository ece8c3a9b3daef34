// CSRs, votes, shuffles and warp products.
#include "simx/translator/emit/Emitter.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace vx::simx::jit {

using llvm::Value;

namespace {

Pick pickOf(const Streams &streams, const Bundle &lanes, unsigned lane) {
  return {lanes[lane / streams.chunkLanes], lane % streams.chunkLanes};
}

/// It cuts the chunks' streams only if one needs what another has just made.
Bundle permuted(Streams &streams, const Bundle &lanes, llvm::ArrayRef<unsigned> sources) {
  const unsigned width = streams.chunkLanes;
  const auto crosses = [&](unsigned lane) { return sources[lane] / width != lane / width; };
  const bool cuts = streams.isPending(lanes) && llvm::any_of(llvm::seq(kLanes), crosses);
  if (cuts)
    streams.sync();
  const auto chunkAt = [&](Builder &at, unsigned first) {
    return assemble(at, llvm::map_to_vector(sources.slice(first, width), [&](unsigned source) {
                      return pickOf(streams, lanes, source);
                    }));
  };
  if (sources.drop_front(width) == sources.drop_back(width))
    return Bundle(streams.chunkCount, chunkAt(streams.scalar, 0));
  return streams.generate(
      [&](Builder &own, unsigned first) { return chunkAt(cuts ? streams.scalar : own, first); });
}

} // namespace

Datum Emitter::emitCsr(const Plan &plan) {
  using isa::Csr;
  const Csr csr{step->instruction.csr};
  const Form &form = plan.result;
  if (form.hasVector()) {
    const size_t field =
        offsetof(Frame, threadIds) + axisOf(csr, Csr::ThreadIdX) * sizeof(Lanes<uint32_t>);
    return values.make(form, streams.load(streams.at(registers.frame(), field), 32), Type::I32);
  }
  if (form.anchor != Anchor::Held)
    return fixed(form);

  Value *value = nullptr;
  if (Csr::BlockIdX <= csr && csr <= Csr::BlockIdZ)
    value = teamField(offsetof(Team, blockIndex) + axisOf(csr, Csr::BlockIdX) * sizeof(uint32_t),
                      streams.i32);
  else if (csr == Csr::ActiveLanes)
    value = mask();
  else if (csr == Csr::Mcycle || csr == Csr::Minstret)
    value = builder.CreateAdd(builder.CreateAdd(executed(), builder.getInt64(uncounted + 1)),
                              teamField(offsetof(Team, clock), streams.i64));
  else
    value = registers.csr(csr);
  return {form, builder.CreateZExt(value, streams.i64), builder.getInt64(0)};
}

Datum Emitter::emitVote(const Plan &plan) {
  Value *ayes = builder.CreateAnd(conditions.oddLanes(read(step->a)), mask());
  Value *all = builder.CreateICmpEQ(ayes, mask());
  Value *none = builder.CreateIsNull(ayes);
  Value *results[] = {all, builder.CreateNot(none), builder.CreateOr(all, none), ayes};
  const size_t which =
      static_cast<size_t>(step->operation.action) - static_cast<size_t>(Action::VoteAll);
  return values.make(plan.result, {results[which]}, Type::U32);
}

Datum Emitter::emitShuffle(const Plan &plan) {
  const Datum value = read(step->a);
  const auto sources =
      inference.shuffleSources(step->operation.action, inference.formIn(place.state, step->b));
  if (sources && plan.route == Plan::Reordered) {
    const int64_t ofFirst = inference.forms.pattern(value.form.offsets)[sources->front()];
    return {plan.result, builder.CreateAdd(value.base, builder.getInt64(ofFirst)), value.step};
  }

  const Form held = vectorForm(plan.result.lowest, plan.result.highest);
  const bool isWide = held.vector == VectorKind::Wide;
  const Type type = isWide ? Type::I64 : (held.vector == VectorKind::Words ? Type::I32 : Type::U32);
  const Bundle lanes = streams.spread(isWide ? values.wide(value) : values.words(value));
  if (!sources) {
    passOperand(0, lanes);
    passOperand(1, values.words(read(step->b)));
    Site site = siteOf(Site::Routed);
    site.indexing = isWide ? Indexing::Wide : Indexing::Words;
    callRoutine(site, builder.getInt64(0), builder.getInt64(0));
    return resultOfRoutine(plan.result, type);
  }

  if (plan.result.isUniform()) {
    streams.sync();
    require(builder.CreateIsNotNull(builder.CreateAnd(mask(), uint64_t{1} << sources->front())));
    const Pick pick = pickOf(streams, lanes, sources->front());
    return values.make(plan.result, {builder.CreateExtractElement(pick.vector, pick.index)}, type);
  }
  Bundle result = permuted(streams, lanes, *sources);
  if (!hasAllLanes()) {
    // A lane whose source is inactive keeps its own value.
    const Bundle bits =
        streams.constant(patternOf([&](unsigned lane) { return 1U << (*sources)[lane]; }), 32);
    const Bundle isInactive = streams.map([](Builder &at, Value *x) { return at.CreateIsNull(x); },
                                          streams.binary(llvm::Instruction::And, bits, {mask()}));
    result = streams.select(isInactive, lanes, result);
  }
  return values.make(plan.result, result, type);
}

// A tile is some thousand host instructions, so it is a routine's, which hears what it may skip.
void Emitter::emitWarpProduct(const Plan &plan) {
  require(builder.CreateICmpEQ(mask(), builder.getInt32(kAllLanes)));
  const TilePart part = liveTilePart(step->after).withoutZeros([&](unsigned number) {
    const Form form = inference.formIn(place.state, kFirstFloatReg + number);
    return form.isConstant() && static_cast<uint32_t>(form.constant) == 0;
  });
  const auto inTile = [&](unsigned number) {
    return streams.at(team, offsetof(Team, tile) + number * sizeof(Lanes<uint32_t>));
  };
  for (const unsigned number : SetBits(part.factors() | part.sums()))
    streams.store(values.words(read(kFirstFloatReg + number)), inTile(number));
  callRoutine(siteOf(Site::Routed), builder.getInt64(0),
              builder.getInt64(std::bit_cast<uint32_t>(part)));
  for (const unsigned number : SetBits(part.sums()))
    write(kFirstFloatReg + number,
          values.make(plan.result, streams.load(inTile(number), 32), Type::F32), plan.result);
}

} // namespace vx::simx::jit
