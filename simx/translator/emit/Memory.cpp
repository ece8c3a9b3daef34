// Accesses to shared and global memory. One whose addresses have a pattern is checked with a few
// scalar operations, for all its lanes and all its group at once. Scattered.cpp has most others,
// and the rest go to a routine.
#include "simx/translator/emit/Emitter.h"

namespace vx::simx::jit {
namespace {

using llvm::Instruction;
using llvm::Value;

/// With steps up to this size, no row's address can wrap round.
constexpr uint64_t kLargestStep = uint64_t{1} << 40;

} // namespace

std::optional<Datum> Emitter::emitAccess(const Plan &plan) {
  if (plan.pauses)
    pause();
  if (plan.route == Plan::Copy)
    return read(plan.slot);
  if (plan.route == Plan::Frame || plan.route == Plan::StackRow)
    return accessStack(plan);
  if (plan.route == Plan::Scattered || plan.route == Plan::ScatteredStack)
    return accessScattered(plan);
  if (plan.route == Plan::Routine)
    return accessByRoutine(plan);

  const Type type = step->operation.type;
  const int32_t immediate = step->instruction.immediate;
  if (plan.route == Plan::Code) {
    // The region may be writable.
    if (!inference.specialization.followsKernelAbi)
      commitStores();
    Value *code = teamField(offsetof(Team, codeHost), streams.pointer);
    return values.make(plan.result, {streams.read(values.typeOf(type), code, plan.place)}, type);
  }

  const Datum address = read(step->a);
  const CheckedGroup group = checkGroup(address);
  if (step->is(Action::Load)) {
    commitStores();
    if (!plan.result.isUniform())
      return values.make(plan.result, loadInPattern(streams, group, immediate), type);
    return values.make(plan.result, {streams.read(values.typeOf(type), group.host, immediate)},
                       type);
  }

  if (deferred && (deferred->group.host != group.host ||
                   deferred->group.accesses.leader != group.accesses.leader))
    commitStores();
  if (address.form.isUniform()) {
    Value *value = values.ofHighestLane(read(step->b), mask());
    commitStores();
    streams.sync();
    streams.write(builder.CreateTrunc(value, builder.getIntNTy(8 * group.bytes)), group.host,
                  immediate);
    streams.hasStored = true;
    return std::nullopt;
  }
  const Bundle value =
      streams.cast(Instruction::Trunc, valueToStore(), builder.getIntNTy(8 * group.bytes));
  if (!deferred)
    deferred = {group, {}};
  deferred->values.emplace_back(immediate, streams.spread(value));
  return std::nullopt;
}

/// As words, unless it has 64 bits.
Bundle Emitter::valueToStore() {
  const Datum value = read(step->b);
  return bytesOf(step->operation.type) == 8 ? values.wide(value) : values.words(value);
}

void Emitter::commitStores() {
  if (!deferred)
    return;
  streams.sync();
  storeInPattern(streams, *deferred, mask(), streams.at(team, offsetof(Team, scratch)));
  deferred.reset();
  streams.hasStored = true;
}

Value *Emitter::windowField(uint32_t site, size_t offset) {
  return teamField(sizeof(Team) + site * sizeof(SiteState) + offsetof(SiteState, window) + offset,
                   streams.i64);
}

/// Returns what to add to an address to get the host's.
Value *Emitter::requireInWindow(Site site, llvm::ArrayRef<Value *> addresses, Value *isRegular) {
  const uint32_t number = tables.addSite(site);
  const auto field = [&](size_t offset) { return windowField(number, offset); };
  // Turned to the right, an offset that is misaligned becomes one that is far too large.
  Value *rotation = builder.getInt64(std::countr_zero(bytesOf(step->operation.type)));
  Value *holds = isRegular;
  for (Value *address : addresses) {
    Value *offset = builder.CreateSub(address, field(offsetof(SiteWindow, first)));
    Value *index =
        builder.CreateIntrinsic(llvm::Intrinsic::fshr, streams.i64, {offset, offset, rotation});
    holds =
        builder.CreateAnd(holds, builder.CreateICmpULT(index, field(offsetof(SiteWindow, count))));
  }
  require(holds, Exit::Access, number);
  return field(offsetof(SiteWindow, toHost));
}

const CheckedGroup &Emitter::checkGroup(const Datum &address) {
  if (const auto found = groups.find(step->group.leader); found != groups.end())
    return found->second;
  const Form &form = address.form;
  CheckedGroup group{step->group,
                     bytesOf(step->operation.type),
                     nullptr,
                     address.step,
                     &inference.forms.pattern(form.offsets),
                     &inference.forms.pattern(form.steps),
                     form.provenance == Provenance::Shared};
  Site site = siteOf(Site::Direct);
  site.provenance = form.provenance;
  site.spanBytes = group.highest() - group.lowest() + group.bytes;

  Value *lowest = builder.CreateAdd(address.base, builder.getInt64(group.lowest()));
  llvm::SmallVector<Value *, 2> rows{lowest};
  Value *isRegular = builder.getTrue();
  if (step->caution == Caution::None)
    site.afterMisses = Caution::Careful;
  if (step->caution == Caution::Careful) {
    // The lanes are consecutive, so the first and last that are active stand for all.
    group.onlyLanes = mask();
    site.spanBytes -= (kLanes - 1) * group.bytes;
    rows.clear();
    for (Value *lane : {streams.lowestBit(mask()), streams.highestBit(mask())})
      rows.push_back(
          builder.CreateAdd(lowest, builder.CreateMul(builder.CreateZExt(lane, streams.i64),
                                                      builder.getInt64(group.bytes))));
  } else if (form.steps != kNoPattern) {
    const auto [firstRow, lastRow] = std::ranges::minmax(*group.steps);
    rows.clear();
    for (const int64_t row : {firstRow, lastRow})
      rows.push_back(
          builder.CreateAdd(lowest, builder.CreateMul(address.step, builder.getInt64(row))));
    // Stores are not made in the order of their lanes, so rows must not overlap.
    const uint64_t smallest = site.writes ? site.spanBytes : 0;
    Value *size =
        builder.CreateBinaryIntrinsic(llvm::Intrinsic::abs, address.step, builder.getFalse());
    isRegular = builder.CreateICmpULT(builder.CreateSub(size, builder.getInt64(smallest)),
                                      builder.getInt64(kLargestStep));
    if (form.stepZeros < std::countr_zero(group.bytes))
      isRegular = builder.CreateAnd(isRegular,
                                    builder.CreateIsNull(builder.CreateAnd(size, group.bytes - 1)));
  }
  Value *toHost = requireInWindow(site, rows, isRegular);
  group.host = builder.CreateIntToPtr(builder.CreateAdd(address.base, toHost), streams.pointer);
  if (form.provenance == Provenance::Unknown && !form.isUniform())
    prefetchForLaterBlocks(streams, group, inference.specialization.blockDim[0]);
  return groups[step->group.leader] = group;
}

std::optional<Datum> Emitter::accessByRoutine(const Plan &plan) {
  const Operation operation = step->operation;
  Datum address = read(step->a);
  const Form form = address.form;
  Value *base = builder.CreateAdd(
      address.base, builder.getInt64(operation.isAtomic() ? 0 : step->instruction.immediate));
  Site site = siteOf(Site::Routed);
  Value *scalar = builder.getInt64(form.shift);
  Value *indices = streams.at(team, offsetof(Team, indices));

  const LanePattern laneNumbers = patternOf(std::identity());
  const LanePattern &offsets = inference.forms.pattern(form.offsets);
  const bool isStrided =
      offsets == patternOf([&](unsigned lane) { return uint64_t(offsets[1]) * lane; }) &&
      (form.steps == kNoPattern || inference.forms.pattern(form.steps) == laneNumbers);
  const bool hasWords = form.hasVector() && form.vector != VectorKind::Wide &&
                        form.steps == kNoPattern && form.shift < 32;
  if (!form.hasVector() && isStrided) {
    site.indexing = Indexing::Strided;
    scalar = builder.CreateAdd(address.step, builder.getInt64(offsets[1]));
  } else if (hasWords && (form.offsets == kNoPattern || form.offsets == inference.stackPattern)) {
    const bool isSigned = form.vector == VectorKind::Words;
    site.indexing = isSigned ? Indexing::Words : Indexing::UnsignedWords;
    site.isInOwnStacks = form.offsets != kNoPattern;
    streams.store(address.vector, indices);
  } else {
    site.indexing = Indexing::Wide;
    address.base = builder.getInt64(0);
    streams.store(values.wide(address), indices);
  }

  if (operation.writesMemory())
    passOperand(0, valueToStore());
  if (step->is(Action::AmoCas))
    passOperand(1, operation.type == Type::I64 ? values.wide(read(step->c))
                                               : values.words(read(step->c)));
  callRoutine(site, base, scalar);
  if (step->d == 0)
    return std::nullopt;
  return resultOfRoutine(plan.result, operation.type);
}

} // namespace vx::simx::jit
