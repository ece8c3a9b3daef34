#include "rtl/sim/Memory.h"

#include <algorithm>
#include <atomic>

namespace vx::rtl {
namespace {

/// Stores the strobed bytes of a T, in the largest aligned pieces that they allow. The host thus
/// never sees half of a store, and its own stores to the other bytes survive.
template <class T, class... Smaller>
void storeStrobed(uint8_t *host, uint64_t value, unsigned strobes) {
  constexpr unsigned kAll = (1U << sizeof(T)) - 1;
  if ((strobes & kAll) == kAll) {
    std::atomic_ref(*reinterpret_cast<T *>(host)).store(value, std::memory_order_release);
  } else if constexpr (sizeof...(Smaller) != 0) {
    constexpr unsigned kHalf = sizeof(T) / 2;
    storeStrobed<Smaller...>(host, value, strobes);
    storeStrobed<Smaller...>(host + kHalf, value >> 8 * kHalf, strobes >> kHalf);
  }
}

uint64_t maskOf(uint8_t strobes) {
  uint64_t mask = 0;
  for (unsigned byte = 0; byte < kWordBytes; ++byte)
    if ((strobes >> byte & 1) != 0)
      mask |= uint64_t{0xFF} << 8 * byte;
  return mask;
}

/// One word of a MarkedLine.
struct MarkedWord {
  MarkedWord(const MarkedLine &line, size_t index)
      : bits(line.data[index]), strobes(line.strobes >> index * kWordBytes) {}

  uint64_t bits;
  uint8_t strobes;
};

bool replace(uint64_t &host, MarkedWord value, MarkedWord expected) {
  const std::atomic_ref word(host);
  const uint64_t mask = maskOf(value.strobes);
  uint64_t found = word.load();
  while (((found ^ expected.bits) & maskOf(expected.strobes)) == 0)
    if (word.compare_exchange_weak(found, (found & ~mask) | (value.bits & mask)))
      return true;
  return false;
}

uint64_t endOf(const isa::Region &region) { return region.address + region.size; }

} // namespace

void mergeBytes(Line &into, const Line &from, uint64_t strobes) {
  for (size_t word = 0; word < into.size(); ++word) {
    const uint64_t mask = maskOf(strobes >> word * kWordBytes);
    into[word] = (into[word] & ~mask) | (from[word] & mask);
  }
}

Memory::Memory(std::vector<isa::Region> regions) : sorted(std::move(regions)) {
  std::erase_if(sorted, [](const isa::Region &region) { return region.size == 0; });
}

template <class Visitor> void Memory::forEachWord(uint64_t address, Visitor visit) const {
  const uint64_t end = address + kLineBytes;
  auto region = std::ranges::upper_bound(sorted, address, {}, endOf);
  for (; region != sorted.end() && region->address < end; ++region)
    for (uint64_t word = std::max(address, region->address); word < std::min(end, endOf(*region));
         word += kWordBytes)
      visit((word - address) / kWordBytes, region->host + (word - region->address));
}

Line Memory::read(uint64_t address) const {
  Line line{};
  forEachWord(address, [&](size_t index, uint8_t *host) {
    auto &word = *reinterpret_cast<uint64_t *>(host);
    line[index] = std::atomic_ref(word).load(std::memory_order_acquire);
  });
  return line;
}

bool Memory::write(uint64_t address, const MarkedLine &line, const MarkedLine &expected) const {
  bool isAsExpected = true;
  forEachWord(address, [&](size_t index, uint8_t *host) {
    const MarkedWord value(line, index);
    if (const MarkedWord old(expected, index); old.strobes != 0)
      isAsExpected &= replace(*reinterpret_cast<uint64_t *>(host), value, old);
    else
      storeStrobed<uint64_t, uint32_t, uint16_t, uint8_t>(host, value.bits, value.strobes);
  });
  return isAsExpected;
}

const isa::Region *Memory::find(uint64_t address) const {
  const auto region = std::ranges::upper_bound(sorted, address, {}, endOf);
  return region != sorted.end() && region->holds(address) ? &*region : nullptr;
}

} // namespace vx::rtl
