#include "tools/vxcheck/checker/History.h"

#include <algorithm>

namespace vx::check {
namespace {

constexpr HistoryPage::Plane kPlanes[] = {HistoryPage::Writes, HistoryPage::Reads,
                                          HistoryPage::StrongWrites};

} // namespace

HistoryPage::~HistoryPage() {
  for (const std::span<Stamp> plane : planes) {
    usedBytes -= plane.size_bytes();
    returnPlane(plane);
  }
}

void HistoryPage::create(Plane plane) {
  planes[plane] = takePlane((kBytes >> shift) * widthOf(plane));
  usedBytes += planes[plane].size_bytes();
}

void HistoryPage::splitGranules(unsigned bytes) {
  const unsigned parts = granuleBytes() / bytes;
  shift = std::countr_zero(bytes);
  for (const Plane plane : kPlanes) {
    if (planes[plane].empty())
      continue;
    const std::span<Stamp> whole = planes[plane];
    usedBytes -= whole.size_bytes();
    create(plane);
    const unsigned width = widthOf(plane);
    for (size_t granule = 0; granule < kBytes / bytes; ++granule)
      std::copy_n(&whole[granule / parts * width], width, &planes[plane][granule * width]);
    returnPlane(whole);
  }
}

bool HistoryBudget::enforce(uint64_t limitBytes) {
  const bool isExceeded = usedBytes > limitBytes;
  for (; usedBytes > limitBytes && !pages.empty(); pages.pop_front())
    if (const auto [history, index] = pages.front(); index < history->pages.size())
      history->pages[index] = nullptr;
  return isExceeded;
}

HistoryPage &History::addPage(size_t index, unsigned granuleBytes) {
  pages.resize(size / HistoryPage::kBytes + 1);
  pages[index] =
      std::make_unique<HistoryPage>(granuleBytes, budget ? budget->usedBytes : unbudgetedBytes);
  if (budget)
    budget->pages.emplace_back(this, index);
  return *pages[index];
}

void History::forget(uint64_t offset, uint64_t bytes) {
  for (const uint64_t end = offset + bytes; offset < end && !pages.empty();) {
    HistoryPage *page = pages[offset / HistoryPage::kBytes].get();
    if (!page) {
      offset += HistoryPage::kBytes - offset % HistoryPage::kBytes;
      continue;
    }
    for (const HistoryPage::Plane plane : kPlanes)
      if (Stamp *stamps = page->find(plane, offset))
        std::fill_n(stamps, HistoryPage::widthOf(plane), Stamp());
    offset += page->granuleBytes();
  }
}

} // namespace vx::check
