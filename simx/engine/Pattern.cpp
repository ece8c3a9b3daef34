#include "simx/engine/Pattern.h"

#include <algorithm>

namespace vx::simx {
namespace {

Pattern describe(const Lanes<uint64_t> &offsets) {
  Pattern pattern{offsets, {}, 0, 0, 0, static_cast<int64_t>(offsets[1])};
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    pattern.lowWords[lane] = offsets[lane];
    pattern.min = std::min<int64_t>(pattern.min, offsets[lane]);
    pattern.max = std::max<int64_t>(pattern.max, offsets[lane]);
    pattern.bits |= offsets[lane];
    if (offsets[lane] != offsets[1] * lane)
      pattern.stride = 0;
  }
  return pattern;
}

} // namespace

PatternTable::PatternTable()
    : patterns(reinterpret_cast<Pattern *>(storage.reserve(kCapacity * sizeof(Pattern)))) {
  clear();
}

std::optional<Patterned> PatternTable::intern(const Lanes<uint64_t> &values) {
  Lanes<uint64_t> offsets;
  uint64_t hash = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    offsets[lane] = values[lane] - values[0];
    hash = std::rotl(hash, 7) + offsets[lane];
  }
  for (auto [entry, end] = byHash.equal_range(hash); entry != end; ++entry)
    if (patterns[entry->second].offsets == offsets)
      return Patterned{entry->second, values[0]};

  if (count == kCapacity)
    return std::nullopt;
  const auto form = static_cast<Form>(count++);
  patterns[form] = describe(offsets);
  byHash.emplace(hash, form);
  return Patterned{form, values[0]};
}

void PatternTable::clear() {
  byHash.clear();
  count = 0;
  intern({}); // Takes the number kUniform.
}

} // namespace vx::simx
