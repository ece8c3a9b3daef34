#include "runtime/upstream/RangeSet.h"

#include <gtest/gtest.h>

#include <bitset>
#include <random>

namespace vx::upstream {
namespace {

constexpr uint64_t kSize = 64;

std::vector<Range> runsOf(const std::bitset<kSize> &bits, Range range) {
  std::vector<Range> runs;
  for (uint64_t address = range.begin; address < range.end; ++address) {
    if (!bits[address])
      continue;
    if (runs.empty() || runs.back().end != address)
      runs.push_back({address, address});
    ++runs.back().end;
  }
  return runs;
}

TEST(RangeSet, AgreesWithABitmap) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): failures must repeat
  const auto anyRange = [&] {
    const uint64_t begin = random() % kSize;
    return Range{begin, std::min(begin + random() % 12, kSize)};
  };
  RangeSet set;
  std::bitset<kSize> bits;
  for (int round = 0; round < 10000; ++round) {
    const Range range = anyRange();
    const bool adds = random() % 2 == 0;
    if (adds)
      set.add(range);
    else
      set.remove(range);
    for (uint64_t address = range.begin; address < range.end; ++address)
      bits[address] = adds;

    const Range asked = anyRange();
    ASSERT_EQ(set.within(asked), runsOf(bits, asked));
    ASSERT_EQ(set.empty(), bits.none());
  }
}

} // namespace
} // namespace vx::upstream
