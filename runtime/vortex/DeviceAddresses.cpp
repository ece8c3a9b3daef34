#include "runtime/vortex/DeviceAddresses.h"

#include "runtime/vortex/BackendLoader.h"
#include "support/Ranges.h"

#include <algorithm>
#include <atomic>

namespace vx {
namespace {

/// A program that is not position-independent lies below this, and usually its heap too.
constexpr uint64_t kUsualBegin = uint64_t{256} << 20;
constexpr uint64_t kSearchSteps = 512;

/// Only the host knows which of its addresses are free, so this tries one place after another,
/// from where the last search ended.
HostMapping reserveWithin(AddressWindow window, uint64_t size, uint64_t alignment) {
  static std::atomic<uint64_t> lastEnd = 0;
  alignment = std::max(alignment, hostPageBytes());
  const uint64_t step = window.size() / kSearchSteps;
  for (const uint64_t start : {std::max(lastEnd.load(), window.begin), window.begin}) {
    for (uint64_t address = roundUp(start, alignment); fitsWithin(address, size, window.end);
         address = roundUp(address + step, alignment)) {
      if (HostMapping mapping = HostMapping::reserveAt(address, size)) {
        lastEnd = address + mapping.size();
        return mapping;
      }
    }
  }
  return {};
}

} // namespace

AddressWindow discreteWindow() {
  const uint64_t end = std::min(discreteDevice()->addressLimit(), isa::kImageLinkAddress);
  return {std::min(kUsualBegin, end / 8), end};
}

HostMapping reserveDeviceAddresses(uint64_t size, uint64_t alignment) {
  if (discreteDevice())
    return reserveWithin(discreteWindow(), size, alignment);
  return {size, HostMapping::Kind::Inaccessible, alignment};
}

} // namespace vx
