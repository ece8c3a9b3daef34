// The checker's data structures, each against a plain model on seeded random operations.

#include "tools/vxcheck/checker/Definedness.h"
#include "tools/vxcheck/checker/History.h"
#include "tools/vxcheck/checker/Knowledge.h"
#include "tools/vxcheck/checker/Random.h"

#include <gtest/gtest.h>

#include <map>

namespace vx::check {
namespace {

TEST(Knowledge, JoinsAsMapsDo) {
  Random random(1);
  struct Version {
    Knowledge tree;
    std::map<Knowledge::Key, Clock> model;
  };
  std::vector<Version> versions(1);
  std::vector<Knowledge::Key> keys;
  for (int step = 0; step < 600; ++step) {
    const auto key = static_cast<Knowledge::Key>(random.below(16) << random.below(29));
    const auto clock = static_cast<Clock>(1 + random.below(9));
    keys.push_back(key);
    versions.push_back({Knowledge(key, clock), {{key, clock}}});

    Version joined = versions[random.below(versions.size())];
    const Version &other = versions[random.below(versions.size())];
    joined.tree |= other.tree;
    for (const auto &[otherKey, otherClock] : other.model)
      joined.model[otherKey] = std::max(joined.model[otherKey], otherClock);
    for (const Knowledge::Key probe : keys)
      ASSERT_EQ(joined.tree[probe], joined.model.contains(probe) ? joined.model[probe] : 0);
    versions.push_back(std::move(joined));
  }
}

TEST(Definedness, FollowsFillsAndOverlappingCopies) {
  constexpr uint64_t kSize = 77;
  Random random(2);
  Definedness bits(kSize);
  std::vector<bool> model(kSize);
  for (int step = 0; step < 5000; ++step) {
    const uint64_t size = random.below(kSize + 1);
    const uint64_t offset = random.below(kSize - size + 1);
    const uint64_t source = random.below(kSize - size + 1);
    const uint64_t action = random.below(3);
    const std::vector<bool> before = model;
    for (uint64_t byte = 0; byte < size; ++byte)
      model[offset + byte] = action == 2 ? before[source + byte] : action == 1;
    if (action == 2)
      bits.copy(offset, bits, source, size);
    else if (action == 1)
      bits.define(offset, size);
    else
      bits.undefine(offset, size);
    for (uint64_t byte = 0; byte < kSize; ++byte)
      ASSERT_EQ(bits.isComplete() || bits.undefinedAt(byte, 1) == 0, model[byte]) << step;
  }
}

TEST(History, KeepsStampsWhenGranulesSplit) {
  History history(2 * HistoryPage::kBytes, nullptr);
  const Stamp stamp(5, 6, false, 7);
  history.pageFor(4104, 8).get(HistoryPage::Reads, 4104)[1] = stamp;
  HistoryPage &page = history.pageFor(4104, 1);
  for (uint64_t offset = 4096; offset < 4120; ++offset)
    EXPECT_EQ(page.find(HistoryPage::Reads, offset)[1] == stamp, 4104 <= offset && offset < 4112);
}

TEST(History, ForgetsTheOldestPagesToKeepItsBudget) {
  constexpr uint64_t kPages = 10;
  constexpr uint64_t kPlaneBytes = HistoryPage::kBytes / 4 * sizeof(Stamp);
  HistoryBudget budget;
  History history(kPages * HistoryPage::kBytes, &budget);
  const auto pageAt = [&](uint64_t index) -> HistoryPage & {
    return history.pageFor(index * HistoryPage::kBytes, 4);
  };
  for (uint64_t index = 0; index < kPages; ++index)
    pageAt(index).get(HistoryPage::Writes, 0);
  EXPECT_FALSE(budget.enforce(kPages * kPlaneBytes));
  EXPECT_TRUE(budget.enforce(3 * kPlaneBytes));
  for (uint64_t index = 0; index < kPages; ++index)
    EXPECT_EQ(pageAt(index).find(HistoryPage::Writes, 0) != nullptr, index >= kPages - 3);
}

} // namespace
} // namespace vx::check
