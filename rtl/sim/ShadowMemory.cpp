#include "rtl/sim/ShadowMemory.h"

#include <bit>
#include <stdexcept>

namespace vx::rtl {
namespace {

uint64_t lineOf(uint64_t address) { return address - address % kLineBytes; }
size_t wordOf(uint64_t address) { return address % kLineBytes / kWordBytes; }

} // namespace

ShadowMemory::TouchedLine &ShadowMemory::touch(uint64_t address) const {
  const auto [entry, isNew] = lines.try_emplace(lineOf(address));
  if (isNew)
    entry->second.inRtl = entry->second.inModel = original.read(entry->first);
  return entry->second;
}

std::optional<isa::Region> ShadowMemory::find(uint64_t address) const {
  const isa::Region *whole = original.find(address);
  if (whole == nullptr)
    return std::nullopt;
  const uint64_t first = std::max(lineOf(address), whole->address);
  const uint64_t end = std::min(lineOf(address) + kLineBytes, whole->address + whole->size);
  auto *copy = reinterpret_cast<uint8_t *>(&touch(address).inModel[wordOf(first)]);
  return isa::Region{first, end - first, copy, whole->writable};
}

std::vector<isa::Region> ShadowMemory::all() const {
  throw std::logic_error("the reference model has asked for all regions");
}

void ShadowMemory::modelWrites(unsigned core, uint64_t address) {
  if (isGlobal(address))
    touch(address).writers[wordOf(address)] |= 1U << core;
}

bool ShadowMemory::isRacedFor(unsigned core, uint64_t address) const {
  return (touch(address).writers[wordOf(address)] & ~(1U << core)) != 0;
}

void ShadowMemory::lineRead(uint64_t address, const Line &line) {
  if (!isGlobal(address))
    return;
  TouchedLine &touched = touch(address);
  for (size_t word = 0; word < line.size(); ++word)
    if (line[word] != touched.inRtl[word]) {
      touched.writers[word] |= kHostWriter;
      // It may be the code of a later launch, which the model must fetch too.
      touched.inRtl[word] = touched.inModel[word] = line[word];
    }
}

void ShadowMemory::lineWritten(uint64_t address, const Line &line, uint64_t strobes) {
  if (isGlobal(address))
    mergeBytes(touch(address).inRtl, line, strobes);
}

std::optional<ShadowMemory::Difference> ShadowMemory::firstDifference() const {
  std::optional<Difference> first;
  for (const auto &[line, touched] : lines)
    for (size_t word = 0; word < touched.inModel.size(); ++word) {
      const uint64_t address = line + word * kWordBytes;
      const uint32_t writers = touched.writers[word];
      const bool isRacedFor = (writers & kHostWriter) != 0 || std::popcount(writers) > 1;
      if (touched.inRtl[word] != touched.inModel[word] && !isRacedFor &&
          (!first || address < first->address))
        first = {address, touched.inRtl[word], touched.inModel[word]};
    }
  return first;
}

} // namespace vx::rtl
