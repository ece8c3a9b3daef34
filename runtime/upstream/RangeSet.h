// A set of addresses, kept as the fewest ranges that make it up.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

namespace vx::upstream {

struct Range {
  uint64_t begin;
  uint64_t end;

  uint64_t size() const { return end - begin; }
  bool operator==(const Range &) const = default;
};

class RangeSet {
public:
  void add(Range range) {
    if (range.size() == 0)
      return;
    for (auto next = firstReaching(range.begin); next != ends.end() && next->first <= range.end;
         next = ends.erase(next))
      range = {std::min(range.begin, next->first), std::max(range.end, next->second)};
    ends.emplace(range.begin, range.end);
  }

  void remove(Range range) {
    for (const Range &part : within(range)) {
      const auto [begin, end] = *std::prev(ends.upper_bound(part.begin));
      ends.erase(begin);
      add({begin, part.begin});
      add({part.end, end});
    }
  }

  /// The parts of the range that are in the set, in order.
  std::vector<Range> within(Range range) const {
    std::vector<Range> parts;
    for (auto next = firstReaching(range.begin); next != ends.end() && next->first < range.end;
         ++next)
      if (const Range part{std::max(range.begin, next->first), std::min(range.end, next->second)};
          part.size() != 0)
        parts.push_back(part);
    return parts;
  }

  bool empty() const { return ends.empty(); }

private:
  using Ends = std::map<uint64_t, uint64_t>;

  Ends::const_iterator firstReaching(uint64_t address) const {
    const auto after = ends.upper_bound(address);
    return after != ends.begin() && std::prev(after)->second >= address ? std::prev(after) : after;
  }

  Ends ends; ///< By beginning.
};

} // namespace vx::upstream
