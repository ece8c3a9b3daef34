#include "rtl/sim/ShadowMemory.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace vx::rtl {

// The second copy is made from the first, since the host may be writing to the original.
ShadowMemory::ShadowMemory(std::span<const isa::Region> regions)
    : model(copy(regions)), rtl(copy(model.regions())) {}

Memory ShadowMemory::copy(std::span<const isa::Region> regions) {
  std::vector<isa::Region> copies(regions.begin(), regions.end());
  for (isa::Region &region : copies)
    region.host = storage.emplace_back(region.host, region.host + region.size).data();
  return Memory(std::move(copies));
}

uint32_t ShadowMemory::writersOf(uint64_t address) const {
  const auto found = writers.find(wordOf(address));
  return found != writers.end() ? found->second : 0;
}

bool ShadowMemory::isRacedFor(unsigned core, uint64_t address) const {
  return (writersOf(address) & ~(1U << core)) != 0;
}

void ShadowMemory::lineRead(uint64_t address, const Line &line) {
  if (isa::kStackWindowBase <= address && address < isa::kStackTop)
    return;
  const Line expected = rtl.read(address);
  for (size_t index = 0; index < line.size(); ++index)
    if (line[index] != expected[index])
      writers[address + index * kWordBytes] |= kHostWriter;
}

std::optional<ShadowMemory::Difference> ShadowMemory::firstDifference() const {
  for (size_t index = 0; index < model.regions().size(); ++index) {
    const isa::Region &ours = rtl.regions()[index];
    const isa::Region &theirs = model.regions()[index];
    if (std::memcmp(ours.host, theirs.host, ours.size) == 0)
      continue;
    for (uint64_t offset = 0; offset < ours.size; offset += kWordBytes) {
      Difference word{.address = ours.address + offset, .inRtl = 0, .inModel = 0};
      std::memcpy(&word.inRtl, ours.host + offset, kWordBytes);
      std::memcpy(&word.inModel, theirs.host + offset, kWordBytes);
      const uint32_t who = writersOf(word.address);
      if (word.inRtl != word.inModel && (who & kHostWriter) == 0 && std::popcount(who) <= 1)
        return word;
    }
  }
  return std::nullopt;
}

} // namespace vx::rtl
