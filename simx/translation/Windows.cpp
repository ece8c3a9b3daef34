#include "simx/translation/Windows.h"

namespace vx::simx::jit {
namespace {

/// The heights around this one that the site may access.
Window gapAround(const Translation &translation, const Site &site, const Warp &warp,
                 uint64_t height) {
  uint64_t begin = 0;
  uint64_t end = warp.stackWindow.size;
  if (site.sparesSlots) {
    const auto next = std::ranges::upper_bound(translation.slots, height);
    begin = next != translation.slots.begin() ? *std::prev(next) + kSlotBytes : begin;
    end = next != translation.slots.end() ? *next : end;
  }
  return {begin, end - begin, nullptr};
}

Window memoryAround(const Site &site, const Warp &warp, uint64_t address) {
  if (site.provenance == Provenance::Shared || warp.sharedWindow.covers(address, 0))
    return warp.sharedWindow;
  const isa::Region *region = warp.grid->findRegion(address);
  if (region == nullptr || (site.writes && !region->writable))
    return {};
  return {region->address, region->size, region->host};
}

} // namespace

SiteWindow windowAround(const Translation &translation, const Site &site, const Warp &warp,
                        uint64_t address) {
  const Window window = site.kind == Site::StackRow ? gapAround(translation, site, warp, address)
                                                    : memoryAround(site, warp, address);
  if (window.size < site.spanBytes)
    return {};
  return {window.begin, (window.size - site.spanBytes) / bytesOf(operationOf(site.opcode).type) + 1,
          reinterpret_cast<uint64_t>(window.host) - window.begin};
}

uint64_t likelyAddress(const Site &site, const Warp &warp, uint64_t lastAddress) {
  if (lastAddress != 0 || site.kind == Site::StackRow)
    return lastAddress;
  // Most buffers lie in the pool, which is by far the largest region.
  return site.provenance == Provenance::Arguments ? warp.grid->arguments
                                                  : warp.grid->regions->likeliestAddress();
}

} // namespace vx::simx::jit
