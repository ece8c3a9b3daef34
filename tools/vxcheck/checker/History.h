// The accesses that a launch has made to one range of memory, as far as a later one could race
// with them.
//
// A page keeps them by granule, which is as wide as the narrowest access that the page has seen.
// Each granule has its last plain write, two reads and two strong writes, and each of those three
// planes exists only once the page has had such an access.
#pragma once

#include "tools/vxcheck/checker/Planes.h"

#include <array>
#include <bit>
#include <deque>
#include <memory>
#include <vector>

namespace vx::check {

class HistoryPage {
public:
  static constexpr uint64_t kBytes = 4096;

  enum Plane : uint8_t { Writes, Reads, StrongWrites };
  static constexpr unsigned widthOf(Plane plane) { return plane == Writes ? 1 : 2; }

  HistoryPage(unsigned granuleBytes, uint64_t &usedBytes)
      : shift(std::countr_zero(granuleBytes)), usedBytes(usedBytes) {}
  HistoryPage(const HistoryPage &) = delete;
  HistoryPage &operator=(const HistoryPage &) = delete;
  ~HistoryPage();

  unsigned granuleBytes() const { return 1U << shift; }
  unsigned granuleShift() const { return shift; }
  void splitGranules(unsigned bytes);

  /// The stamps of the granule at this offset in the range, or null if the plane does not exist.
  Stamp *find(Plane plane, uint64_t offset) {
    return planes[plane].empty() ? nullptr : &planes[plane][indexOf(plane, offset)];
  }
  Stamp *get(Plane plane, uint64_t offset) {
    if (planes[plane].empty()) [[unlikely]]
      create(plane);
    return &planes[plane][indexOf(plane, offset)];
  }

private:
  size_t indexOf(Plane plane, uint64_t offset) const {
    return (offset % kBytes >> shift) * widthOf(plane);
  }
  void create(Plane plane);

  unsigned shift;
  std::array<std::span<Stamp>, 3> planes;
  uint64_t &usedBytes;
};

class History;

/// Bounds the memory of many histories, by forgetting their oldest pages.
class HistoryBudget {
public:
  /// Returns whether it had to forget any. The histories must still exist.
  bool enforce(uint64_t limitBytes);

private:
  friend History;

  uint64_t usedBytes = 0;
  std::deque<std::pair<History *, size_t>> pages;
};

class History {
public:
  /// `budget` may be null.
  History(uint64_t size, HistoryBudget *budget) : size(size), budget(budget) {}
  History(const History &) = delete;
  History &operator=(const History &) = delete;

  /// The page for an aligned access, whose granules are no wider than that.
  HistoryPage &pageFor(uint64_t offset, unsigned bytes) {
    const size_t index = offset / HistoryPage::kBytes;
    HistoryPage *page = index < pages.size() ? pages[index].get() : nullptr;
    if (!page) [[unlikely]]
      page = &addPage(index, bytes);
    if (page->granuleBytes() > bytes) [[unlikely]]
      page->splitGranules(bytes);
    return *page;
  }

  /// Calls `visit(plane, stamp, begin, end)` for each plane's runs of like stamps, in their order.
  template <class Visit> void forEachRun(Visit visit) const {
    for (size_t index = 0; index < pages.size(); ++index)
      for (const auto plane : {HistoryPage::Writes, HistoryPage::Reads, HistoryPage::StrongWrites})
        if (const Stamp *stamps = pages[index] ? pages[index]->find(plane, 0) : nullptr)
          visitRuns(index, plane, stamps, visit);
  }

  void forget() { pages.clear(); }
  void forget(uint64_t offset, uint64_t bytes);

private:
  friend HistoryBudget;

  template <class Visit>
  void visitRuns(size_t index, HistoryPage::Plane plane, const Stamp *stamps, Visit visit) const {
    const unsigned shift = pages[index]->granuleShift();
    const unsigned width = HistoryPage::widthOf(plane);
    const uint64_t start = index * HistoryPage::kBytes;
    for (size_t first = 0, count = HistoryPage::kBytes >> shift; first < count;) {
      const Stamp stamp = stamps[first * width];
      size_t end = first + 1;
      while (end < count && stamps[end * width].isLike(stamp))
        ++end;
      if (stamp)
        visit(plane, stamp, start + (first << shift), start + (end << shift));
      first = end;
    }
  }

  HistoryPage &addPage(size_t index, unsigned granuleBytes);

  uint64_t size;
  HistoryBudget *budget;
  uint64_t unbudgetedBytes = 0;
  std::vector<std::unique_ptr<HistoryPage>> pages;
};

} // namespace vx::check
