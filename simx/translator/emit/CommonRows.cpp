#include "simx/translator/emit/CommonRows.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/VectorUtils.h"

#include <map>

namespace vx::simx::jit {
namespace {

using llvm::Value;

constexpr unsigned kWordBytes = 4;
constexpr unsigned kRowWords = CommonRows::kRowBytes / kWordBytes;

unsigned widthOf(const Value *vector) {
  return llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements();
}

Pick beforeShuffles(Pick pick) {
  while (const auto *shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(pick.vector)) {
    const int source = shuffle->getMaskValue(pick.index);
    const unsigned width = widthOf(shuffle->getOperand(0));
    if (source == llvm::PoisonMaskElem)
      break;
    pick = {shuffle->getOperand(source / width), source % width};
  }
  return pick;
}

} // namespace

std::optional<CommonRows> CommonRows::find(const Datum &address, const LanePattern &offsets) {
  const Form &form = address.form;
  if (form.vector != VectorKind::Words || form.shift != 0 || form.steps != kNoPattern)
    return std::nullopt;
  // Rows that come from neighbouring lanes share a vector, which suits the host's shuffles.
  const unsigned width = widthOf(address.vector.front());
  llvm::SmallVector<Value *> sources;
  std::map<std::pair<size_t, unsigned>, llvm::SmallVector<unsigned, kRowWords>> readers;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const Pick index = beforeShuffles({address.vector[lane / width], lane % width});
    if (!llvm::is_contained(sources, index.vector))
      sources.push_back(index.vector);
    readers[{llvm::find(sources, index.vector) - sources.begin(), index.index}].push_back(lane);
  }

  CommonRows result;
  for (auto &[source, lanes] : readers) {
    if (lanes.size() != kRowWords)
      return std::nullopt;
    std::ranges::sort(lanes, {}, [&](unsigned lane) { return offsets[lane]; });
    const int64_t lowest = offsets[lanes.front()];
    for (const auto [word, lane] : llvm::enumerate(lanes)) {
      if (uint64_t(offsets[lane]) - lowest != word * kWordBytes)
        return std::nullopt;
      result.words[lane] = result.rows.size() * kRowWords + word;
    }
    result.rows.push_back({{sources[source.first], source.second}, lowest});
  }
  return result;
}

llvm::SmallVector<Value *, 8> CommonRows::addresses(Streams &streams, Value *base) const {
  Builder &builder = streams.scalar;
  streams.sync();
  return llvm::map_to_vector<8>(rows, [&](const Row &row) {
    Value *index = builder.CreateExtractElement(row.index.vector, row.index.index);
    return builder.CreateAdd(builder.CreateAdd(base, builder.getInt64(row.lowestOffset)),
                             builder.CreateSExt(index, streams.i64));
  });
}

Bundle CommonRows::load(Streams &streams, llvm::ArrayRef<Value *> hosts) const {
  Builder &builder = streams.scalar;
  const auto loadRow = [&](Value *host) -> Value * {
    return builder.CreateAlignedLoad(llvm::FixedVectorType::get(streams.i32, kRowWords),
                                     builder.CreateIntToPtr(host, streams.pointer),
                                     llvm::Align(kWordBytes));
  };
  const unsigned width = streams.chunkLanes;
  Bundle laidOut;
  for (; !hosts.empty(); hosts = hosts.drop_front(width / kRowWords))
    laidOut.push_back(llvm::concatenateVectors(
        builder, llvm::map_to_vector(hosts.take_front(width / kRowWords), loadRow)));
  return streams.generate([&](Builder &at, unsigned first) {
    return assemble(
        at, llvm::map_to_vector(llvm::ArrayRef(words).slice(first, width), [&](unsigned word) {
          return Pick{laidOut[word / width], word % width};
        }));
  });
}

} // namespace vx::simx::jit
