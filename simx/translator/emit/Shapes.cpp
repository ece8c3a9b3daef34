#include "simx/translator/emit/Shapes.h"

#include <numeric>
#include <set>

namespace vx::simx::jit {
namespace {

using llvm::FixedVectorType;
using llvm::Value;

/// An element in memory: its row, as a multiple of the step, and its offset there.
using Spot = std::pair<int64_t, int64_t>;

Spot spotOf(const CheckedGroup &group, unsigned lane, int32_t immediate) {
  return {(*group.steps)[lane], (*group.offsets)[lane] + immediate};
}

Value *addressOf(Builder &builder, const CheckedGroup &group, Spot spot) {
  Value *row =
      builder.CreatePtrAdd(group.host, builder.CreateMul(group.step, builder.getInt64(spot.first)));
  return builder.CreatePtrAdd(row, builder.getInt64(spot.second));
}

class ChunkLoader {
public:
  ChunkLoader(Builder &builder, const CheckedGroup &group, int32_t immediate, unsigned width)
      : builder(builder), group(group), immediate(immediate), width(width), bytes(group.bytes),
        element(builder.getIntNTy(8 * group.bytes)), picks(width) {}

  Value *load(unsigned firstLane) {
    for (unsigned index = 0; index < width; ++index)
      wanted[spotOf(group, firstLane + index, immediate)].push_back(index);
    while (!wanted.empty())
      if (!loadVector())
        loadScalar();

    const bool hasVectors =
        llvm::any_of(picks, [](const Pick &pick) { return pick.vector != nullptr; });
    Value *result = hasVectors ? assemble(builder, picks)
                               : llvm::PoisonValue::get(FixedVectorType::get(element, width));
    for (const auto &[index, value] : singles)
      result = builder.CreateInsertElement(result, value, index);
    return result;
  }

private:
  /// Of the first element that is wanted and its neighbours, if it has any.
  bool loadVector() {
    const auto [row, first] = wanted.begin()->first;
    const auto endOf = [&, row = row](int64_t start) {
      return wanted.lower_bound({row, start + width * bytes});
    };
    if (std::next(wanted.begin()) == endOf(first))
      return false;

    // The members of a group that reads a struct in each lane all load the same vectors.
    const int64_t gap = std::next(wanted.begin())->first.second - first;
    const bool interleaves = group.accesses.highest - group.accesses.lowest < gap;
    int64_t start = interleaves ? first - (immediate - group.accesses.lowest) : first;
    const auto end = endOf(start);
    const int64_t last =
        std::prev(end)->first.second + (interleaves ? group.accesses.highest - immediate : 0);
    const auto count = std::min<int64_t>(llvm::PowerOf2Ceil((last - start) / bytes + 1), width);
    start = std::min(start, group.highest() - (count - 1) * bytes);
    if (start < group.lowest() || end == wanted.begin())
      return false;

    Value *vector =
        builder.CreateAlignedLoad(FixedVectorType::get(element, count),
                                  addressOf(builder, group, {row, start}), llvm::Align(bytes));
    llvm::SmallVector<int, 16> widening(width, llvm::PoisonMaskElem);
    std::iota(widening.begin(), widening.begin() + count, 0);
    vector = builder.CreateShuffleVector(vector, widening);
    for (const auto &[spot, indices] : llvm::make_range(wanted.begin(), end))
      for (const unsigned index : indices)
        picks[index] = {vector, static_cast<unsigned>((spot.second - start) / bytes)};
    wanted.erase(wanted.begin(), end);
    return true;
  }

  void loadScalar() {
    const auto entry = wanted.extract(wanted.begin());
    Value *value = builder.CreateLoad(element, addressOf(builder, group, entry.key()));
    if (entry.mapped().size() == 1) {
      singles.emplace_back(entry.mapped().front(), value);
      return;
    }
    Value *vector = builder.CreateVectorSplat(width, value);
    for (const unsigned index : entry.mapped())
      picks[index] = {vector, index};
  }

