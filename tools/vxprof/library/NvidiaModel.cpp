#include "tools/vxprof/library/NvidiaModel.h"

#include "support/Ranges.h"

#include <algorithm>

namespace vx::prof {
namespace {

using model::LaneMask;

constexpr unsigned kSectorBytes = 32;
constexpr unsigned kBanks = 32;
constexpr unsigned kPassBytes = kBanks * kBankBytes;

NvidiaCost sectorsOf(const SortedAddresses &addresses, unsigned bytes) {
  return {addresses.countPieces(kSectorBytes),
          divideUp(addresses.countPieces(bytes) * bytes, kSectorBytes)};
}

/// Wide accesses go by half or quarter warps, and only lanes of the same group conflict.
NvidiaCost passesOf(const Access &access, unsigned bytes, LaneMask lanes) {
  const unsigned groupLanes = std::min<unsigned>(kPassBytes / bytes, model::kLanes);
  const auto addressOf = [&](unsigned lane) { return access.addresses[lane]; };
  NvidiaCost cost;
  for (unsigned first = 0; first < model::kLanes; first += groupLanes)
    if (const LaneMask group = lanes & model::lowBits(groupLanes) << first; group != 0)
      cost += {SortedAddresses(group, addressOf).busiestBank(kBanks), 1};
  return cost;
}

} // namespace

NvidiaCost nvidiaCostOf(const Access &access, Space space, LaneMask lanes,
                        const SortedAddresses &sorted) {
  const unsigned bytes = std::max(access.bytes, access.vectorBytes);
  if (access.addresses[model::lowestLane(lanes)] % bytes != 0)
    return {};
  if (space == Space::Global)
    return sectorsOf(sorted, bytes);
  return space == Space::Shared ? passesOf(access, bytes, lanes) : NvidiaCost();
}

} // namespace vx::prof
