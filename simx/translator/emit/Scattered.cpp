// Accesses whose addresses have no pattern to speak of. The lanes' indices are checked against the
// site's window, once for a whole group, and then gathered or walked.
#include "isa/model/AddressSpace.h"
#include "simx/translator/GatherSpeed.h"
#include "simx/translator/emit/CommonRows.h"
#include "simx/translator/emit/Emitter.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/KnownBits.h"

namespace vx::simx::jit {
namespace {

using llvm::Instruction;
using llvm::Value;

/// An index that cannot exceed this is bet to fit its window whatever its value, as a table's does.
constexpr uint64_t kLargestTableIndex = 0xFFFF;
/// Of a pattern's offsets, and of its steps times the step, if their sum is to be a word.
constexpr int64_t kLargestPart = 1 << 29;

llvm::KnownBits knownBitsOf(const Bundle &bundle, const llvm::DataLayout &layout) {
  llvm::KnownBits known = llvm::computeKnownBits(bundle.front(), layout);
  for (const Value *chunk : llvm::drop_begin(bundle))
    known = known.intersectWith(llvm::computeKnownBits(chunk, layout));
  return known;
}

int64_t magnitudeOf(const LanePattern &pattern) {
  const auto [lowest, highest] = std::ranges::minmax(pattern);
  return std::max(highest, -std::max(lowest, -INT64_MAX));
}

/// Even a slow gather matches a loop over 32 lanes, but it takes as long for three.
bool usesGathers(const Specialization &specialization, bool hasAllLanes) {
  if (specialization.host == Host::Neon || specialization.gathering == Gathering::Never)
    return false;
  return specialization.gathering == Gathering::Always || hasAllLanes || gathersQuickly();
}

} // namespace

/// Of the active lanes, at `base` plus their indices. Returns what to add to get the host's.
Value *Emitter::requireIndicesInWindow(Site site, Value *base, const Indices &indices,
                                       Value *isRegular) {
  const unsigned bytes = bytesOf(step->operation.type);
  const uint32_t number = tables.addSite(site);
  Value *count = windowField(number, offsetof(SiteWindow, count));
  Value *last =
      builder.CreateMul(builder.CreateSub(count, builder.getInt64(1)), builder.getInt64(bytes));
  Value *start = builder.CreateSub(base, windowField(number, offsetof(SiteWindow, first)));
  Value *holds = builder.CreateAnd(isRegular, builder.CreateIsNotNull(count));

  Bundle strays;
  if (indices.areWide()) {
    strays = streams.map(
        [&](Builder &at, Value *offset, Value *end) {
          Value *either = at.CreateOr(offset, at.CreateSub(end, offset));
          return at.CreateIsNotNull(at.CreateAnd(either, uint64_t{1} << 63 | (bytes - 1)));
        },
        streams.binary(Instruction::Add, indices.vector, {start}), Bundle{last});
  } else {
    const int64_t reach = indices.reach(bytes);
    const bool isUnsigned =
        inference.formIn(place.state, step->a).vector == VectorKind::UnsignedWords;
    Value *lowest = builder.CreateBinaryIntrinsic(
        llvm::Intrinsic::smax, builder.CreateNeg(builder.CreateAShr(start, indices.shift)),
        builder.getInt64(isUnsigned ? 0 : -reach));
    Value *highest = builder.CreateBinaryIntrinsic(
        llvm::Intrinsic::smin, builder.CreateAShr(builder.CreateSub(last, start), indices.shift),
        builder.getInt64(reach));
    holds = builder.CreateAnd({holds, builder.CreateICmpSLE(lowest, highest),
                               builder.CreateIsNull(builder.CreateAnd(start, bytes - 1))});
    strays = streams.map(
        [&](Builder &at, Value *index, Value *low, Value *high) {
          Value *skew = at.CreateAnd(index, (bytes - 1) >> indices.shift);
          return at.CreateOr({at.CreateICmpSLT(index, low), at.CreateICmpSGT(index, high),
                              at.CreateIsNotNull(skew)});
        },
        indices.vector, Bundle{builder.CreateTrunc(lowest, streams.i32)},
        Bundle{builder.CreateTrunc(highest, streams.i32)});
  }
  Value *outside = builder.CreateAnd(streams.maskOf(strays), mask());
  require(builder.CreateAnd(holds, builder.CreateIsNull(outside)), Exit::Access, number);
  return windowField(number, offsetof(SiteWindow, toHost));
}

CheckedLanes Emitter::checkLanesInMemory() {
  const Datum address = read(step->a);
  const Form &form = address.form;
  const unsigned bytes = bytesOf(step->operation.type);
  const LanePattern &offsets = inference.forms.pattern(form.offsets);
  Datum varying = address;
  varying.base = builder.getInt64(0);

  CheckedLanes lanes;
  Value *isRegular = builder.getTrue();
  if (hasWordIndices(form) && form.offsets == kNoPattern) {
    lanes.indices = {address.vector, form.shift};
  } else if (hasWordIndices(form) && form.vector == VectorKind::Words && form.shift == 0 &&
             magnitudeOf(offsets) < kLargestPart) {
    lanes.indices = {.vector = values.words(varying), .overshoot = magnitudeOf(offsets)};
  } else if (!form.hasVector() && magnitudeOf(offsets) < kLargestPart) {
    lanes.indices = {streams.spread(values.words(varying))};
    const int64_t bound = kLargestPart / (magnitudeOf(inference.forms.pattern(form.steps)) + 1);
    isRegular = builder.CreateICmpULE(builder.CreateAdd(address.step, builder.getInt64(bound)),
                                      builder.getInt64(2 * bound));
  } else {
    lanes.indices = {streams.spread(values.wide(varying))};
  }

  Site site = siteOf(Site::Direct);
  site.provenance = form.provenance;
  site.spanBytes = step->group.highest - step->group.lowest + bytes;
  Value *lowest = builder.CreateAdd(address.base, builder.getInt64(step->group.lowest));

  const llvm::KnownBits known = knownBitsOf(lanes.indices.vector, streams.function.getDataLayout());
  const uint64_t largest = known.getMaxValue().getZExtValue();
  lanes.includeInactiveLanes =
      step->caution == Caution::None && largest <= kLargestTableIndex &&
      largest << lanes.indices.shift < kLargestPart &&
      known.countMinTrailingZeros() + lanes.indices.shift >= unsigned(std::countr_zero(bytes));
  Value *toHost = nullptr;
  if (lanes.includeInactiveLanes) {
    site.spanBytes += largest << lanes.indices.shift;
    site.afterMisses = Caution::Careful;
    toHost = requireInWindow(site, lowest, isRegular);
  } else {
    toHost = requireIndicesInWindow(site, lowest, lanes.indices, isRegular);
  }
  lanes.host = builder.CreateIntToPtr(builder.CreateAdd(address.base, toHost), streams.pointer);
  return lanes;
}

CheckedLanes Emitter::checkLanesInStack() {
  mendSpills();
  const Datum address = read(step->a);
  Value *base = heightOfBase();
  Site site = siteOf(Site::StackRow);
  site.spanBytes = bytesOf(step->operation.type);
  requireIndicesInWindow(site, base, {address.vector, address.form.shift}, builder.getTrue());

  const Bundle heights =
      streams.binary(Instruction::Add, {builder.CreateTrunc(base, streams.i32)},
                     streams.binary(Instruction::Shl, address.vector, address.form.shift));
  const Bundle offsets = streams.map(
      [&](Builder &at, Value *height, Value *column) {
        Value *skew = at.CreateAnd(height, kStackWordBytes - site.spanBytes);
        Value *row = at.CreateMul(at.CreateSub(height, skew), integerLike(height, kLanes));
        return at.CreateAdd(at.CreateAdd(row, column), skew);
      },
      heights,
      streams.constant(patternOf([](unsigned lane) { return lane * kStackWordBytes; }), 32));
  return {stackRows(), {offsets}};
}

/// Nothing unless it is such a load.
std::optional<Bundle> Emitter::loadCommonRows() {
  if (!step->is(Action::Load) || bytesOf(step->operation.type) != sizeof(uint32_t) ||
      step->caution != Caution::None || !hasAllLanes())
    return std::nullopt;
  const Datum address = read(step->a);
  const auto rows = CommonRows::find(address, inference.forms.pattern(address.form.offsets));
  if (!rows)
    return std::nullopt;

  commitStores();
  auto starts = rows->addresses(
      streams, builder.CreateAdd(address.base, builder.getInt64(step->instruction.immediate)));
  Site site = siteOf(Site::Direct);
  site.provenance = address.form.provenance;
  site.spanBytes = CommonRows::kRowBytes;
  site.afterMisses = Caution::Careful;
  Value *toHost = requireInWindow(site, starts, builder.getTrue());
  for (Value *&start : starts)
    start = builder.CreateAdd(start, toHost);
  return rows->load(streams, starts);
}

std::optional<Datum> Emitter::accessScattered(const Plan &plan) {
  const Operation operation = step->operation;
  if (plan.route == Plan::Scattered)
    if (const std::optional<Bundle> words = loadCommonRows())
      return values.make(plan.result, *words, operation.type);

  CheckedLanes lanes;
  if (plan.route == Plan::ScatteredStack) {
    lanes = checkLanesInStack();
  } else if (operation.isAtomic()) {
    lanes = checkLanesInMemory();
  } else {
    const auto found = scatteredGroups.find(step->group.leader);
    lanes = found != scatteredGroups.end() ? found->second : checkLanesInMemory();
    scatteredGroups[step->group.leader] = lanes;
    lanes.host = streams.at(lanes.host, step->instruction.immediate);
  }

  commitStores();
  const unsigned bytes = bytesOf(operation.type);
  if (step->is(Action::Load) && usesGathers(inference.specialization, hasAllLanes()))
    return values.make(plan.result, gather(streams, lanes, bytes, mask()), operation.type);

  llvm::SmallVector<Bundle, 2> operands;
  if (operation.writesMemory())
    operands.push_back(valueToStore());
  if (step->is(Action::AmoCas))
    operands.push_back(bytes == 8 ? values.wide(read(step->c)) : values.words(read(step->c)));
  const bool wantsResult = step->d != 0 && step->after.isLive(step->d);
  const Bundle old = accessInOrder(streams, team, lanes, operation, operands, mask(), wantsResult);
  streams.hasStored |= operation.writesMemory();
  return wantsResult ? std::optional(values.make(plan.result, old, operation.type)) : std::nullopt;
}

} // namespace vx::simx::jit
