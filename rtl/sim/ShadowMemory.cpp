#include "rtl/sim/ShadowMemory.h"

#include "isa/model/Lanes.h"

#include <bit>
#include <utility>

namespace vx::rtl {
namespace {

uint64_t lineOf(uint64_t address) { return address - address % kLineBytes; }
size_t wordOf(uint64_t address) { return address % kLineBytes / kWordBytes; }

} // namespace

ShadowMemory::ShadowMemory(std::span<const isa::Region> regions)
    : original({regions.begin(), regions.end()}) {
  uint64_t bytes = 0;
  for (const isa::Region &region : regions)
    bytes += region.size;

  uint8_t *next = storage.reserve(bytes);
  std::vector<isa::Region> copies(regions.begin(), regions.end());
  for (isa::Region &copy : copies)
    copy.host = std::exchange(next, next + copy.size);
  model = Memory(std::move(copies));
}

ShadowMemory::TouchedLine &ShadowMemory::touch(uint64_t address) {
  const auto [entry, isNew] = lines.try_emplace(lineOf(address));
  if (isNew) {
    entry->second.inRtl = original.read(entry->first);
    model.write(entry->first, entry->second.inRtl, ~uint64_t{0});
  }
  return entry->second;
}

void ShadowMemory::modelAccesses(unsigned core, uint64_t address, bool writes) {
  if (isGlobal(address))
    touch(address).writers[wordOf(address)] |= writes ? 1U << core : 0;
}

bool ShadowMemory::isRacedFor(unsigned core, uint64_t address) const {
  return (lines.at(lineOf(address)).writers[wordOf(address)] & ~(1U << core)) != 0;
}

void ShadowMemory::lineRead(uint64_t address, const Line &line) {
  if (!isGlobal(address))
    return;
  TouchedLine &touched = touch(address);
  for (size_t word = 0; word < line.size(); ++word)
    if (line[word] != touched.inRtl[word])
      touched.writers[word] |= kHostWriter;
}

void ShadowMemory::lineWritten(uint64_t address, const Line &line, uint64_t strobes) {
  if (!isGlobal(address))
    return;
  auto *bytes = reinterpret_cast<uint8_t *>(touch(address).inRtl.data());
  for (const unsigned index : model::SetBits(strobes))
    bytes[index] = reinterpret_cast<const uint8_t *>(line.data())[index];
}

std::optional<ShadowMemory::Difference> ShadowMemory::firstDifference() const {
  for (const auto &[address, touched] : lines) {
    const Line inModel = model.read(address);
    for (size_t word = 0; word < inModel.size(); ++word) {
      const uint32_t writers = touched.writers[word];
      const bool isRacedFor = (writers & kHostWriter) != 0 || std::popcount(writers) > 1;
      if (touched.inRtl[word] != inModel[word] && !isRacedFor)
        return Difference{address + word * kWordBytes, touched.inRtl[word], inModel[word]};
    }
  }
  return std::nullopt;
}

} // namespace vx::rtl