  Builder &builder;
  const CheckedGroup &group;
  const int32_t immediate;
  const int64_t width;
  const int64_t bytes;
  llvm::Type *const element;
  std::map<Spot, llvm::SmallVector<unsigned>> wanted;
  llvm::SmallVector<Pick, 16> picks;
  llvm::SmallVector<std::pair<unsigned, Value *>> singles;
};

void storeAllLanes(Streams &streams, const GroupStores &stores) {
  const CheckedGroup &group = stores.group;
  Builder &builder = streams.scalar;
  std::map<Spot, Pick> contents;
  for (const auto &[immediate, values] : stores.values)
    for (unsigned lane = 0; lane < kLanes; ++lane)
      contents[spotOf(group, lane, immediate)] = {values[lane / streams.chunkLanes],
                                                  lane % streams.chunkLanes};

  for (auto next = contents.begin(); next != contents.end();) {
    const Spot start = next->first;
    llvm::SmallVector<Pick, 16> picks;
    for (auto each = next;
         each != contents.end() && picks.size() < streams.chunkLanes &&
         each->first == Spot(start.first, start.second + picks.size() * group.bytes);
         ++each)
      picks.push_back(each->second);
    picks.resize(llvm::bit_floor(picks.size()));
    std::advance(next, picks.size());
    Value *value = picks.size() == 1 ? builder.CreateExtractElement(picks[0].vector, picks[0].index)
                                     : assemble(builder, picks);
    builder.CreateAlignedStore(value, addressOf(builder, group, start), llvm::Align(group.bytes));
  }
}

Value *entryOf(Streams &streams, const LanePattern &pattern, Value *lane) {
  Builder &builder = streams.scalar;
  LanePattern multiples;
  for (unsigned each = 0; each < kLanes; ++each)
    multiples[each] = pattern[1] * each;
  if (pattern == multiples)
    return builder.CreateMul(lane, builder.getInt64(pattern[1]));
  return streams.entryOf(llvm::ConstantDataArray::get(builder.getContext(), pattern), lane);
}

void storeLaneByLane(Streams &streams, const CheckedGroup &group, int32_t immediate,
                     const Bundle &values, Value *mask, Value *scratch) {
  Builder &builder = streams.scalar;
  for (const auto [chunk, value] : llvm::enumerate(values))
    builder.CreateAlignedStore(value, streams.at(scratch, chunk * streams.chunkLanes * group.bytes),
                               llvm::Align(group.bytes));
  llvm::Type *element = builder.getIntNTy(8 * group.bytes);
  streams.forEachLane(mask, [&](Value *lane) {
    Value *offset =
        builder.CreateAdd(entryOf(streams, *group.offsets, lane),
                          builder.CreateMul(entryOf(streams, *group.steps, lane), group.step));
    builder.CreateStore(builder.CreateLoad(element, builder.CreateGEP(element, scratch, lane)),
                        builder.CreatePtrAdd(streams.at(group.host, immediate), offset));
  });
}

bool isOneRow(const CheckedGroup &group) {
  return llvm::all_of(llvm::seq(kLanes), [&](unsigned lane) {
    return spotOf(group, lane, 0) == Spot(0, lane * group.bytes);
  });
}

/// A blend rewrites the other lanes, which only this thread may do.
void storeRowUnderMask(Streams &streams, const CheckedGroup &group, int32_t immediate,
                       const Bundle &values, Value *mask) {
  const Bundle truths = streams.truthsOf(mask);
  streams.generate([&](Builder &builder, unsigned first) -> Value * {
    Value *address = addressOf(builder, group, spotOf(group, first, immediate));
    Value *value = streams.chunkOf(values, first);
    Value *truth = streams.chunkOf(truths, first);
    const llvm::Align alignment(group.bytes);
    if (streams.host == Host::Avx512)
      return builder.CreateMaskedStore(value, address, alignment, truth);
    Value *old = builder.CreateAlignedLoad(value->getType(), address, alignment,
                                           /*isVolatile=*/true);
    return builder.CreateAlignedStore(builder.CreateSelect(truth, value, old), address, alignment);
  });
  streams.sync();
}

} // namespace

Bundle loadInPattern(Streams &streams, const CheckedGroup &group, int32_t immediate) {
  const Bundle truths = group.onlyLanes != nullptr ? streams.truthsOf(group.onlyLanes) : Bundle();
  return streams.generate([&](Builder &builder, unsigned first) -> Value * {
    if (truths.empty())
      return ChunkLoader(builder, group, immediate, streams.chunkLanes).load(first);
    auto *type = FixedVectorType::get(builder.getIntNTy(8 * group.bytes), streams.chunkLanes);
    return builder.CreateMaskedLoad(
        type, addressOf(builder, group, spotOf(group, first, immediate)), llvm::Align(group.bytes),
        streams.chunkOf(truths, first), llvm::Constant::getNullValue(type));
  });
}

void prefetchForLaterBlocks(Streams &streams, const CheckedGroup &group, uint32_t blockWidth) {
  constexpr int64_t kLineBytes = 64;
  constexpr size_t kMaxLines = 8;
  constexpr int64_t kBlocksAhead = 2;
  const auto [row, stride] = spotOf(group, 1, 0);
  if (row != 0 || stride <= 0 || stride > kLineBytes)
    return;
  std::set<Spot> lines;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const Spot spot = spotOf(group, lane, 0);
    lines.emplace(spot.first, spot.second & -kLineBytes);
  }
  if (lines.size() > kMaxLines)
    return;
  Builder &builder = streams.scalar;
  const int64_t distance =
      group.accesses.lowest + std::max(kBlocksAhead * blockWidth * stride, 2 * kLineBytes);
  for (const Spot &line : lines)
    builder.CreateIntrinsic(llvm::Intrinsic::prefetch, streams.pointer,
                            {addressOf(builder, group, {line.first, line.second + distance}),
                             /*writes=*/builder.getInt32(0),
                             /*locality=*/builder.getInt32(3),
                             /*isData=*/builder.getInt32(1)});
}

void storeInPattern(Streams &streams, const GroupStores &stores, Value *mask, Value *scratch) {
  Builder &builder = streams.scalar;
  const CheckedGroup &group = stores.group;
  Value *hasAllLanes = builder.CreateICmpEQ(mask, builder.getInt32(kAllLanes));
  if (hasAllLanes == builder.getTrue())
    return storeAllLanes(streams, stores);

  llvm::BasicBlock *someLanes = streams.newBlock();
  llvm::BasicBlock *done = streams.newBlock();
  streams.continueIf(hasAllLanes, someLanes);
  storeAllLanes(streams, stores);
  builder.CreateBr(done);

  builder.SetInsertPoint(someLanes);
  const bool mayBlend = group.isShared && group.onlyLanes == nullptr;
  for (const auto &[immediate, values] : stores.values) {
    if (isOneRow(group) && (mayBlend || streams.host == Host::Avx512))
      storeRowUnderMask(streams, group, immediate, values, mask);
    else
      storeLaneByLane(streams, group, immediate, values, mask, scratch);
  }
  builder.CreateBr(done);
  builder.SetInsertPoint(done);
}

} // namespace vx::simx::jit
